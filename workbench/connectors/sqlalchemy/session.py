"""This module holds one connection of SQLAlchemy. Outside a transaction, it commits after each statement."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlglot import exp

from planner.columns.column import Column
from planner.sql.expressions.failures import reason_in
from planner.sql.expressions.render import to_sql
from planner.types import Kind
from planner.writes import sql as trees
from workbench.base import secrets
from workbench.base.errors import RunError
from workbench.base.sockets import socket_within
from workbench.connectors.sqlalchemy.dialect import SqlAlchemyDialect
from workbench.connectors.sqlalchemy.dialect.writes import ROLLBACK, STAGING, TEMPORARY
from workbench.plugin.connector import DatabaseError
from workbench.plugin.sql.session import Batches, Row, SqlSession

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_VALUES = 1 << 17
# These are the least limits of an INSERT among the usual systems.
_MOST_ROWS, _MOST_BYTES = 1000, 200_000
_STAGED = re.compile(rf"CREATE (?:TEMPORARY )?TABLE \W?({STAGING}\w+)")
_MARKERS = {
    "qmark": "?",
    "format": "%s",
    "pyformat": "%(p{})s",
    "named": ":p{}",
    "numeric": ":{}",
    "numeric_dollar": "${}",
}
_BOUND_TYPES: dict[Kind, Any] = {Kind.DECIMAL: sa.Numeric, Kind.DATE: sa.Date, Kind.BINARY: sa.LargeBinary}
# Drivers have these names for the method that gives a result as Arrow.
_ARROW_READERS = ("fetch_record_batch", "fetch_arrow_batches")


class SqlAlchemySession(SqlSession):
    dialect: SqlAlchemyDialect
    connection: sa.Connection
    driver_errors = (Exception,)  # Many drivers raise errors that are not those of the DB-API.

    def __init__(self, connection: sa.Connection, dialect: SqlAlchemyDialect, on_connect: Sequence[str]) -> None:
        super().__init__(dialect)
        self.connection, self._on_connect = connection, on_connect
        self._driver: Any = connection.connection.dbapi_connection
        self._cursor: Any = None
        self._staged: list[str] = []
        self._in_transaction = self._is_isolated = self._has_state = self.halves_percents = False
        sa.event.listen(connection, "before_cursor_execute", self._note_cursor)

    @property
    def is_reusable(self) -> bool:
        """No statement is known to reset a session."""
        return super().is_reusable and not self._has_state

    def start(self) -> None:
        for statement in self._on_connect:
            self.fetch(statement)

    def ping(self) -> None:
        with self.working():
            self.connection.dialect.do_ping(self._driver)

    def begin(self) -> None:
        self.begin_at(self.dialect.writes.way(ROLLBACK))

    def begin_at(self, isolation: str | None) -> None:
        self._has_state = True
        with self.working():
            if isolation:
                self.connection.dialect.set_isolation_level(self._driver, isolation)  # type: ignore[arg-type]
                self._is_isolated = True
        self._in_transaction = True

    def begin_snapshot(self, writes: bool = False, queries: Sequence[str] = ()) -> None:
        """A system that has a level called SNAPSHOT would hold locks in REPEATABLE READ, so it keeps its default."""
        levels: Sequence[str] = ()
        with suppress(NotImplementedError):
            levels = self.connection.dialect.get_isolation_level_values(self._driver)
        if len(queries) > 1 and not writes and "REPEATABLE READ" in levels and "SNAPSHOT" not in levels:
            self.begin_at("REPEATABLE READ")

    def close(self) -> None:
        """The staging tables are dropped even after a cancel, unless the connection is gone."""
        with suppress(RunError):
            if self._staged:
                with self.working(cancellable=False):
                    self._rollback()
                    for name in self._staged:
                        with suppress(sa.exc.SQLAlchemyError):
                            self._execute(f"DROP TABLE {self.quote(name)}")
        super().close()

    def quote(self, *path: str) -> str:
        return to_sql(trees.table(path), self.dialect)

    @contextmanager
    def inspecting(self) -> Iterator[sa.Inspector]:
        with self.working(), self._statement():
            yield sa.inspect(self.connection)

    def description(self, sql: str, most: int) -> tuple[Sequence[Any], list[Row]]:
        """Returns the driver's description of a query, and its first rows."""
        query = exp.select("*").from_(trees.subquery(exp.var(f"\n{sql}\n"), "described")).limit(most)  # type: ignore[arg-type]
        with self.working(), self._statement():
            result = self._send(to_sql(query, self.dialect))
            return result.cursor.description, list(map(tuple, result))

    def _note_cursor(self, connection: Any, cursor: Any, *_: Any) -> None:
        self._cursor = cursor

    @contextmanager
    def _statement(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            if not self._in_transaction:
                with suppress(Exception):
                    self.connection.rollback()
            raise
        if not self._in_transaction:
            self.connection.commit()

    def _send(self, sql: str, **options: Any) -> sa.CursorResult[Any]:
        text = sql.replace("%", "%%") if self.halves_percents else sql
        return self.connection.exec_driver_sql(text, execution_options={"no_parameters": True, **options})

    def _create_temporary(self, name: str, definition: str) -> None:
        self._staged.append(name)
        kind = "TEMPORARY TABLE" if self.dialect.writes.way(TEMPORARY) else "TABLE"
        self.execute(f"CREATE {kind} {self.quote(name)} {definition}")

    def _execute(self, sql: str) -> int:
        self._has_state = True
        self._staged += found.groups() if (found := _STAGED.match(sql)) else ()
        with self._statement():
            result = self._send(sql)
            if result.returns_rows:  # Some drivers run a statement only as its result is read.
                result.fetchall()
            return max(self._cursor.rowcount if result.returns_rows else result.rowcount, 0)

    def _fetch(self, sql: str, values: Sequence[Any]) -> tuple[list[str], list[Row]]:
        with self._statement():
            result = self._send(sql)
            return (list(result.keys()), list(map(tuple, result))) if result.returns_rows else ([], [])

    def _batches(self, sql: str, columns: Sequence[Column]) -> Batches:
        import pyarrow as pa

        from workbench.connectors.sqlalchemy.rows import to_batch

        size = max(_BATCH_VALUES // max(len(columns), 1), 100)
        with self._statement(), self._send(sql, stream_results=True, max_row_buffer=size) as result:
            reader = next(filter(None, (getattr(result.cursor, name, None) for name in _ARROW_READERS)), None)
            if reader and not self.connection.dialect.supports_server_side_cursors:
                for rows in reader():
                    yield from pa.table(rows).to_batches()
                return
            while rows := result.fetchmany(size):
                yield to_batch(rows, columns)

    def _load(self, table: Sequence[str], columns: Sequence[Column], batches: Iterator[pa.RecordBatch]) -> None:
        """The table is empty. It is read back, since neither the driver nor the server is known to keep each value."""
        from workbench.connectors.sqlalchemy import rows

        self._has_state = True
        with self._statement():
            sent = rows.checksums(self._inserted(table, columns, rows.as_stored(each, columns)) for each in batches)
        stored = [replace(column, type=rows.stored_type(column.type), native=None) for column in columns]
        found = rows.checksums(self._conformed(f"SELECT {self.listed(columns)} FROM {self.quote(*table)}", stored))
        for column in (column for at, column in enumerate(columns) if sent[at] != found[at]):
            message = f"column '{column.name}' has a value that {self.dialect} does not keep as it is"
            declared = self.dialect.types.declaration(column.type)
            raise DatabaseError(
                f"{message} in the type {declared}", "Round it, or cast it to a string, in an expression."
            )

    def _conformed(self, sql: str, columns: Sequence[Column]) -> Iterator[pa.RecordBatch]:
        from workbench.plugin.arrow import conform

        yield from conform(self._batches(sql, columns), columns)

    def _inserted(self, table: Sequence[str], columns: Sequence[Column], batch: pa.RecordBatch) -> pa.RecordBatch:
        """Inserts many rows with each statement, since `executemany` is one statement a row in most drivers."""
        dialect = self.connection.dialect
        most = dialect.insertmanyvalues_max_parameters // len(columns) if dialect.supports_multivalues_insert else 1
        size = max(
            min(most, _MOST_ROWS, _MOST_BYTES * len(batch) // (batch.nbytes + 20 * len(batch) * len(columns))), 1
        )
        values = [
            self._bindable(array.to_pylist(), column) for array, column in zip(batch.columns, columns, strict=True)
        ]
        cells = [cell for row in zip(*values, strict=True) for cell in row]
        casts = tuple(self._cast_from_text(column) for column in columns)
        start = f"INSERT INTO {self.quote(*table)} ({self.listed(columns)}) VALUES "
        for at in range(0, len(cells), step := size * len(columns)):
            self.cancellation.check()
            bound = cells[at : at + step]
            statement = start + _markers(dialect.paramstyle, len(bound), casts)
            named = {f"p{number}": cell for number, cell in enumerate(bound, 1)}
            self.connection.exec_driver_sql(statement, tuple(bound) if dialect.positional else named).close()
        return batch

    def _cast_from_text(self, column: Column) -> str:
        """Returns the template for a column's marker."""
        is_text = column.type.is_temporal and self.dialect.system.takes_times_as_text
        needs_cast = is_text and self.dialect.types.computes(column.type)
        return f"CAST({{}} AS {self.dialect.types.declaration(column.type)})" if needs_cast else "{}"

    def _bindable(self, values: list[Any], column: Column) -> list[Any]:
        dialect, kind = self.connection.dialect, column.type.kind
        convert: Callable[[Any], Any] | None = None
        if column.type.is_temporal and self.dialect.system.takes_times_as_text:
            convert = str
        elif kind in _BOUND_TYPES:
            convert = _BOUND_TYPES[kind]().dialect_impl(dialect).bind_processor(dialect)
        return [None if value is None else convert(value) for value in values] if convert else values

    def _commit(self) -> None:
        self._end(self.connection.commit)

    def _rollback(self) -> None:
        self._end(self.connection.rollback)

    def _end(self, ending: Callable[[], None]) -> None:
        """A level of isolation may itself switch a driver's autocommit off, so it ends with its transaction."""
        self._in_transaction, was_isolated, self._is_isolated = False, self._is_isolated, False
        try:
            ending()
        finally:
            if was_isolated:
                self.connection.dialect.reset_isolation_level(self._driver)

    def _failure(self, error: Exception) -> RunError:
        if isinstance(error, RunError):
            return error
        return DatabaseError(message_of(error), code="lost" if getattr(error, "connection_invalidated", False) else "")

    def _interrupt(self) -> None:
        """A driver that has no such method is cut off after a wait."""
        for owner, name in ((self._cursor, "cancel"), (self._driver, "cancel"), (self._driver, "interrupt")):
            if method := getattr(owner, name, None):
                method()
                return

    def _socket(self) -> int | None:
        return socket_within(self._driver)


def message_of(error: Exception) -> str:
    """SQLAlchemy's own message would quote the statement and its values."""
    cause = getattr(error, "orig", None) or error
    fields = next((each for each in cause.args if isinstance(each, dict)), {})
    text = getattr(cause, "message", None) or fields.get("M") or str(cause)
    return secrets.redact(reason_in(" ".join(str(text).split())))


@lru_cache(16)
def _markers(style: str, count: int, casts: tuple[str, ...]) -> str:
    width = len(casts)
    marks = [casts[at % width].format(_MARKERS[style].format(at + 1)) for at in range(count)]
    return ", ".join(f"({', '.join(marks[at : at + width])})" for at in range(0, count, width))
