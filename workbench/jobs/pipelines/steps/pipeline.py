from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from planner.definition import PipelineName
from workbench.base.errors import raise_errors
from workbench.jobs.pipelines.steps.base import Outputs
from workbench.jobs.pipelines.steps.call import ChildRunStep
from workbench.jobs.pipelines.templates import references

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class PipelineStep(ChildRunStep):
    """Runs another pipeline, whose `outputs` become this step's."""

    type: Literal["pipeline"] = "pipeline"
    pipeline: PipelineName
    """`NAME`, or a published version: `NAME@3` or `NAME@latest`."""
    origin: str | None = None
    """The origin to run it for. By default that of this run, if it was given one."""

    takes_slot = False

    def check(self, checker: Checker) -> Outputs:
        callee = checker.callee(self.pipeline, "pipeline", self.workspace, self.given)
        return checker.validation.called[callee] if callee else {}

    def run(self, task: Task) -> None:
        from workbench.jobs.pipelines.checking.validation import Validation, refuse_recursion
        from workbench.jobs.pipelines.running.frame import RunFrame
        from workbench.jobs.pipelines.running.lifecycle import execute_pipeline
        from workbench.jobs.pipelines.running.state import RunState

        outer, execution = task.frame, task.run.execution
        callee = self.callee(task, self.pipeline, "pipeline")
        callers = (*outer.callers, task.run.callee.document.path)
        if references(self.pipeline):  # Validation could not know which pipeline this is.
            raise_errors(Validation(callee, execution.callees, task.run.engine).diagnostics())
        refuse_recursion(callers, callee.document.path)
        child = self.child(task, callee)
        child.options["origin"] = task.text(self.origin) if self.origin else task.run.record.options.get("origin")
        state = RunState(execution, callee, child, task.arguments(callee, self.given))
        frame = RunFrame(
            state,
            state.pipeline.graph,
            task.cancellation,
            outer.slots,
            task.path,
            address=f"{outer.address}{task.name}/",
            retries_failed=outer.retries_failed,
            handling=outer.handling,
            callers=callers,
        )
        try:
            outcome, outputs = execute_pipeline(frame)
        finally:
            task.record.counts = child.counts
        task.outputs.update(outputs)
        task.conclude(outcome)
