"""This module splits a script, because Oracle takes one statement at a time."""

import re
from collections.abc import Iterator

_COMMENTS = r"(?:\s|--[^\n]*|/\*.*?\*/)*+"
_BLOCK = re.compile(
    rf"{_COMMENTS}(?:BEGIN|DECLARE|CREATE(?:\s+OR\s+REPLACE)?(?:\s+\w*EDITIONABLE)?\s+"
    r"(?:PROCEDURE|FUNCTION|PACKAGE|TRIGGER|TYPE))\b.*",
    re.I | re.S,
)
_STATEMENT = re.compile(
    r"""(?:\bn?q'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|(.).*?\1)'|"""
    r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|[^;])*+""",
    re.I | re.S,
)


def statements(script: str) -> Iterator[tuple[str, str]]:
    """Yields each statement, and the semicolon that a PL/SQL block keeps. A block ends at a line with only a slash."""
    for rest in re.split(r"^\s*/\s*$", script, flags=re.M):
        while not re.fullmatch(_COMMENTS, rest, re.S):
            is_block = bool(_BLOCK.match(rest))
            end = len(rest) if is_block else next(_STATEMENT.finditer(rest)).end()
            if sql := rest[:end].strip().removesuffix(";"):
                yield sql, ";" if is_block else ""
            rest = rest[end + 1 :]
