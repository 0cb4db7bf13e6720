"""This module holds one connection to Oracle."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import oracledb

from planner.columns.column import Column
from planner.expressions.nodes import Literal
from planner.types import Kind
from workbench.base import secrets
from workbench.base.errors import RunError
from workbench.base.sockets import socket_within
from workbench.connectors.oracle.dialect import OracleDialect
from workbench.connectors.oracle.scripts import statements
from workbench.plugin.connector import DatabaseError, ProcedureArgument
from workbench.plugin.sql.session import Batches, Row, SqlSession, T

if TYPE_CHECKING:
    import pyarrow as pa

_SETTINGS = """ALTER SESSION SET TIME_ZONE = '+00:00' NLS_SORT = BINARY NLS_COMP = BINARY NLS_CALENDAR = 'GREGORIAN'
    NLS_NUMERIC_CHARACTERS = '.,' NLS_DATE_FORMAT = 'YYYY-MM-DD HH24:MI:SS'
    NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF' NLS_TIMESTAMP_TZ_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'"""
_CHARACTER_SET = "SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'"
_PRIVATE = re.compile(r'CREATE PRIVATE TEMPORARY TABLE ("[^"]+")')
_MOST_PRIVATE, _SNAPSHOT_TRIES = 16, 6
_BATCH_VALUES = 1 << 18
_OUTPUT_TYPES = {
    Kind.STRING: oracledb.DB_TYPE_VARCHAR,
    Kind.BINARY: oracledb.DB_TYPE_RAW,
    Kind.BOOLEAN: oracledb.DB_TYPE_BOOLEAN,
    Kind.FLOAT: oracledb.DB_TYPE_BINARY_DOUBLE,
    Kind.DOUBLE: oracledb.DB_TYPE_BINARY_DOUBLE,
    Kind.DATE: oracledb.DB_TYPE_DATE,
    Kind.TIMESTAMP: oracledb.DB_TYPE_TIMESTAMP,
    Kind.TIMESTAMP_NTZ: oracledb.DB_TYPE_TIMESTAMP,
}


class OracleSession(SqlSession):
    driver_errors = (oracledb.Error,)
    ping_query = "SELECT 1 FROM dual"

    def __init__(self, connection: oracledb.Connection, dialect: OracleDialect) -> None:
        super().__init__(dialect)
        self.connection: oracledb.Connection = connection
        self._temporary: set[str] = set()
        self._private = 0  # This counts the private temporary tables.
        self._global: list[str] = []
        self._snapshot: str | None = None  # This statement began a snapshot in which nothing has been read yet.
        self._has_state = False
        connection.autocommit = True

    @property
    def is_reusable(self) -> bool:
        """A session that has state is not reused, because Oracle has no statement that resets it."""
        return super().is_reusable and not self._has_state

    def prepare(self) -> None:
        self.fetch(_SETTINGS)
        self.fetch("ALTER SESSION DISABLE PARALLEL DML")  # With it, a transaction could change a table only once.

    def reset(self) -> None:
        self.rollback()

    def begin(self) -> None:
        self.connection.autocommit = False

    def begin_snapshot(self, writes: bool = False, queries: Sequence[str] = ()) -> None:
        """Oracle needs no locks for this: it refuses to read a table that was rewritten since the snapshot."""
        self.begin()
        self.fetch(start := "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE" if writes else "SET TRANSACTION READ ONLY")
        self._snapshot = start

    def close(self) -> None:
        with suppress(RunError), self.working(cancellable=False):
            for name in self._global:
                self._rollback()  # The next statements would commit.
                self._execute(f"TRUNCATE TABLE {name}")
                self._execute(f"DROP TABLE {name}")
        super().close()

    def fields(self, sql: str) -> list[oracledb.FetchInfo]:
        """Returns the fields of a query without running it."""
        with self.working(), self.connection.cursor() as cursor:
            cursor.parse(self._prefixed(sql))
            return list(cursor.description or ())

    def call(self, procedure: str, arguments: Sequence[ProcedureArgument]) -> dict[str, Any]:
        # The driver splices the name into SQL.
        if not re.fullmatch(r'(?:[\w$#]+|"[^"]+")(?:\.(?:[\w$#]+|"[^"]+"))*', procedure):
            raise RunError(f"'{procedure}' is not the name of a procedure")
        self._has_state = True
        with self.working(), self.connection.cursor() as cursor:
            variables = []
            for argument in arguments:
                variables.append(cursor.var(_OUTPUT_TYPES.get(argument.value.type.kind, Decimal), 32767))
                variables[-1].setvalue(0, argument.value.value)
            values = cursor.callproc(procedure, variables)
        return {argument.name: value for argument, value in zip(arguments, values, strict=True) if argument.is_output}

    def _prefixed(self, sql: str) -> str:
        """Oracle knows a private temporary table by the prefix of its name."""
        for name in self._temporary:
            sql = sql.replace(self.quote(name), self.quote(f"ORA$PTT_{name}"))
        return self._within_limit(sql)

    def _create_temporary(self, name: str, definition: str) -> None:
        self._temporary.add(name)
        kept = "ON COMMIT PRESERVE DEFINITION"
        rest = f"{kept} {definition}" if definition.startswith("AS") else f"{definition} {kept}"
        self.execute(f"CREATE PRIVATE TEMPORARY TABLE {self.quote(name)} {rest}")

    def _within_limit(self, sql: str) -> str:
        """A session has at most 16 private temporary tables. Further ones are global, and are dropped when it ends."""
        if found := _PRIVATE.match(sql):
            self._private += 1
            if self._private > _MOST_PRIVATE:
                self._global.append(found[1].replace("ORA$PTT_", "GTT$"))
                sql = sql.replace("PRIVATE", "GLOBAL", 1).replace("PRESERVE DEFINITION", "PRESERVE ROWS", 1)
        for name in self._global:
            sql = sql.replace(name.replace("GTT$", "ORA$PTT_"), name)
        return sql

    def _first_in_snapshot(self, read: Callable[[], T]) -> T:
        """For some seconds after a table's DDL, a snapshot cannot tell which came first. A later one can."""
        start, self._snapshot = self._snapshot, None
        for _ in range(_SNAPSHOT_TRIES if start else 0):
            try:
                return read()
            except oracledb.Error as error:
                if getattr(error.args[0], "full_code", "") != "ORA-01466":
                    raise
            self.connection.rollback()
            time.sleep(1)
            self.cancellation.check()
            self._fetch(start or "", ())
        return read()

    def _execute(self, sql: str) -> int:
        self._has_state = True
        with self.connection.cursor() as cursor:
            self._first_in_snapshot(partial(cursor.execute, self._prefixed(sql)))
            if cursor.warning:  # PL/SQL that does not compile is still created.
                raise DatabaseError(cursor.warning.message, code=cursor.warning.full_code)
            return 0 if cursor.description else max(cursor.rowcount, 0)

    def _run(self, script: str, values: Mapping[str, Literal]) -> int:
        return sum(self._execute(self._bound(sql, values).removesuffix(";") + end) for sql, end in statements(script))

    def _fetch(self, sql: str, values: Sequence[Any]) -> tuple[list[str], list[Row]]:
        with self.connection.cursor() as cursor:
            run = partial(cursor.execute, self._prefixed(sql), list(values), fetch_lobs=False, fetch_decimals=True)
            self._first_in_snapshot(run)
            if cursor.description is None:
                return [], []
            return [field.name for field in cursor.description], cursor.fetchall()

    def _batches(self, sql: str, columns: Sequence[Column]) -> Batches:
        from workbench.connectors.oracle import rows

        values = ", ".join(rows.readable(self.quote(field.name), field.type_code) for field in self.fields(sql))
        size = max(_BATCH_VALUES // max(len(columns), 1), 100)

        def begun() -> Iterator[Any]:
            frames = self.connection.fetch_df_batches(self._prefixed(f"SELECT {values} FROM (\n{sql}\n)"), size=size)
            return chain(list(islice(frames, 1)), frames)

        for frame in self._first_in_snapshot(begun):
            yield from rows.decode(frame, columns)

    def _load(self, table: Sequence[str], columns: Sequence[Column], batches: Iterator[pa.RecordBatch]) -> None:
        """Loads by array binding, because a direct-path load would commit, and would skip triggers and foreign keys."""
        from workbench.connectors.oracle import rows

        marks = ", ".join(f":{number}" for number in range(1, len(columns) + 1))
        insert = self._prefixed(f"INSERT INTO {self.quote(*table)} ({self.listed(columns)}) VALUES ({marks})")
        [(character_set,)] = self.fetch(_CHARACTER_SET)
        is_own, self.connection.autocommit = self.connection.autocommit, False
        self._execute("SAVEPOINT workbench_load")
        try:
            with self.connection.cursor() as cursor:
                for part in rows.encode(batches, columns, character_set):
                    cursor.executemany(insert, part)
            if is_own:
                self.connection.commit()
        except BaseException:
            with suppress(oracledb.Error):
                self._execute("ROLLBACK TO workbench_load")
            raise
        finally:
            with suppress(oracledb.Error):
                self.connection.autocommit = is_own

    def _commit(self) -> None:
        self.connection.commit()
        self.connection.autocommit, self._snapshot = True, None

    def _rollback(self) -> None:
        self.connection.rollback()
        self.connection.autocommit, self._snapshot = True, None

    def _failure(self, error: oracledb.Error) -> RunError:
        return DatabaseError(secrets.redact(message_of(error)), code=getattr(error.args[0], "full_code", ""))

    def _interrupt(self) -> None:
        self.connection.cancel()

    def _socket(self) -> int | None:
        return socket_within(self.connection._impl)


def message_of(error: Exception) -> str:
    return " ".join(str(error).partition("\nHelp:")[0].split())
