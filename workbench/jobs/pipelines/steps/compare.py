from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from planner.columns.patterns import verbatim
from workbench.base.errors import RunError
from workbench.jobs.compare.definition import Comparison
from workbench.jobs.flow_runs import RunRequest
from workbench.jobs.pipelines.running.outcome import Failure
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.templates import fill
from workbench.runtime.history import Status

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class CompareStep(Step, Comparison):
    """Compares tables or files with their copies, and ends INVALID if they differ. `errors` counts those rows."""

    type: Literal["compare"] = "compare"
    max_differences: Annotated[int, Field(ge=0)] = 0
    """This many rows may differ in all. A missing table or column is never allowed."""

    changes_data = False

    def check(self, checker: Checker) -> Outputs:
        checker.connection(self.source, field="source")
        checker.connection(self.target, field="target")
        checker.syntax(self)
        return {}

    def run(self, task: Task) -> None:
        from workbench.jobs.compare.running import run_comparison

        texts = {key: task.text(getattr(self, key)) for key in ("source", "target")}
        lists = {key: tuple(map(task.text, getattr(self, key))) for key in ("entities", "exclude", "key", "drop")}
        comparison = self.model_copy(update=texts | lists | {"to": fill(self.to, task.frame, quote=verbatim)})
        request = RunRequest.of_record(task.run.record, {}, task.listen, task.cancellation)
        result = run_comparison(task.run.workspace, comparison, request, task.path, task.declarations())
        unequal = result.unequal
        task.record.counts = {"errors": (total := sum(table.differences for table in unequal))}
        told = "; ".join(f"{table.source} ({table.summary})" for table in unequal)
        if result.status == "ERROR":
            raise RunError(f"not all tables could be compared: {told}")
        lacks_parts = any(t.is_missing or t.columns_only_in_source or t.columns_only_in_target for t in unequal)
        if lacks_parts or total > self.max_differences:
            raise Failure(Status.INVALID, f"the tables differ: {told}", "`workbench compare` shows examples.")
        if unequal:
            task.log(f"the tables differ: {told}", "warning")
