"""This module holds one connection to a SQLite file."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from planner.columns.column import Column
from planner.facts import TableColumn
from planner.relations import Scan
from planner.sql.dialect import Dialect
from planner.sql.expressions.failures import reason_in
from planner.sql.queries.digests import DigestColumn
from workbench.base import secrets
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.connectors.sqlite.dialect import checksums
from workbench.connectors.sqlite.dialect.capabilities import CRC32
from workbench.connectors.sqlite.dialect.types import SqliteTypes
from workbench.plugin.connector import DatabaseError
from workbench.plugin.sql.database_file import when_unlocked
from workbench.plugin.sql.session import Batches, Row, SqlSession

if TYPE_CHECKING:
    import pyarrow as pa

_FIRST_BATCH_ROWS = 256
_COLUMNS_A_CHECK = 200  # An expression may be only 1,000 levels deep.


class SqliteSession(SqlSession):
    driver_errors = (sqlite3.Error,)
    begin_statement = "BEGIN IMMEDIATE"

    def __init__(
        self,
        dialect: Dialect,
        connection: sqlite3.Connection,
        path: Path,
        lock_timeout: float,
        cancellation: Cancellation,
    ) -> None:
        super().__init__(dialect)
        self.connection: sqlite3.Connection = connection
        self.path = path
        self.types = SqliteTypes(dialect)
        self.cancellation = cancellation
        self._lock_timeout = lock_timeout
        connection.create_function(CRC32, 1, zlib.crc32, deterministic=True)
        for name, function in checksums.FUNCTIONS.items():
            connection.create_function(name, 1, function, deterministic=True)
        connection.create_aggregate(checksums.TOTAL, 1, checksums.Total)
        self.execute("PRAGMA cache_size = -65536; PRAGMA foreign_keys = ON")

    def verify(self, scan: Scan) -> None:
        """Refuses a value of another type, since a query would silently take the text 'n/a' for a number."""
        source = self.quote(*scan.table.path) or f"(\n{(scan.entity.query or '').strip().rstrip(';')}\n)"
        stored = [column for column in scan.columns if not isinstance(column, DigestColumn)]
        for start in range(0, len(stored), _COLUMNS_A_CHECK):
            columns = stored[start : start + _COLUMNS_A_CHECK]
            checks = (self.types.misfit(exp.column(column.name, quoted=True), column) for column in columns)
            cases = " ".join(f"WHEN {check.sql('sqlite')} THEN {index}" for index, check in enumerate(checks))
            which = f"CASE {cases} END"
            for index, *row in self.fetch(
                f"SELECT {which}, {self.listed(columns)} FROM {source} WHERE {which} >= 0 LIMIT 1"
            ):
                from workbench.plugin.sql.text import conversion_error

                raise conversion_error(columns[index], row[index])

    def _cursor(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        """Runs a statement once the file is free. SQLite's own wait for a lock cannot be cancelled."""
        return when_unlocked(
            lambda: self.connection.execute(sql, values),
            lambda error: getattr(error, "sqlite_errorname", "") in ("SQLITE_BUSY", "SQLITE_BUSY_RECOVERY"),
            self.path,
            self._lock_timeout,
            self.cancellation,
        )

    def _execute(self, sql: str) -> int:
        changed = 0
        for statement in _statements(sql):
            before = self.connection.total_changes
            self._cursor(statement).fetchall()
            if self.connection.total_changes != before:  # That total also counts what triggers did.
                changed += self._cursor("SELECT changes()").fetchone()[0]
        return changed

    def _fetch(self, sql: str, values: Sequence[Any]) -> tuple[list[str], list[Row]]:
        cursor = self._cursor(sql, values)
        return [column[0] for column in cursor.description or ()], cursor.fetchall()

    def _batches(self, sql: str, columns: Sequence[Column]) -> Batches:
        from workbench.connectors.sqlite.rows import to_arrow
        from workbench.plugin.sql.text import BATCH_BYTES

        cursor, count = self._cursor(sql), _FIRST_BATCH_ROWS
        while True:
            self.connection.text_factory = bytes
            try:
                rows = cursor.fetchmany(count)
            finally:
                self.connection.text_factory = str
            if not rows:
                return
            yield (batch := to_arrow(rows, columns))
            count = min(max(len(rows) * BATCH_BYTES // (batch.nbytes + 1), _FIRST_BATCH_ROWS), 8 * count, 32_768)

    def _load(self, table: Sequence[str], columns: Sequence[Column], batches: Iterator[pa.RecordBatch]) -> None:
        from workbench.connectors.sqlite.rows import to_rows

        declared: dict[str, str] = dict(self.fetch("SELECT lower(name), type FROM pragma_table_xinfo(?)", table[-1]))
        values = []
        for number, column in enumerate(columns, 1):
            type, native = self.types.describe(declared.get(column.name.lower(), ""))
            values.append(self.types.restore(exp.var(f"?{number}"), TableColumn(column.name, type, native=native)))
        listed = ", ".join(value.sql("sqlite") for value in values)
        insert = f"INSERT INTO {self.quote(*table)} ({self.listed(columns)}) VALUES ({listed})"
        self._cursor("SAVEPOINT workbench_load")
        try:
            for batch in batches:
                rows = to_rows(batch, columns)
                self._cursor(insert, next(rows))  # The first row may have to wait for the file.
                self.connection.executemany(insert, rows)
        except BaseException:
            if self.connection.in_transaction:
                self._execute("ROLLBACK TO workbench_load; RELEASE workbench_load")
            raise
        self._cursor("RELEASE workbench_load")

    def _analyse(self, name: str) -> None:
        self.execute(f"ANALYZE temp.{self.quote(name)}")

    def _rollback(self) -> None:
        self.connection.rollback()

    def _failure(self, error: sqlite3.Error) -> RunError:
        message, name = str(error), getattr(error, "sqlite_errorname", "")
        if (reason := reason_in(message)) != message:
            message = reason.replace("''", "'")
        if name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR")):
            message = f"{self.path}: {message}"
        return DatabaseError(secrets.redact(message), code=name)

    def _interrupt(self) -> None:
        self.connection.interrupt()


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    if statement:
        yield statement[:-1]
