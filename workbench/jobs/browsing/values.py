"""This module turns the columns of a page into Python values, and values into text."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from planner.parameters import text_of
from planner.types import DataType, Kind

if TYPE_CHECKING:
    import pyarrow as pa


def value_text(value: Any) -> str:
    """Returns a value as text, with all its digits."""
    if isinstance(value, list | dict | tuple):
        return json.dumps(value, default=text_of, ensure_ascii=False)
    return text_of(value)


def column_reader(table: "pa.Table") -> Callable[[int], list[Any]]:
    """Returns a function that converts a column to Python values when it is first asked for."""

    @cache
    def values(index: int) -> list[Any]:
        column = table.column(index)
        if column.type == "float":  # As a double, 1.1 would read 1.100000023841858.
            return [text and float(text) for text in column.cast("string").to_pylist()]
        try:
            return list(column.to_pylist())
        except (OverflowError, ValueError):  # The column holds a date beyond Python's years.
            return list(column.cast("string").to_pylist())

    return values


def parts_of(value: Any, type: DataType) -> Iterator[tuple[str, Any, DataType]]:
    """Yields the name, value and type of each part of a nested value. A text has parts if it is a JSON document."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        value = _parsed(value)
    if isinstance(value, dict):
        types = dict(zip(type.names, type.children, strict=True)) if type.kind is Kind.STRUCT else {}
        yield from ((name, part, types.get(name, type)) for name, part in value.items())
    elif isinstance(value, list) and type.kind is Kind.MAP:
        yield from ((value_text(key), part, type.children[1]) for key, part in value)
    elif isinstance(value, list):
        yield from ((f"[{at}]", part, type.children[0] if type.children else type) for at, part in enumerate(value))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str)  # A number keeps all its digits.
    except (ValueError, RecursionError):
        return text
