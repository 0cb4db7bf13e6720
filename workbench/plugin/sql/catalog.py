"""This module says what a database's catalog must answer, and helps to turn its rows into a `Table`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Protocol

from planner.facts import ForeignKey, Table, TableColumn
from planner.sql.identifiers import Path
from planner.types import Kind

SAMPLE_ROWS = 10_000  # This many rows settle the type of a number that is declared with no precision.
_TEXT_BYTES = 32


class SqlCatalog(Protocol):
    """What a database knows of its tables and queries. A module with these functions will do."""

    def tables(self, session: Any) -> list[tuple[Path, bool]]:
        """Returns the path of every table and view, and whether its name needs no schema."""

    def describe_table(self, session: Any, name: str) -> Table | None: ...

    def describe_query(self, session: Any, query: str) -> Table: ...

    def estimate(self, session: Any, sql: str) -> float | None:
        """Returns the number of rows that the database expects of a query, if it can tell."""


def row_bytes(columns: Iterable[TableColumn]) -> int:
    """Guesses the size of a row, for a database that keeps no sizes."""

    def width(column: TableColumn) -> int:
        if column.type.kind not in (Kind.STRING, Kind.BINARY) and not column.type.is_nested:
            return 8
        return min((column.native and column.native.length) or _TEXT_BYTES, _TEXT_BYTES)

    return sum(map(width, columns))


def foreign_keys(parts: Iterable[tuple[Any, ...]]) -> tuple[ForeignKey, ...]:
    """Groups rows into keys. A row has the child's path, the constraint, a column and the column that it refers to."""
    keys = defaultdict(list)
    for path, constraint, column, referenced in parts:
        keys[path, constraint].append((column, referenced))
    return tuple(ForeignKey(path, *zip(*pairs, strict=True)) for (path, _), pairs in keys.items())
