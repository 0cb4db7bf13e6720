"""This module finds a node's name in the texts of other nodes, and puts another name in its place."""

import re
from collections.abc import Collection

from planner.templates import PIPELINE_SYNTAX

_STRINGS = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""


def with_name(text: str, holds: str | None, old: str, new: str, prefixed: Collection[str] = ()) -> str:
    """Returns a field's text with `${old.x}` and `old.x` renamed, and `old_x` too for each `x` in `prefixed`."""
    text = PIPELINE_SYNTAX.renamed(text, old, new)
    if holds not in ("expression", "column", "pattern"):
        return text
    for column in prefixed:
        text = _replaced(text, rf"()(?<![\w:]){re.escape(f'{old}_{column}')}(?!\w)", f"{new}_{column}")
    return text if holds == "pattern" else _replaced(text, rf"(){_word(old)}(?=\.)", new)


def with_table(query: str, old: str, new: str) -> str:
    """Returns a query that reads the table `new` wherever it read `old`."""
    return _replaced(query, rf"(\b(?:from|join)\s+|(?={_word(old)}\.)){_word(old)}(?!\w)", new)


def _word(name: str) -> str:
    return rf"(?<![\w.:`])(?:{re.escape(name)}|`{re.escape(name)}`)"


def _replaced(text: str, pattern: str, new: str) -> str:
    """Replaces the matches outside quotes. What the pattern's one group matches stays in front."""
    return re.sub(f"{_STRINGS}|{pattern}", lambda hit: hit[0] if hit[1] is None else hit[1] + new, text, flags=re.I)
