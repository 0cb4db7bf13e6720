from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from planner.definition import ExpressionText
from planner.types import BOOLEAN
from workbench.jobs.pipelines.steps.base import DECISION_PORTS, Outputs, PureStep
from workbench.jobs.pipelines.values import Value

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class DecisionStep(PureStep):
    """Takes the way `true` or `false` by a condition, or `error` if that cannot be computed."""

    type: Literal["decision"] = "decision"
    condition: ExpressionText
    """Over parameters, variables and earlier steps' outputs. Null counts as false."""

    @property
    def ports(self) -> tuple[str, ...]:
        return DECISION_PORTS

    def check(self, checker: Checker) -> Outputs:
        checker.condition(self.condition, "condition")
        return {"result": BOOLEAN}

    def run(self, task: Task) -> None:
        result = task.frame.holds(self.condition)
        task.record.port, task.outputs["result"] = "true" if result else "false", Value.of(result)
