"""This module classifies cells of text. Headers, titles and totals are told from data by these few traits."""

import re
from collections.abc import Sequence

Cells = Sequence[str | None]

_VALUE = re.compile(r"[-+(]?[$€£¥]?\d[\d\s.,:/T+-]*[)Z€]?|[-+]?[\d.]*\d(?:e[-+]?\d+)?|true|false", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d)?")
_NO_VALUE = re.compile(
    r"[-–—_.?*/\s]*|#?n[/.]?a\.?|#\S+[!?]|nan|-?inf|null|none|nil|unknown|missing|tbd|\\N|not? [a-z]+"
    r"|absent|pending|private|withheld|refused|suppressed|confidential|redacted|cancell?ed|closed|failed|free",
    re.I,
)


def filled(cells: Cells) -> list[str]:
    return [text for cell in cells if cell and (text := cell.strip())]


def cell_at(cells: Cells, at: int) -> str:
    return (cells[at] or "").strip() if at < len(cells) else ""


def is_value(text: str) -> bool:
    """Returns whether a text is spelt like a number, a date, a time or a boolean."""
    return bool(_VALUE.fullmatch(text))


def is_word(text: str) -> bool:
    """Returns whether a text is neither a value nor a usual way to say that there is none."""
    return not is_value(text) and not _NO_VALUE.fullmatch(text)


def has_values(texts: Sequence[str]) -> bool:
    """Years and months do not count, because they often name columns."""
    return any(is_value(text) and not _YEAR.fullmatch(text) for text in texts)


def are_names(texts: Sequence[str]) -> bool:
    """Returns whether the filled cells of a row could name columns. A year may do so, but not as the first."""
    return not any(map(is_value, texts[:1])) and len(set(texts)) * 2 > len(texts) and not has_values(texts)
