"""This module refuses text in which YAML has probably taken part of an expression for its own syntax."""

import json
import re
from typing import Any

import yaml

from planner.diagnostics import FieldPath, Problem

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
_ENTRY = re.compile(r"""\s*(?:- +)*(?:("[^"]*"|'[^']*'|[^\s:#{\[][^:#]*): +)?(.*)""")
_NO_BREAK_SPACE = re.compile(r" *(?:-|[\w-]+:)?\xa0")
_WORDS = re.compile(r"\b(and|or|not|is|in|like|ilike|rlike|between|case|div|interval|asc|desc|as|distinct)\b", re.I)


def check_plain(event: Any, lines: list[str], path: FieldPath, bracketed: bool) -> None:
    """Refuses a scalar without quotes that ends inside one of its own quotes or brackets."""
    if not re.search(r"""['"`(<]""", event.value):
        return
    outside = re.sub(_QUOTED, "", event.value)
    open_quote = re.search("['\"`]", outside)
    rest = _line(lines, event.end_mark.line)[event.end_mark.column :]
    if open_quote and rest.lstrip().startswith("#") and open_quote[0] in rest:
        cause = "at the '#', which starts a comment"
    elif bracketed and rest.lstrip().startswith(",") and _is_open(outside, open_quote, rest):
        cause = "at the comma, as it does inside [ ] and { }"
    else:
        return
    raise _refusal(f"YAML ends {_shown(event.value)} {cause}", event, lines, path, bracketed)


def tagged(event: Any, lines: list[str], path: FieldPath, bracketed: bool) -> Problem:
    return _refusal("YAML reads a leading '!' as a tag, and drops it", event, lines, path, bracketed)


def unknown_alias(event: Any, lines: list[str], path: FieldPath) -> Problem:
    return _refusal("YAML reads a leading '*' as an alias", event, lines, path, bracketed=True)


def single_quoted(value: str) -> Problem | None:
    """Refuses an expression in single quotes: `'US'` arrives as the column US, and `'2024-01-01'` as a subtraction."""
    is_moment = re.fullmatch(r"\d{4}-\d\d-\d\d[ T][\d:.+Z -]+", value)
    is_expression = re.search(r"""['"`(\[=<>|]|\$\{|(?<![\w:]):[a-z_]|\S ?[+*] ?\w|\S [-/%&^] \S""", value, re.I)
    if not is_moment and (is_expression or (" " in value.strip() and _WORDS.search(value))):
        return None
    fix = "For the text, write " + _spelling(f"'{value}'")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value) or is_moment:
        fix += f"; for the {'timestamp' if is_moment else 'date'}, {'timestamp' if is_moment else 'date'} '{value}'"
    elif re.fullmatch(r"-?[\w.]+", value):
        fix += f"; otherwise {value} without quotes"
    return Problem(f"YAML drops the single quotes of '{value}'", f"{fix}.")


def unreadable(error: yaml.MarkedYAMLError, lines: list[str]) -> Problem:
    """Explains a syntax error, which nearly always comes from a value that needs quotes or from indentation."""
    found = error.problem_mark.line if error.problem_mark else 0
    begun = error.context_mark.line if error.context_mark else found
    number = begun if "quoted" in (error.context or "") or "simple key" in (error.context or "") else found
    number = min(number, len("\n".join(lines).rstrip().split("\n")) - 1)
    text = _line(lines, number)
    key, value = _ENTRY.match(text).groups()  # type: ignore[union-attr]
    column = error.problem_mark.column if error.problem_mark and number == found else len(text)
    if "\t" in text[: len(text) - len(text.lstrip())]:
        fix = "Indent with spaces, not tabs."
    elif pasted := [at for at, line in enumerate(lines[: number + 1]) if _NO_BREAK_SPACE.match(line)]:
        number, fix = pasted[0], "Replace the no-break space with an ordinary one."
    elif text.startswith("```"):
        fix = "Remove the lines of backticks."
    elif "escape" in (error.problem or ""):
        fix = "In double quotes, write each backslash twice."
    elif "quoted" in (error.context or ""):
        fix = "Close the quote."
    elif "flow" in (error.context or ""):
        fix = (
            f"Close the bracket opened on line {begun + 1}."
            if begun != found
            else "Inside [ ] and { }, put double quotes around a value that holds a comma, a bracket or ${...}."
        )
    elif value and column >= len(text) - len(value) and (key or text.lstrip().startswith("-")):
        fix = f"Write {f'{key}: ' if key else ''}{_spelling(_whole_value(value, bracketed=False))}"
    else:
        fix = "Check the indentation, and the colon and space after each key."
    return Problem(f"this is not valid YAML: {error.problem}", fix, line=number + 1)


def _is_open(outside: str, open_quote: re.Match[str] | None, rest: str) -> bool:
    if open_quote:  # An apostrophe follows a letter, but the quote of a constant does not.
        return open_quote[0] in rest and not outside[: open_quote.start()][-1:].isalpha()
    is_type = re.search(r"\b(array|map|struct)<", outside, re.I)
    return outside.count("(") > outside.count(")") or bool(is_type and outside.count("<") > outside.count(">"))


def _refusal(message: str, event: Any, lines: list[str], path: FieldPath, bracketed: bool) -> Problem:
    written = _whole_value(_line(lines, event.start_mark.line)[event.start_mark.column :], bracketed)
    return Problem(message, f"Write {_spelling(written)}", field=path, line=event.start_mark.line + 1)


def _whole_value(text: str, bracketed: bool) -> str:
    """Returns the value at the start of `text` as its author meant it, with its own quotes and brackets."""
    depth = 0
    angles = "<>" if re.match(r"(array|map|struct)<", text, re.I) else ""
    for mark in re.finditer(rf"{_QUOTED}|\s#|[(\[{{,}}\]){angles}]", text):
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
        if mark[0].lstrip() == "#" or (bracketed and (depth < 0 or (mark[0] == "," and depth == 0))):
            return text[: mark.start()].strip()
    return text.strip()


def _line(lines: list[str], number: int) -> str:
    return lines[number].rstrip("\r") if number < len(lines) else ""


def _spelling(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _shown(value: str) -> str:
    return f'"{value if len(value) <= 60 else "..." + value[-57:]}"'
