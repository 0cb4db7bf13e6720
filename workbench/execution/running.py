"""Takes a plan's results to their targets: everything is staged and checked, and only then published."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

from planner.parameters import text_of
from planner.plan import ON_DUCKDB, Stage
from planner.relations import Assertion, Write
from workbench.errors import RunError
from workbench.events import Listener, Path
from workbench.execution.executor import Engines, Executor
from workbench.execution.results import FlowResult

if TYPE_CHECKING:
    from workbench.cancellation import Cancellation
    from workbench.writing import Writer


def write(
    result: FlowResult, engines: Engines, writer: Writer, cancellation: Cancellation, listener: Listener, path: Path
) -> None:
    plan = result.plan
    writes = [(root, stage) for root, stage in plan.results if isinstance(root, Write)]
    writes.sort(key=lambda each: not each[0].load.holds_rejects)  # they are kept even if the rest fails
    with ExitStack() as reports:
        # The readers close before the commit, which in SQLite they would block.
        with Executor(plan, engines, cancellation, listener, path, writer.session) as executor:
            executor.wait()  # from here on, the writer has its sessions to itself
            for root, stage in writes:
                if root in plan.in_place:
                    writer.stage(root, executor.in_place(stage), stage.columns)
                else:
                    _stream(root, stage, executor, writer, result)
            for assertion, stage in plan.results:
                if isinstance(assertion, Assertion):
                    _check(assertion, stage, executor)
        counters = {
            root.operator: reports.enter_context(executor.reported(stage))
            for root, stage in writes
            if root in plan.in_place and not root.load.is_ledger
        }
        result.targets = writer.publish()
        for operator in counters.keys() & result.targets.keys():
            counters[operator](result.targets[operator].rows)
    result.rows_moved += executor.rows_moved
    result.measures = executor.measures
    result.notes += writer.notes
    result.status = "HELD" if writer.held else "SUCCESS"


def _stream(root: Write, stage: Stage, executor: Executor, writer: Writer, result: FlowResult) -> None:
    with executor.rows(stage) as batches:
        writer.stage(root, batches, stage.columns)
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
