"""A cell shows NULL unlike any text, numbers with all their digits, and the spaces at a text's ends."""

from functools import cache
from typing import TYPE_CHECKING, Any

from tui.widgets.grid import Cell
from workbench.runtime.execution.profile import value_text

if TYPE_CHECKING:
    from collections.abc import Callable

    import pyarrow as pa


def value_cell(value: Any) -> Cell:
    if value is None:
        return "∅ NULL", "null"
    text = value_text(value)
    start, end = len(text) - len(text.lstrip(" ")), len(text.rstrip(" "))
    if start == 0 and end == len(text):
        return text
    return [("·" * start, "guide"), (text[start:end], ""), ("·" * (len(text) - max(start, end)), "guide")]


def column_reader(table: "pa.Table") -> "Callable[[int], list[Any]]":
    """Returns a function that converts a column to Python values when it is first asked for."""

    @cache
    def values(index: int) -> list[Any]:
        try:
            return list(table.column(index).to_pylist())
        except (OverflowError, ValueError):  # The column holds a date beyond Python's years.
            return list(table.column(index).cast("string").to_pylist())

    return values
