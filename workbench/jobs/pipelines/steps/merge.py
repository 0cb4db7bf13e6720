from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from workbench.jobs.pipelines.rules import MergeRule
from workbench.jobs.pipelines.steps.base import Outputs, PureStep

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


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
