"""Raising on purpose, where Spark raises and the engine would not.

`FAIL('why')` in a template stops the statement once a row reaches it; `FAIL('why', :text)` quotes the text too. Only
DuckDB has a function for that. The others are made to commit an error that quotes the reason, between marks.
"""

import re

from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.values import type_name
from planner.types import DataType

_FAIL = re.compile(r"FAIL\('((?:[^']|'')*)'(?:, (:\w+))?\)")
_UNSAFE = r"[^\w .-]"
_MARKED = re.compile(r"~~(.*)~~", re.S)


def with_failures(template: str, type: DataType, dialect: Dialect) -> str:
    def failure(found: re.Match[str]) -> str:
        reason, text = found.groups()
        message = f"""{reason}"' || {text} || '\"""" if text else reason
        marked = f"'~~{message}~~'"
        match dialect.name:
            case "duckdb":
                return f"error('{message}')"
            case "postgres":  # the clock keeps its planner from evaluating this ahead of the rows
                return f"CAST(CAST(CAST({marked} || clock_timestamp() AS INT) AS TEXT) AS {type_name(type, dialect)})"
            case "mysql":
                return f"(9223372036854775807 + LENGTH('~~{reason.removesuffix(': ')}~~'))"
            case "sqlite":
                return f"json_extract('0', {marked})"
        raise Refusal("it would not raise the error that Spark raises")

    return _FAIL.sub(failure, template)


def reason_in(message: str) -> str:
    """What a database's error message says, without the error that only carried it."""
    found = _MARKED.search(message)
    return found[1].replace("\\'", "'") if found else message


def column_in_reason(name: str) -> str:
    """Returns `column 'name'` for the reason of a FAIL. Characters that a template or SQL could read are replaced."""
    return f"column ''{re.sub(_UNSAFE, '?', name)[:64]}''"
