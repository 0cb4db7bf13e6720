"""This module hands values to a shell script through variables, whose content the shell never reads as code."""

import re

from planner.diagnostics import Problem
from workbench.jobs.pipelines.templates import pieces
from workbench.jobs.pipelines.values import ValueScope

_HERE_DOCUMENT = (
    r"""<<-?[ \t]*(?P<quoted>['"\\]?)(?P<word>\w+)['"]?[^\n]*(?P<body>)(?=\n).*?(?:\n\t*(?P=word)\n|(?P<inside>\Z))"""
)
_ARITHMETIC = r"\$\(\([^()]*(?:\)\)|\Z)"  # In arithmetic, << is a shift.
_EXPANSION = rf"\\.|\\\Z|{_ARITHMETIC}|\$\(|`|\$\{{(?:\w+[#%])?"
# Each pattern of a `case` ends in a bracket that closes nothing.
_CASE = (
    r"(?:(?<![^\n;&|(){!`])|(?<=\bdo\s)|(?<=\b(?:then|else)\s)|(?<=\bif\s))[ \t]*(?P<keyword>case|esac)(?![^\s;&|)`<>])"
)
_CODE = re.compile(rf"""{_CASE}|{_EXPANSION}|(?<![^\s;&|(])#[^\n]*|{_HERE_DOCUMENT}|[()'"]""", re.S)
_MARKS = {  # After each opening mark that ends code, only these marks matter.
    "'": re.compile("'"),
    '"': re.compile(f'{_EXPANSION}|"', re.S),
    "<<": re.compile(_EXPANSION, re.S),
    "${": re.compile(f"""{_EXPANSION}|['"}}]""", re.S),
    '"${': re.compile(f'{_EXPANSION}|["}}]', re.S),
}
_CLOSING = {"'": "'", '"': '"', "`": "`", "(": ")", "${": "}", '"${': "}", "case": "esac"}


def through_environment(template: str, names: ValueScope) -> tuple[str, dict[str, str]]:
    script, values = "", {"MSYS2_ARG_CONV_EXCL": "*"}  # The `sh` of Windows would rewrite values that look like paths.
    for piece in pieces(template):
        if isinstance(piece, str):
            script += piece
        elif re.fullmatch("[0-9]+", text := piece.filled(names)) and not piece.value(names).is_private:
            script += text  # Arithmetic takes no quotes.
        else:
            values[name := f"WORKBENCH_VALUE_{len(values)}"] = text
            quote = "'" if _is_in_single_quotes(script) else ""
            script += f'{quote}${{{name}+"${name}"}}{quote}'  # This is one word, within double quotes or outside them.
    return script, values


def check_places(template: str) -> None:
    script = ""
    for piece in pieces(template):
        if not isinstance(piece, str):
            _is_in_single_quotes(script)
        script += piece if isinstance(piece, str) else "x"


def _is_in_single_quotes(script: str) -> bool:
    """Returns whether the script ends within single quotes. Raises Problem where the shell expands no variable."""
    opened, position = [""], 0
    while found := _MARKS.get(opened[-1], _CODE).search(script, position):
        mark, position = found.groupdict().get("keyword") or found[0], found.end()
        if mark == _CLOSING.get(opened[-1]):
            opened.pop()
        elif mark in ("'", '"', "`", "(", "$(", "case"):
            opened.append(mark.removeprefix("$"))
        elif mark.startswith("${"):  # Within double quotes, single ones count only in a pattern.
            opened.append('"${' if mark == "${" and opened[-1] in ('"', '"${', "<<") else "${")
        elif mark == "\\":
            raise Problem("a backslash before a value would keep it from being filled in", "Write two backslashes.")
        elif mark.startswith("<<") and found["inside"] is not None:
            if found["quoted"]:
                fix = f"Write <<{found['word']}, without quotes."
                raise Problem("a value cannot stand in a quoted here-document", fix)
            opened.append("<<")
            position = found.start("body")
    return opened[-1] == "'"
