from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from planner.definition import ExpressionText
from planner.durations import Duration
from planner.types import BIGINT, INT
from workbench.base.errors import RunError
from workbench.jobs.pipelines.running.outcome import GraphOutcome
from workbench.jobs.pipelines.steps.base import ContainerStep, Outputs
from workbench.jobs.pipelines.steps.for_each import MAX_PASSES
from workbench.jobs.pipelines.values import Value
from workbench.runtime.history import Status

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class RepeatStep(ContainerStep):
    """Runs the steps inside it again and again, while or until a condition holds."""

    type: Literal["repeat"] = "repeat"
    while_: Annotated[ExpressionText | None, Field(alias="while")] = None
    """Checked before each pass."""
    until: ExpressionText | None = None
    """Checked after each pass. It can read the steps inside."""
    max_passes: Annotated[int, Field(ge=1, le=MAX_PASSES)] = 100
    """The loop fails if its condition asks for more. Without a condition, it makes just this many."""
    delay: Duration = timedelta(0)
    """The wait between passes."""
    name: Annotated[str, Field(alias="as")] = "pass"
    """What the steps inside call the number of the pass, from 1."""

    def check(self, checker: Checker) -> Outputs:
        if self.while_ is None and self.until is None and "max_passes" not in self.model_fields_set:
            checker.report("a repeat step needs `while`, `until` or `max_passes`")
        checker = checker.seeing({self.name: INT})
        checker.condition(self.while_, "while")
        checker.inside().condition(self.until, "until")
        return {"SYS.PASSES": BIGINT}

    def run(self, task: Task) -> None:
        # The conditions of passes that are over are not asked again: the variables have moved on since.
        begun, outcomes = task.record.memo.get("begun", 0), list[GraphOutcome]()
        for number in range(1, self.max_passes + 2):
            counter = {self.name: Value.of(number, INT)}
            if number > begun:
                if self.while_ and not task.frame.with_locals(counter).holds(self.while_):
                    break
                if number > self.max_passes:
                    if self.while_ or self.until:
                        raise RunError(f"the loop is not over after {self.max_passes} passes", "Raise `max_passes`.")
                    break
                task.cancellation.sleep(self.delay.total_seconds() if outcomes else 0)
                task.remember(begun=number)
            frame = task.inside(str(number), counter, retries_failed=task.frame.retries_failed and number >= begun)
            outcomes.append(frame.run_steps())
            if outcomes[-1].status is not Status.SUCCESS or (
                number >= begun and self.until and frame.holds(self.until)
            ):
                break
        task.outputs["SYS.PASSES"] = Value.of(len(outcomes))
        task.conclude(GraphOutcome.of_all(outcomes))
