"""One run of a flow: plan it afresh, stage and check all of its results, and only then publish them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import cast

from planner.flow import Flow
from planner.plan import ON_DUCKDB, Plan, Stage
from planner.relations import Assertion, Write
from planner.sql.expressions.render import to_sql
from planner.writes.lock_requests import lock_requests
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError, RunError, WorkbenchError
from workbench.base.events import Listener, Message, Path
from workbench.base.layout import state_folder
from workbench.plugin.connector import Reader
from workbench.plugin.sql import deadlocks
from workbench.runtime.cdc.consuming import RunSubscriptions
from workbench.runtime.execution.assertions import Warn, uphold
from workbench.runtime.execution.drift import Drift
from workbench.runtime.execution.error_context import within, within_writes
from workbench.runtime.execution.executor import Executor
from workbench.runtime.execution.planning import Planning
from workbench.runtime.execution.results import FlowResult
from workbench.runtime.execution.work import Engines
from workbench.runtime.writing import Writer
from workbench.runtime.writing.lock_waits import SourceIsBusy
from workbench.runtime.writing.locking import TargetLocks
from workbench.runtime.writing.options import WriteOptions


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
        connectors, state = planning.engines.connectors, state_folder(planning.engines.root)
        with deadlocks.one_run(), TargetLocks(connectors, state, self.cancellation, self.listener, self.path) as turns:
            # The ledger, the targets' definitions and the run's own time are all read once it is this run's turn.
            turns.take(planning.inquiry.answer(lambda facts: lock_requests(self.flow, facts, planning.bindings())))
            in_place = True
            while True:
                try:
                    if result := self._in_turn(planning, turns, writing):
                        return result
                except SourceIsBusy as busy:
                    self.listener(Message(self.path, str(busy)))
                    in_place = False
                planning = new_planning()
                planning.in_place = in_place

    def _in_turn(self, planning: Planning, turns: TargetLocks, writing: WriteOptions | None) -> FlowResult | None:
        """Gives None if the plan proves outdated before anything is read."""
        engines, lowered = planning.engines, planning.lower(self.flow)
        try:
            result = FlowResult(self.id, planning.whole(self.flow, lowered))
        except DefinitionError as error:
            raise _as_failure(error, planning.inquiry.failures) from None
        journals = RunSubscriptions(
            engines.connectors, planning.inquiry.facts, lowered.roots, self.cancellation, self.flow
        )
        if journals.catch_up():
            return None
        drift = Drift(engines.root, self.flow.name, self.context, lowered.roots)
        for change in drift.changes:
            result.notes.append(change)
            self.listener(Message(self.path, change, "drift"))
        for root in lowered.roots:
            if isinstance(root, Write) and root.reads_all and root.strategy:
                self._warn(result, root.operator, root.strategy)
        with (
            _failing_with(result.plan),
            ExitStack() as lasting,
            Writer(turns, self.id, sole=len(lowered.roots) == 1, options=journals.begin(writing)) as writer,
        ):
            self._write(result, engines, writer, lasting)
        journals.catch_up()
        drift.remember()
        return result

    def _warn(self, result: FlowResult, operator: str, text: str) -> None:
        result.notes.append(f"{operator}: {text}")
        self.listener(Message((*self.path, operator), text, "warning"))

    def _write(self, result: FlowResult, engines: Engines, writer: Writer, lasting: ExitStack) -> None:
        """`lasting` holds what must outlive the writer's transactions."""
        plan, warn = result.plan, partial(self._warn, result)
        writes = [(root, stage) for root, stage in plan.results if isinstance(root, Write)]
        writes.sort(key=lambda each: not each[0].load.holds_rejects)  # they are kept even if the rest fails
        in_place = {root.operator: stage for root, stage in writes if root in plan.in_place and not root.load.is_ledger}
        # The readers close before the commit, which in SQLite they would block.
        with Executor(plan, engines, self.cancellation, self.listener, self.path, writer.session) as executor:
            executor.wait()  # from here on, the writer has its sessions to itself
            for root, stage in writes:
                if root in plan.in_place:
                    verify = partial(executor.databases.verify, stage)
                    writer.stage(root, executor.databases.query(stage), stage.columns, verify)
                else:
                    _send(root, stage, executor, writer, lasting)
            for assertion, stage in plan.results:
                if isinstance(assertion, Assertion) and stage.place in {each.place for each in in_place.values()}:
                    _check_with_the_writes(assertion, stage, executor, writer, warn)
                elif isinstance(assertion, Assertion):
                    _check(assertion, stage, executor, warn)
        with ExitStack() as reports, within_writes(in_place):
            counters = {name: reports.enter_context(executor.work.reported(stage)) for name, stage in in_place.items()}
            result.targets = writer.publish()
            for name in counters.keys() & result.targets.keys():
                counters[name](result.targets[name].rows)
        result.rows_moved = sum(executor.work.moved.values())
        result.plan, result.measures = executor.as_run, executor.work.measures
        result.notes += writer.notes
        result.status = "HELD" if writer.held else "SUCCESS"


@contextmanager
def _failing_with(plan: Plan) -> Iterator[None]:
    try:
        yield
    except WorkbenchError as error:
        error.plan = plan
        raise


def _as_failure(error: DefinitionError, failures: list[WorkbenchError]) -> WorkbenchError:
    """A sound flow whose server is down or whose file is bad has failed, and may be tried again."""
    failed = {each.diagnostics[0].message for each in failures if isinstance(each, RunError)}
    if not all(diagnostic.message in failed for diagnostic in error.diagnostics):
        return error
    failure = RunError("")
    failure.diagnostics = error.diagnostics
    return failure


def _send(root: Write, stage: Stage, executor: Executor, writer: Writer, lasting: ExitStack) -> None:
    engine = root.load.dialect
    if executor.spark and executor.spark.can_load(root, stage) and not writer.options.hold:
        writer.adopt(root, executor.spark.load(root, stage, lasting))
    elif engine and engine.name == stage.place.dialect.name == "postgres":
        with executor.databases.relay(stage) as relay, within_writes({root.operator: stage}):
            writer.stage(root, relay, stage.columns)
    else:
        with executor.rows(stage) as batches:
            writer.stage(root, batches, stage.columns)
    stays_in_files = executor.place_of(stage) == ON_DUCKDB and engine is None
    if not (stays_in_files or root.load.is_ledger):
        executor.work.moved[root] = executor.work.measures[stage.name].rows


def _check_with_the_writes(assertion: Assertion, stage: Stage, executor: Executor, writer: Writer, warn: Warn) -> None:
    """Or a row that arrives in between would be written unchecked."""
    sql = to_sql(executor.databases.query(stage), stage.place.dialect)

    def check(reader: Reader) -> None:
        with executor.work.reported(stage), within(stage):
            executor.databases.verify(stage, reader)
            found = reader.read(sql, stage.columns).read_all()
        uphold(assertion, found, warn)

    writer.require(cast(str, stage.place.connection), check)


def _check(assertion: Assertion, stage: Stage, executor: Executor, warn: Warn) -> None:
    with executor.rows(stage) as batches:
        found = batches.read_all()
    uphold(assertion, found, warn)
