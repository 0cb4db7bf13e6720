from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from planner.definition import FlowName
from workbench.jobs.pipelines.steps.base import Outputs
from workbench.jobs.pipelines.steps.call import ChildRunStep
from workbench.runtime.history import Status

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class FlowStep(ChildRunStep):
    """Runs a flow."""

    type: Literal["flow"] = "flow"
    flow: FlowName
    """`NAME`, or a published version: `NAME@3` or `NAME@latest`."""

    @property
    def has_effect(self) -> bool:
        return False

    def check(self, checker: Checker) -> Outputs:
        checker.callee(self.flow, "flow", self.workspace, self.given)
        return {}

    def run(self, task: Task) -> None:
        from workbench.jobs.flow_runs import RunRequest, run_recorded_flow

        callee = self.callee(task, self.flow, "flow")
        child = self.child(task, callee)
        task.refuse_rejected(child)
        if child.status not in (Status.SUCCESS, Status.HELD):
            values = task.arguments(callee, self.given)
            child.parameters = {name: value.text for name, value in values.items() if not value.is_private}
            given = {name: value.literal.value for name, value in values.items()}
            request = RunRequest.of_record(child, given, task.run.execution.listener, task.cancellation)
            run_recorded_flow(callee.workspace, callee.name, child, request, (*task.path, callee.name))
        task.record.status, task.record.counts = child.status, {}
        task.add_counts(child.counts)
