from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from planner.definition import ExpressionText
from workbench.jobs.pipelines.steps.base import Outputs, PureStep

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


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
            task.outputs[name] = replace(task.frame, locals={**task.frame.locals, **task.outputs}).evaluate(text)
