"""A cell shows NULL unlike any text, numbers with all their digits, and the spaces at a text's ends."""

import re
from typing import Any

from tui.widgets.grid import Cell
from workbench.jobs.browsing.values import value_text

_SHOWN = 400  # No cell is wider than this many characters.
_BEFORE_A_MATCH = 20


def value_cell(value: Any, sought: str = "") -> Cell:
    """Marks `sought` in the value. A long text is shown from shortly before it."""
    if value is None:
        return "∅ NULL", "null"
    text = value_text(value)
    if sought and (found := re.search(re.escape(sought), text, re.I)):
        before = text[: found.start()]
        before = before if len(before) <= _BEFORE_A_MATCH else f"…{before[-_BEFORE_A_MATCH // 2 :]}"
        return [(before, ""), (found[0], "key"), (text[found.end() :][:_SHOWN], "")]
    start, end = len(text) - len(text.lstrip(" ")), len(text.rstrip(" "))
    if start == 0 and end == len(text):
        return text
    return [("·" * start, "guide"), (text[start:end], ""), ("·" * (len(text) - max(start, end)), "guide")]
