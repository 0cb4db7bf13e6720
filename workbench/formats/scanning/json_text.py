"""This module takes a member's text from JSON Lines that DuckDB reads in place, with each number as written.

DuckDB would print a fraction anew, as a double. So the numbers of a line are first turned into marked strings, and the
marks come off the member again.
"""

import secrets
from collections.abc import Iterable
from pathlib import Path

from sqlglot import exp

from planner.types import STRING
from workbench.formats import sql
from workbench.formats.sql import Node, call, cast, column

_LINE = "workbench_line"
_MARK = secrets.token_urlsafe(9).replace("-", "_")  # No file holds this text.
_BETWEEN_NUMBERS = r'[{,\]}\s](?:[^"\d-]|"(?:[^"\\]|\\.)*")*'


def lines(paths: Iterable[Path]) -> exp.Join:
    """Puts each row's line beside it."""
    options: dict[str, sql.Value] = {
        "format": "newline_delimited",
        "compression": "uncompressed",
        "hive_partitioning": False,
    }
    read = call("read_json_objects", sql.listed(map(sql.path, paths)), **options)
    query = exp.select(exp.alias_(column("json"), _LINE)).from_(exp.Table(this=read))
    return exp.Join(this=query.subquery(), method="POSITIONAL")


def member_text(key: str) -> Node:
    """The typed member is read too, since that is what refuses a duplicate key."""
    marked = call("regexp_replace", column(_LINE), _BETWEEN_NUMBERS, rf'{_MARK}"\0"{_MARK}', "g")
    line = call("array_slice", marked, len(_MARK) + 2, -len(_MARK) - 2)
    text = cast(call("json_extract", line, "/" + key.replace("~", "~0").replace("/", "~1")), STRING)
    text = call("replace", call("replace", text, f'"{_MARK}', ""), f'{_MARK}"', "")
    return call("if", exp.Is(this=column(key), expression=exp.null()), None, text)
