from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from planner.definition import PipelineName
from workbench.jobs.pipelines.steps.base import Outputs
from workbench.jobs.pipelines.steps.call import ChildRunStep
from workbench.jobs.pipelines.steps.flow import FlowStep
from workbench.jobs.pipelines.steps.pipeline import PipelineStep

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class RunStep(ChildRunStep):
    """Runs the flow or the pipeline of a name, whichever it is."""

    type: Literal["run"] = "run"
    name: PipelineName
    """`NAME`, or a published version: `NAME@3` or `NAME@latest`."""
    origin: str | None = None
    """For a pipeline, the origin to run it for."""

    takes_slot = False

    def check(self, checker: Checker) -> Outputs:
        callee = checker.callee(self.name, "name", self.workspace, self.given)
        return checker.validation.called[callee] if callee else {}

    def run(self, task: Task) -> None:
        shared = {key: getattr(self, key) for key in ChildRunStep.model_fields if key != "type"}
        if task.run.execution.callees.get(task.run.workspace, task.text(self.name), self.workspace).kind == "flow":
            with task.frame.slots.taken(task.cancellation):
                FlowStep(flow=self.name, **shared).run(task)
        else:
            PipelineStep(pipeline=self.name, origin=self.origin, **shared).run(task)
