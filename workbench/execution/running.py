"""One run of a flow: plan it afresh, stage and check all of its results, and only then publish them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from planner.flow import Flow
from planner.parameters import text_of
from planner.plan import ON_DUCKDB, Stage
from planner.relations import Assertion, Write
from workbench.cancellation import Cancellation
from workbench.errors import DefinitionError, RunError, WorkbenchError
from workbench.events import Listener, Message, Path
from workbench.execution.blame import within_writes
from workbench.execution.drift import Drift
from workbench.execution.executor import Engines, Executor
from workbench.execution.planning import Planning
from workbench.execution.results import FlowResult
from workbench.journal.consuming import Consumption
from workbench.workspace.layout import state_folder
from workbench.writing import Writer
from workbench.writing.options import WriteOptions


@dataclass(frozen=True)
class Run:
    id: str
    flow: Flow
    context: str | None
    listener: Listener
    cancellation: Cancellation
    path: Path

    def carry_out(self, new_planning: Callable[[], Planning], writing: WriteOptions | None) -> FlowResult:
        planning = new_planning()
        engines, lowered = planning.engines, planning.lower(self.flow)
        try:
            result = FlowResult(self.id, planning.whole(self.flow, lowered))
        except DefinitionError as error:
            raise _as_failure(error, planning.inquiry.failures) from None
        journals = Consumption(engines.connectors, planning.inquiry.facts, lowered.roots, self.cancellation)
        if journals.catch_up():
            return self.carry_out(new_planning, writing)
        drift = Drift(engines.root, self.flow.name, self.context, lowered.roots)
        for change in drift.changes:
            result.notes.append(change)
            self.listener(Message(self.path, change, "drift"))
        with Writer(
            engines.connectors,
            self.id,
            state_folder(engines.root),
            self.cancellation,
            self.listener,
            self.path,
            sole=len(lowered.roots) == 1,
            options=journals.begin(writing),
        ) as writer:
            self._write(result, engines, writer)
        journals.catch_up()
        drift.remember()
        return result

    def _write(self, result: FlowResult, engines: Engines, writer: Writer) -> None:
        plan = result.plan
        writes = [(root, stage) for root, stage in plan.results if isinstance(root, Write)]
        writes.sort(key=lambda each: not each[0].load.holds_rejects)  # they are kept even if the rest fails
        # The readers close before the commit, which in SQLite they would block.
        with Executor(plan, engines, self.cancellation, self.listener, self.path, writer.session) as executor:
            executor.wait()  # from here on, the writer has its sessions to itself
            for root, stage in writes:
                if root in plan.in_place:
                    writer.stage(root, executor.in_place(stage), stage.columns)
                else:
                    _stream(root, stage, executor, writer, result)
            for assertion, stage in plan.results:
                if isinstance(assertion, Assertion):
                    _check(assertion, stage, executor)
        in_place = {root.operator: stage for root, stage in writes if root in plan.in_place and not root.load.is_ledger}
        with ExitStack() as reports:
            counters = {name: reports.enter_context(executor.reported(stage)) for name, stage in in_place.items()}
            with within_writes(in_place):
                result.targets = writer.publish()
            for name in counters.keys() & result.targets.keys():
                counters[name](result.targets[name].rows)
        result.rows_moved += executor.rows_moved
        result.measures = executor.measures
        result.notes += writer.notes
        result.status = "HELD" if writer.held else "SUCCESS"


def _as_failure(error: DefinitionError, failures: list[WorkbenchError]) -> WorkbenchError:
    """A sound flow whose server is down or whose file is bad has failed, and may be tried again."""
    failed = {each.diagnostics[0].message for each in failures if isinstance(each, RunError)}
    if not all(diagnostic.message in failed for diagnostic in error.diagnostics):
        return error
    failure = RunError("")
    failure.diagnostics = error.diagnostics
    return failure


def _stream(root: Write, stage: Stage, executor: Executor, writer: Writer, result: FlowResult) -> None:
    is_relayed = root.load.engine is not None and root.load.engine.name == stage.place.engine.name == "postgres"
    relayed = {root.operator: stage} if is_relayed else {}
    with executor.relay(stage) if is_relayed else executor.rows(stage) as rows, within_writes(relayed):
        writer.stage(root, rows, stage.columns)
    stays_in_files = stage.place == ON_DUCKDB and root.load.engine is None
    if not (stays_in_files or root.load.is_ledger):
        result.rows_moved += executor.measures[stage.name].rows


def _check(assertion: Assertion, stage: Stage, executor: Executor) -> None:
    with executor.rows(stage) as batches:
        first = next((batch for batch in batches if len(batch)), None)
    if first is not None:
        values = (column[0].as_py() for column in first.columns)
        shown = ", ".join(
            f"{column.name} = {'NULL' if value is None else text_of(value)}"
            for column, value in zip(assertion.columns, values, strict=True)
        )
        raise RunError(f"{assertion.message} ({shown})", assertion.fix, assertion.operator)
