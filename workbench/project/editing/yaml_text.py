"""This module writes new values as YAML, so that each reads back as exactly the same text."""

import re
from typing import Any

_NULLS = {"", "~", "null", "Null", "NULL", "<<", "="}
_NOT_PLAIN = re.compile(r"""^[\s\[\]{},#&*!|>'"%@`]|^[-?:](\s|$)|^(---|\.\.\.)|:(\s|$)|\s#|\s$""")
_NOT_PLAIN_IN_BRACKETS = re.compile(r"""[\[\]{},:?]""")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}
_SHORT_LIST = 80


def quoted(text: str) -> str:
    """Returns the text in double quotes. Single quotes would look like an SQL string that has lost its quotes."""

    def escaped(char: str) -> str:
        code = ord(char)
        return _ESCAPES.get(
            char, char if char.isprintable() else f"\\u{code:04x}" if code < 2**16 else f"\\U{code:08x}"
        )

    return f'"{"".join(map(escaped, text))}"'


def inline(value: Any, bracketed: bool = False) -> str:
    match value:
        case None:
            return ""
        case dict():
            return "{" + ", ".join(f"{inline(key, True)}: {inline(item, True)}" for key, item in value.items()) + "}"
        case list():
            return "[" + ", ".join(inline(item, True) for item in value) + "]"
    plain = value not in _NULLS and value.isprintable() and not _NOT_PLAIN.search(value)
    return value if plain and not (bracketed and _NOT_PLAIN_IN_BRACKETS.search(value)) else quoted(value)


def entry(key: str | None, value: Any, indent: int, step: int = 2, literals: bool = True) -> str:
    """Returns `key: value`, or `- value` without a key, for a line on which `indent` columns are already used."""
    head = "-" if key is None else f"{key}:"
    inner = indent + (2 if key is None else step)
    newline = "\n" + " " * inner
    if value and isinstance(value, dict):
        lines = [entry(inline(name), item, inner, step, literals) for name, item in value.items()]
    elif value and isinstance(value, list) and not _is_short(value):
        lines = [entry(None, item, inner, step, literals) for item in value]
    elif literals and isinstance(value, str) and _suits_literal(value):
        body = "".join(newline + line if line else "\n" for line in value.removesuffix("\n").split("\n"))
        return f"{head} {'|' if value.endswith(chr(10)) else '|-'}{body}"
    else:
        return f"{head} {inline(value)}".rstrip(" ")
    return head + (" " if key is None else newline) + newline.join(lines)


def _is_short(items: list[Any]) -> bool:
    return all(isinstance(item, str) and inline(item, True) == item for item in items) and (
        len(inline(items)) <= _SHORT_LIST
    )


def _suits_literal(text: str) -> bool:
    body = text.removesuffix("\n")
    return "\n" in text and body != "" and body == body.strip() and body.replace("\n", "").isprintable()
