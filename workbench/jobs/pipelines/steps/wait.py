from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from planner.applicability import Unless
from planner.definition import DatabaseOrFolderName, EntityName, SqlText
from planner.durations import Duration
from planner.types import STRING, VOID
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.values import Value

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class WaitStep(Step):
    """Waits for files, for a query to find something, or for a while. Its `timeout` bounds the wait."""

    type: Literal["wait"] = "wait"
    files: Annotated[EntityName | None, Unless("query", "duration")] = None
    """A pattern in `connection`. The wait ends when files match, and are the same size at two looks in a row."""
    query: Annotated[SqlText | None, Unless("files", "duration")] = None
    """A query on `connection`. The wait ends when its first value is there and is not null, false or 0."""
    duration: Annotated[Duration | None, Unless("files", "query")] = None
    """A fixed time."""
    connection: Annotated[DatabaseOrFolderName | None, Unless("duration")] = None
    """Where the query runs, or the files are."""
    interval: Annotated[Duration, Field(gt=timedelta(0)), Unless("duration")] = timedelta(seconds=2)
    """The time between looks."""

    changes_data = False
    takes_slot = False  # A few waits could otherwise keep out the step that they wait for.

    def check(self, checker: Checker) -> Outputs:
        checker.one_of(self, "files", "query", "duration")
        if self.query is not None:
            checker.sql(self.query, self.connection, "query")
            return {"value": VOID}
        if self.files is not None:
            checker.connection(self.connection or "", "files")
            return {"file": STRING, "files": STRING}
        return {}

    def run(self, task: Task) -> None:
        if self.query is not None:
            while not ((rows := task.query(self.connection or "", self.query, 1, logged=False)[1]) and rows[0][0]):
                task.cancellation.sleep(self.interval.total_seconds())
            task.outputs["value"] = Value.of(rows[0][0])
        elif self.files is not None:
            before: Sequence[tuple[str, int]] = []
            while not (found := task.files(self.connection or "", self.files)) or found != before:
                before = found
                task.cancellation.sleep(self.interval.total_seconds())
            task.outputs.update(file=Value.of(found[0][0]), files=Value.of([name for name, _ in found]))
        elif self.duration:
            task.cancellation.sleep(self.duration.total_seconds())
