from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from planner.columns.patterns import pattern
from planner.definition import Holds, NamePattern, OneOrMore
from planner.diagnostics import suggest
from planner.durations import Duration
from workbench.base.errors import RunError
from workbench.jobs.pipelines.steps.base import Outputs, Step

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class OptimizeStep(Step):
    """Joins the small files of Delta Lake or Iceberg tables, and deletes the files that only old versions need."""

    type: Literal["optimize"] = "optimize"
    connection: Annotated[str, Holds("connection", ("tables",))]
    """A connection of lake tables."""
    tables: Annotated[OneOrMore[NamePattern], Field(min_length=1)]
    """Names or patterns."""
    keep: Duration = timedelta(days=7)
    """The versions of this last length of time stay readable. It must be longer than any run that reads a table."""

    def check(self, checker: Checker) -> Outputs:
        checker.connection(self.connection, "tables")
        checker.syntax(self)
        return {}

    def run(self, task: Task) -> None:
        from workbench.plugin.lake.connector import LakeConnector

        connection = task.text(self.connection)
        lake = task.run.workspace.runtime(task.run.record.context).connectors[connection]
        if not isinstance(lake, LakeConnector):
            raise RunError(f"'{connection}' holds no lake tables")
        known = lake.entities()
        for text in map(task.text, self.tables):
            if not (names := list(filter(pattern(text).matches, known))):
                raise RunError(f"no table matches '{text}'", suggest(text, known, "tables"))
            for name in names:
                with lake.explained("optimize", name):
                    joined, deleted = lake.compact(name, task.cancellation), lake.expire(name, self.keep)
                task.log(f"{name}: {joined:,} files were joined, and {deleted:,} old ones deleted")
