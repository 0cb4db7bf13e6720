"""The ledger is a table in a target's database that records what has been loaded, in the rows' own transaction."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from sqlglot import exp

from planner.columns.column import Column, NativeType
from planner.expressions.nodes import Literal
from planner.facts import Table, TableColumn
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import Renderer
from planner.types import BIGINT, INT, STRING
from planner.writes import sql
from planner.writes.load import AppendOptions, FileOptions, LedgerEntry, Load, MappedColumn
from planner.writes.sql import Tree
from planner.writes.statements import required_writes

FORMAT = 2
TABLE = "workbench_ledger"
KEY = ("stream", "item")
_STREAM_LENGTH, _ITEM_LENGTH = 64, 700  # A key may have as few as 768 characters in all.
_AT_ONCE = 500


def stream_key(stream: str) -> str:
    """Returns a name for the stream that is readable, short, and fit to name a file."""
    return f"{readable(stream)[: _STREAM_LENGTH - 21]}-{hashlib.blake2b(stream.encode(), digest_size=10).hexdigest()}"


def readable(text: str) -> str:
    return "".join(each if each.isascii() and each.isalnum() else "-" for each in text)


def ledger_load(connection: str, dialect: Dialect | None, stored: Table | None) -> Load:
    """Returns a load of all the ledger's columns, into the stored table or into the one that is to be created."""
    columns = (
        Column("stream", STRING, False, NativeType("spark", "varchar", "varchar", _STREAM_LENGTH)),
        Column("item", STRING, False, NativeType("spark", "varchar", "varchar", _ITEM_LENGTH)),
        Column("value", STRING),
        Column("position", BIGINT),  # A row that an incremental source remembers has a position.
        Column("format", INT),
    )
    created = (dialect.types.created(c, c.name in KEY) if dialect else TableColumn(c.name, c.type) for c in columns)
    table = stored or Table((TABLE,), tuple(created), primary_key=KEY)
    fields = tuple(map(MappedColumn, columns, table.columns))
    files = None if dialect else FileOptions()
    return Load(connection, TABLE, dialect, table, fields, datetime.now(UTC), AppendOptions(), files=files)


class LedgerSql:
    def __init__(self, path: tuple[str, ...], dialect: Dialect) -> None:
        self.path, self.dialect = path, dialect
        self._renderer = Renderer(dialect, lambda column: sql.column(path[-1], column.name))

    def read(self, stream: str, items: Sequence[str] | None = None) -> Iterator[Tree]:
        """Yields queries for each item, its value and its format."""
        for condition in self._among(stream, items):
            yield sql.select(map(self._column, ("item", "value", "format")), sql.table(self.path), condition)

    def extent(self, stream: str) -> Tree:
        """Returns a query for the highest position and the number of items."""
        measures = [exp.Max(this=self._column("position")), exp.Count(this=exp.Star())]
        return sql.select(measures, sql.table(self.path), self.in_stream(stream))

    def values(self, stream: str) -> Tree:
        """Returns a query for the value and the position of each item."""
        return sql.select(map(self._column, ("value", "position")), sql.table(self.path), self.in_stream(stream))

    def released(self, item: str) -> Tree:
        """Returns a query for the key, item and value of each row of the streams that have this item in format 1."""
        table, stream = sql.table(self.path), self._column("stream")
        old = sql.select(
            [stream], table, sql.all_of(self._column("item").eq(self._text(item)), self._column("format").eq(1))
        )
        return sql.select(map(self._column, (*KEY, "value")), table.copy(), stream.isin(query=old))

    def released_marks(self) -> Tree:
        """Returns a query for the key and the highest position of each stream in format 1."""
        measures = [self._column("stream"), exp.Max(this=self._column("position"))]
        return sql.select(measures, sql.table(self.path), self._column("format").eq(1)).group_by(self._column("stream"))

    def below(self, stream: str, floor: int | None) -> Tree:
        """Returns a condition on the stream's items that lie below the floor. Without a floor there are none."""
        lower = exp.convert(1).eq(0) if floor is None else self._column("position") < exp.convert(floor)
        return exp.and_(self.in_stream(stream), lower)

    def forget(self, stream: str, items: Sequence[str] | None = None) -> Iterator[Tree]:
        return (sql.delete(self.path, condition) for condition in self._among(stream, items))

    def record(self, stream: str, entries: Sequence[LedgerEntry]) -> Iterator[Tree]:
        yield from self.forget(stream, [entry.item for entry in entries if entry.previous is not None])
        rows = [(stream_key(stream), entry.item, entry.value) for entry in entries if entry.value is not None]
        at_once = required_writes(self.dialect).rows_per_insert
        for at in range(0, len(rows), at_once):
            tuples = [
                exp.Tuple(expressions=[*map(self._text, row), exp.convert(FORMAT)]) for row in rows[at : at + at_once]
            ]
            yield sql.insert(self.path, (*KEY, "value", "format"), exp.Values(expressions=tuples))

    def in_stream(self, stream: str) -> Tree:
        return self._column("stream").eq(self._text(stream_key(stream)))

    def _among(self, stream: str, items: Sequence[str] | None) -> Iterator[Tree | None]:
        if items is None:
            yield self.in_stream(stream)
            return
        for at in range(0, len(items), _AT_ONCE):
            listed = exp.In(this=self._column("item"), expressions=list(map(self._text, items[at : at + _AT_ONCE])))
            yield sql.all_of(self.in_stream(stream), listed)

    def _column(self, name: str) -> exp.Column:
        return sql.column(self.path[-1], name)

    def _text(self, text: str) -> Tree:
        return self._renderer.value(Literal(text, STRING))
