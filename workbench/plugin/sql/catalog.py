"""Small steps from a catalogue's rows to a Table."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from planner.facts import ForeignKey, TableColumn
from planner.types import Kind

SAMPLE_ROWS = 10_000  # that settle the type of a number declared with no precision
_TEXT_BYTES = 32


def row_bytes(columns: Iterable[TableColumn]) -> int:
    """A guess, for where the database keeps no size."""

    def width(column: TableColumn) -> int:
        if column.type.kind not in (Kind.STRING, Kind.BINARY) and not column.type.is_nested:
            return 8
        return min((column.native and column.native.length) or _TEXT_BYTES, _TEXT_BYTES)

    return sum(map(width, columns))


def foreign_keys(parts: Iterable[tuple[Any, ...]]) -> tuple[ForeignKey, ...]:
    """Each part is the child's path, the constraint, a column of the child and the one that it refers to."""
    keys = defaultdict(list)
    for path, constraint, column, referenced in parts:
        keys[path, constraint].append((column, referenced))
    return tuple(ForeignKey(path, *zip(*pairs, strict=True)) for (path, _), pairs in keys.items())
