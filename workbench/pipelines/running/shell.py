"""Values for a shell script. Each goes through a variable, whose content the shell never reads as code."""

import re

from planner.diagnostics import Problem
from workbench.pipelines.templates import pieces
from workbench.pipelines.values import Names

_HERE_DOCUMENT = (
    r"""<<-?[ \t]*(?P<quoted>['"\\]?)(?P<word>\w+)['"]?[^\n]*(?=\n).*?(?:\n\t*(?P=word)\n|(?P<inside>\Z))"""
)
_ARITHMETIC = r"\$\(\([^()]*(?:\)\)|\Z)"  # whose << is a shift
_MARKS = {  # what matters after each opening mark
    "'": re.compile("'"),
    '"': re.compile(rf'\\.|{_ARITHMETIC}|\$\(|["`]', re.S),
    "": re.compile(rf"""\\.|(?<![^\s;&|(])#[^\n]*|{_ARITHMETIC}|{_HERE_DOCUMENT}|[()'"`]""", re.S),
}


def through_environment(template: str, names: Names) -> tuple[str, dict[str, str]]:
    script, values = "", dict[str, str]()
    for piece in pieces(template):
        if isinstance(piece, str):
            script += piece
        elif re.fullmatch("[0-9]+", text := piece.filled(names)) and not piece.value(names).is_private:
            script += text  # arithmetic takes no quotes
        else:
            values[name := f"WORKBENCH_VALUE_{len(values)}"] = text
            quote = "'" if _is_in_single_quotes(script) else ""
            script += f'{quote}${{{name}+"${name}"}}{quote}'  # one word, within double quotes or outside them
    return script, values


def check_places(template: str) -> None:
    script = ""
    for piece in pieces(template):
        if not isinstance(piece, str):
            _is_in_single_quotes(script)
        script += piece if isinstance(piece, str) else "x"


def _is_in_single_quotes(script: str) -> bool:
    """At its end. Raises Problem where the shell expands no variable at all."""
    opened, position = [""], 0
    while found := _MARKS.get(opened[-1], _MARKS[""]).search(script, position):
        mark, position = found[0], found.end()
        if mark == opened[-1] != "(" or (mark, opened[-1]) == (")", "("):
            opened.pop()
        elif mark in ("'", '"', "`", "(", "$("):
            opened.append(mark[-1])
        elif mark.startswith("<<") and found["quoted"] and found["inside"] is not None:
            raise Problem("a value cannot stand in a quoted here-document", f"Write <<{found['word']}, without quotes.")
    return opened[-1] == "'"
