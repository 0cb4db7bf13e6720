from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from planner.definition import OneOrMore
from workbench.pipelines.steps.base import Outputs
from workbench.pipelines.steps.program import Program
from workbench.pipelines.templates import pieces

if TYPE_CHECKING:
    from workbench.pipelines.checking.checker import Checker
    from workbench.pipelines.running.task import Task


class Command(Program):
    """Runs a program."""

    type: Literal["command"] = "command"
    words: Annotated[OneOrMore[str], Field(alias="run", min_length=1)]
    """The program and its arguments, as a list. With `shell`, a script."""
    shell: bool = False
    """Has `/bin/sh` read the script. A `${value}` in it stays one word of text, whatever it holds."""

    def check(self, checker: Checker) -> Outputs:
        if self.shell and len(self.words) > 1:
            checker.report("with `shell`, this is one script, not a list", None, "run")
        elif not self.shell:
            checker.arguments(self.words, "run")
            if len(self.words) == 1 and " " in self.words[0] and not (checker.root / self.words[0]).exists():
                fix = "Write a list, as [program, argument], or add `shell: true`."
                checker.report(f"'{self.words[0]}' would be taken for the name of one program", fix, "run")
        return super().check(checker)

    def run(self, task: Task) -> None:
        if self.shell:
            script, values = _through_environment(self.words[0], task)
            self.launch(task, ["/bin/sh", "-c", script], values)
        else:
            self.launch(task, [task.text(word) for word in self.words], {})


def _through_environment(template: str, task: Task) -> tuple[str, dict[str, str]]:
    """The shell expands a variable but never reads its content as code."""
    script, values = "", dict[str, str]()
    for piece in pieces(template):
        if isinstance(piece, str):
            script += piece
        elif re.fullmatch("[0-9]+", text := piece.filled(task.frame)) and not piece.value(task.frame).is_private:
            script += text  # arithmetic takes no quotes
        else:
            values[name := f"WORKBENCH_VALUE_{len(values)}"] = text
            quote = "'" if _is_in_single_quotes(script) else ""
            script += f'{quote}${{{name}+"${name}"}}{quote}'  # one word, within double quotes or outside them
    return script, values


def _is_in_single_quotes(script: str) -> bool:
    closed = r"""\\.|'[^']*'|"(?:\\.|[^"\\])*(?:"|\Z)|(?<!\S)#[^\n]*|<<-?\s*(\w+)\b.*?(?:\n\s*\1\n|\Z)"""
    return "'" in re.sub(closed, "", script, flags=re.DOTALL)
