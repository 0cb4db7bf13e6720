"""These steps only look at values, so a resume may do them again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from planner.definition import ExpressionText
from planner.types import BOOLEAN
from workbench.jobs.pipelines.rules import MergeRule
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


class ExpressionStep(PureStep):
    """Computes values for later steps, which read them as `STEP.NAME`."""

    type: Literal["expression"] = "expression"
    derive: Annotated[dict[str, ExpressionText], Field(min_length=1)]
    """An expression for each output, in order. One reads those before it as `:NAME`."""

    def check(self, checker: Checker) -> Outputs:
        types: dict[str, Any] = {}
        for name, text in self.derive.items():
            types[name] = checker.seeing(types).expression(text, "derive", name)
        return types

    def run(self, task: Task) -> None:
        for name, text in self.derive.items():
            task.outputs[name] = task.frame.with_locals(task.outputs).evaluate(text)


class MergeStep(PureStep):
    """Joins branches, and goes on if they ended as its condition asks."""

    type: Literal["merge"] = "merge"
    condition: MergeRule = "all_success"
    """A branch that a decision did not take is ignored; one skipped because of a failure counts as failed."""

    def check(self, checker: Checker) -> Outputs:
        if not self.after:
            checker.report("a merge needs the steps that it joins", "List them under `after`.")
        if self.when not in (("success",), ("always",)):
            checker.report("a merge goes by its `condition`", "Use any_failed or all_failed, for instance.", "when")
        return {}

    def run(self, task: Task) -> None:
        """Does nothing, because a merge only has to be reached."""
