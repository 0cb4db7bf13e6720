from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from planner.definition import OneOrMore
from workbench.base.processes import posix_shell
from workbench.jobs.pipelines.running.shell import check_places, through_environment
from workbench.jobs.pipelines.steps.base import Outputs
from workbench.jobs.pipelines.steps.program import ProgramStep
from workbench.jobs.pipelines.templates import refuse_secrets

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class CommandStep(ProgramStep):
    """Runs a program."""

    type: Literal["command"] = "command"
    words: Annotated[OneOrMore[str], Field(alias="run", min_length=1)]
    """The program and its arguments, as a list. With `shell`, a script."""
    shell: bool = False
    """Has `sh` read the script; Windows needs one on PATH. A `${value}` stays one word of text, whatever it holds."""

    def check(self, checker: Checker) -> Outputs:
        if self.shell and len(self.words) > 1:
            checker.report("with `shell`, this is one script, not a list", None, "run")
        elif self.shell:
            with checker.error_context("run"):
                check_places(self.words[0])
        else:
            checker.arguments(self.words, "run")
            if len(self.words) == 1 and " " in self.words[0] and not (checker.root / self.words[0]).exists():
                fix = "Write a list, as [program, argument], or add `shell: true`."
                checker.report(f"'{self.words[0]}' would be taken for the name of one program", fix, "run")
        return super().check(checker)

    def run(self, task: Task) -> None:
        if self.shell:
            script, values = through_environment(self.words[0], task.frame)
            self.launch(task, [posix_shell(), "-c", script], values)
        else:
            refuse_secrets(self.words, task.frame)
            self.launch(task, [task.text(word) for word in self.words], {})
