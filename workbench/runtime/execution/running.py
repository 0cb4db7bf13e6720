"""This module runs a flow once: it plans afresh, stages and checks all results, and only then publishes them."""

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
from planner.targets.lock_requests import lock_requests
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError, RunError, WorkbenchError
from workbench.base.events import Listener, Message, Path
from workbench.base.state_store import StateStore
from workbench.plugin.connector import CopiesRawRows, Reader
from workbench.plugin.sql import deadlocks
from workbench.runtime.cdc.consuming import RunSubscriptions
from workbench.runtime.execution.assertions import Warn, check_assertion
from workbench.runtime.execution.drift import SourceDrift
from workbench.runtime.execution.executor import Executor
from workbench.runtime.execution.planning import PlanningSession
from workbench.runtime.results import FlowResult
from workbench.runtime.stages.error_context import stage_errors, write_errors
from workbench.runtime.stages.state import Engines
from workbench.runtime.writing import Writer
from workbench.runtime.writing.lock_waits import SourceIsBusy
from workbench.runtime.writing.locking import TargetLocks
from workbench.runtime.writing.options import WriteOptions


@dataclass(frozen=True)
class FlowRun:
    id: str
    flow: Flow
    context: str | None
    listener: Listener
    cancellation: Cancellation
    path: Path
    state: StateStore

    def execute(self, new_planning: Callable[[], PlanningSession], writing: WriteOptions | None) -> FlowResult:
        planning = new_planning()
        connectors, state = planning.engines.connectors, self.state
        with deadlocks.one_run(), TargetLocks(connectors, state, self.cancellation, self.listener, self.path) as locks:
            # The ledger, the targets' definitions and the run's own time are read only once the locks are held.
            locks.take(
                planning.metadata.answer(lambda facts: lock_requests(self.flow, facts, planning.options.bindings()))
            )
            in_place = True
            while True:
                try:
                    if result := self._with_locks(planning, locks, writing):
                        return result
                except SourceIsBusy as busy:
                    self.listener(Message(self.path, str(busy)))
                    in_place = False
                planning = new_planning()
                planning.in_place = in_place

    def _with_locks(
        self, planning: PlanningSession, locks: TargetLocks, writing: WriteOptions | None
    ) -> FlowResult | None:
        """Plans and runs the flow. Returns None if the plan proves outdated before anything is read."""
        engines, lowered = planning.engines, planning.lower(self.flow)
        try:
            result = FlowResult(self.id, planning.plan(self.flow, lowered))
        except DefinitionError as error:
            raise _as_failure(error, planning.metadata.failures) from None
        journals = RunSubscriptions(
            engines.connectors, planning.metadata.on_demand, lowered.roots, self.cancellation, self.flow
        )
        if journals.catch_up():
            return None
        drift = SourceDrift(self.state, engines.root, self.flow.name, self.context, lowered.roots)
        for change in drift.changes:
            result.notes.append(change)
            self.listener(Message(self.path, change, "drift"))
        for root in lowered.roots:
            if isinstance(root, Write) and root.reads_all and root.strategy:
                self._warn(result, root.operator, root.strategy)
        with (
            _attaching_plan(result.plan),
            ExitStack() as lasting,
            Writer(locks, self.id, sole=len(lowered.roots) == 1, options=journals.begin(writing)) as writer,
        ):
            self._write(result, engines, writer, lasting)
        journals.catch_up()
        drift.remember()
        return result

    def _warn(self, result: FlowResult, operator: str, text: str) -> None:
        result.notes.append(f"{operator}: {text}")
        self.listener(Message((*self.path, operator), text, "warning"))

    def _write(self, result: FlowResult, engines: Engines, writer: Writer, lasting: ExitStack) -> None:
        """Stages, checks and publishes all targets. `lasting` holds what must outlive the writer's transactions."""
        plan, warn = result.plan, partial(self._warn, result)
        writes = [(root, stage) for root, stage in plan.results if isinstance(root, Write)]
        views = [root for root, _ in writes if root.load.mode == "view"]
        writes = [(root, stage) for root, stage in writes if root not in views]
        writes.sort(key=lambda each: not each[0].load.holds_rejects)  # Rejected rows are kept even if the rest fails.
        in_place = {root.operator: stage for root, stage in writes if root in plan.in_place and not root.load.is_ledger}
        # The readers close before the commit, since in some databases an open reader blocks it.
        with Executor(plan, engines, self.cancellation, self.listener, self.path, writer.session) as executor:
            executor.wait()  # From here on, the writer has its sessions to itself.
            for root, stage in writes:
                if root in plan.in_place:
                    verify = partial(executor.databases.verify, stage)
                    writer.stage(root, executor.databases.query(stage), stage.columns, verify)
                else:
                    _send(root, stage, executor, writer, lasting)
            for root in views:
                writer.define(root)
            for assertion, stage in plan.results:
                if isinstance(assertion, Assertion) and stage.place in {each.place for each in in_place.values()}:
                    _check_with_the_writes(assertion, stage, executor, writer, warn)
                elif isinstance(assertion, Assertion):
                    _check(assertion, stage, executor, warn)
        with ExitStack() as reports, write_errors(in_place):
            counters = {name: reports.enter_context(executor.state.reported(stage)) for name, stage in in_place.items()}
            result.targets = writer.publish()
            for name in counters.keys() & result.targets.keys():
                counters[name](result.targets[name].rows)
        result.rows_moved = sum(executor.state.moved.values())
        result.plan, result.measures = executor.as_run, executor.state.measures
        result.notes += writer.notes
        result.status = "HELD" if writer.held else "SUCCESS"


@contextmanager
def _attaching_plan(plan: Plan) -> Iterator[None]:
    try:
        yield
    except WorkbenchError as error:
        error.plan = plan
        raise


def _as_failure(error: DefinitionError, failures: list[WorkbenchError]) -> WorkbenchError:
    """Returns a RunError if only a server or a file is at fault, since the flow may then be tried again."""
    failed = {each.diagnostics[0].message for each in failures if isinstance(each, RunError)}
    if not all(diagnostic.message in failed for diagnostic in error.diagnostics):
        return error
    failure = RunError("")
    failure.diagnostics = error.diagnostics
    return failure


def _send(root: Write, stage: Stage, executor: Executor, writer: Writer, lasting: ExitStack) -> None:
    connectors, source = executor.state.engines.connectors, stage.place.connection
    target = connectors[root.load.connection]
    if executor.spark and executor.spark.can_load(root, stage) and not writer.options.hold:
        writer.adopt(root, executor.spark.load(root, stage, lasting))
    elif source and isinstance(target, CopiesRawRows) and target.copies_raw_rows_from(connectors[source]):
        with executor.databases.relay(stage) as relay, write_errors({root.operator: stage}):
            writer.stage(root, relay, stage.columns)
    else:
        with executor.rows(stage) as batches:
            writer.stage(root, batches, stage.columns)
    stays_in_files = executor.place_of(stage) == ON_DUCKDB and root.load.dialect is None
    if not (stays_in_files or root.load.is_ledger):
        executor.state.moved[root] = executor.state.measures[stage.name].rows


def _check_with_the_writes(assertion: Assertion, stage: Stage, executor: Executor, writer: Writer, warn: Warn) -> None:
    """Checks the assertion in the writer's transaction, or a row that arrives in between would be written unchecked."""
    sql = to_sql(executor.databases.query(stage), stage.place.dialect)

    def check(reader: Reader) -> None:
        with executor.state.reported(stage), stage_errors(stage):
            executor.databases.verify(stage, reader)
            found = reader.read(sql, stage.columns).read_all()
        check_assertion(assertion, found, warn)

    writer.require(cast(str, stage.place.connection), check)


def _check(assertion: Assertion, stage: Stage, executor: Executor, warn: Warn) -> None:
    with executor.rows(stage) as batches:
        found = batches.read_all()
    check_assertion(assertion, found, warn)
