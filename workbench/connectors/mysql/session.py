"""This module holds one connection to MySQL or MariaDB."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pymysql
from pymysql.constants import SERVER_STATUS

from planner.columns.column import Column
from planner.sql.expressions.failures import reason_in
from planner.sql.identifiers import split_name
from workbench.base import secrets
from workbench.base.errors import RunError
from workbench.connectors.mysql.dialect import MySqlDialect
from workbench.connectors.mysql.dialect.types import MySqlTypes
from workbench.plugin.connector import DatabaseError, ProcedureArgument
from workbench.plugin.sql.session import Batches, Row, SqlSession

if TYPE_CHECKING:
    import pyarrow as pa

_MODES = (
    "STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ZERO_DATE,NO_ZERO_IN_DATE,NO_UNSIGNED_SUBTRACTION,"
    "NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION"
)
_SETTINGS = {
    "sql_mode": f"'{_MODES}'",
    "time_zone": "'+00:00'",
    "lc_time_names": "'en_US'",
    "autocommit": 1,
    "sql_safe_updates": 0,
    "sql_auto_is_null": 0,
    "sql_select_limit": 2**64 - 1,
    "group_concat_max_len": 2**30,
    "max_sort_length": 65536,
    "sort_buffer_size": 2**23,  # The buffer must hold several of the longest keys.
    "join_buffer_size": 2**25,  # A hash join that outgrows this buffer goes to disk.
    "net_write_timeout": 86400,  # A slow target makes the reader slow.
    "net_read_timeout": 86400,  # A slow source makes the load slow.
    "wait_timeout": 86400,
    "completion_type": 0,
    # A table that a flow creates must be able to roll back.
    "default_storage_engine": "IF(@@default_storage_engine IN ('MyISAM', 'Aria'), 'InnoDB', @@default_storage_engine)",
}
_MYSQL_SETTINGS = {"information_schema_stats_expiry": 0}
_MARIADB_SETTINGS = {
    "join_cache_level": 4,  # This level allows hash joins, which are off by default.
    "join_buffer_space_limit": 2**28,
    # The cache looks a subquery up by the outer column's collation, and would give "a" the answer for "A".
    "optimizer_switch": "'subquery_cache=off'",
    **{f"idle{kind}_transaction_timeout": 0 for kind in ("", "_readonly", "_write")},
}
_WHERE_ALLOWED = (
    "explicit_defaults_for_timestamp = 1",  # Without this, a new column would fill in the time itself.
    "max_error_count = 1024",  # The server lists this many warnings.
)
_COM_RESET_CONNECTION = 0x1F
_LOCK_WAIT_TIMEOUT = "1205"
_LOST = (0, 1053, 2006, 2013)
_FIXES = {
    1044: "Staging rows takes the right CREATE TEMPORARY TABLES.",
    1118: "A table that a flow creates has room for about 190 texts of unknown length. Create it with VARCHARs.",
    1153: "Raise the server's max_allowed_packet.",
    1665: "Loads need a binlog_format of ROW or MIXED.",
}

# These warnings mean that a value was altered: it was cut short, out of range, invalid or divided by zero.
_ALTERED = {1048, 1260, 1261, 1262, 1263, 1264, 1265, 1292, 1300, 1301, 1364, 1365, 1366, 1367, 1406, 1411, 1441}
_ALTERED |= {1525, 1690, 1916, 1917, 1918, 1977, 3020, 3141, 3155, 3156, 3854, 3988, 4037, 4038}


class MySqlSession(SqlSession):
    driver_errors = (pymysql.Error,)
    quote_mark = "`"
    begin_statement = "START TRANSACTION"
    snapshot_statements = (
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY",
        # The first plain read takes the snapshot.
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION",
    )

    def __init__(self, connection: Any, connect: Callable[[], Any]) -> None:
        self.connection, self._connect = connection, connect
        version = self.connection.server_version.removeprefix("5.5.5-")
        traits = frozenset(["mariadb"] if "MariaDB" in version else [])
        super().__init__(MySqlDialect(tuple(map(int, re.findall(r"\d+", version)[:3])), traits))

    def start(self) -> None:
        traits, version = self.dialect.traits, ".".join(map(str, self.dialect.version))
        if self.dialect.version < ((10, 5) if traits else (8, 0, 17)):
            raise RunError(f"{self.dialect} {version} is too old", "MySQL 8.0.17 or MariaDB 10.5 is needed.")
        self.prepare()
        if self.fetch(f"SELECT @@{'innodb_force_primary_key' if traits else 'sql_require_primary_key'}")[0][0]:
            self.dialect = replace(self.dialect, traits=traits | {"keyed"})

    @property
    def is_mariadb(self) -> bool:
        return "mariadb" in self.dialect.traits

    def prepare(self) -> None:
        settings = _SETTINGS | (_MARIADB_SETTINGS if self.is_mariadb else _MYSQL_SETTINGS)
        assignments = ", ".join(f"{name} = {value}" for name, value in settings.items())
        self.execute(f"SET NAMES utf8mb4 COLLATE {MySqlTypes(self.dialect).exact_collation}, {assignments}")
        for setting in _WHERE_ALLOWED:
            with suppress(DatabaseError):
                self.execute(f"SET {setting}")

    def reset(self) -> None:
        with self.working():
            self.connection._execute_command(_COM_RESET_CONNECTION, b"")
            self.connection._read_ok_packet()
            if self.connection.db:  # A script may have switched to another database.
                self.connection.select_db(self.connection.db)

    def begin_snapshot(self, writes: bool = False, queries: Sequence[str] = ()) -> None:
        """A statement takes the metadata locks of all its tables before it reads, and a read takes the snapshot."""
        if writes or not queries:  # A statement that fills a table reads the latest rows, whatever the snapshot.
            super().begin_snapshot(writes)
            return
        self.execute(f"{self.snapshot_statements[True]} READ ONLY")
        try:
            self._lock_tables_of(queries)
        except DatabaseError:  # The read itself will report a query's fault, under its operator.
            self.ping()

    def sees_deadlock(self, waiter: Any, reader: Any, queries: Sequence[str]) -> bool:
        """The server does not say who holds a metadata lock. But no new read gets past a statement that waits."""
        states = self.fetch(
            f"SELECT state FROM information_schema.processlist WHERE id = {waiter.connection.thread_id()}"
        )
        if not any("metadata lock" in (state or "") for (state,) in states):
            return False
        self.execute("SET lock_wait_timeout = 1")
        try:
            self._lock_tables_of(queries)
        except DatabaseError as error:
            return error.code == _LOCK_WAIT_TIMEOUT
        return False

    def _lock_tables_of(self, queries: Sequence[str]) -> None:
        unread = "".join(f" AND EXISTS (SELECT 1 FROM (\n{query}\n) AS locked)" for query in queries)
        self.execute(f"SELECT 1 FROM dual WHERE FALSE{unread}")

    def call(self, procedure: str, arguments: Sequence[ProcedureArgument]) -> dict[str, Any]:
        variables = [f"@workbench_{index}" for index in range(len(arguments))]
        for variable, argument in zip(variables, arguments, strict=True):
            self.run(f"SET {variable} = :value", {"value": argument.value})
        self.execute(f"CALL {self.quote(*split_name(procedure))}({', '.join(variables)})")
        outputs = {given.name: name for given, name in zip(arguments, variables, strict=True) if given.is_output}
        found = self.fetch(f"SELECT {', '.join(outputs.values())}")[0] if outputs else ()
        return dict(zip(outputs, found, strict=True))

    def fields(self, sql: str) -> list[Any]:
        """Returns the fields of a query, each with its own collation."""
        with self.working():
            self._execute("SET character_set_results = NULL")
            self.connection.query(f"{sql} LIMIT 0")
            fields: list[Any] = self.connection._result.fields
        self.prepare()
        return fields

    def raise_warnings(self, count: int, any_kind: bool = False) -> None:
        """Raises a warning that a value was cut or made up, since the server goes on and reports it nowhere else."""
        listed = self.connection.show_warnings() if count else ()
        if count and not listed:
            raise DatabaseError(f"{self.dialect} gave a warning that it does not list", "Raise its max_error_count.")
        for _, code, message in listed:
            if any_kind or code in _ALTERED:
                raise DatabaseError(secrets.redact(message), code=str(code))

    def _results(self, sql: str, values: Sequence[Any] = ()) -> Iterator[Any]:
        """Yields the cursor at the result of each statement in turn."""
        cursor = self.connection.cursor()
        try:
            cursor.execute(sql, values or None)
            yield cursor
            while cursor.nextset():
                yield cursor
        except RuntimeError:  # PyMySQL has refused the server's request for a file.
            self.connection._force_close()
            raise RunError("LOAD DATA LOCAL is not allowed in SQL", "Load the file with a flow.") from None
        self.raise_warnings(cursor.warning_count)

    def _execute(self, sql: str) -> int:
        return sum(cursor.rowcount for cursor in self._results(sql) if not cursor.description)

    def _fetch(self, sql: str, values: Sequence[Any]) -> tuple[list[str], list[Row]]:
        result: tuple[list[str], list[Row]] = [], []
        for cursor in self._results(sql, values):
            if cursor.description:
                result = [column[0] for column in cursor.description], list(cursor.fetchall())
        return result

    def _batches(self, sql: str, columns: Sequence[Column]) -> Batches:
        from workbench.connectors.mysql.reading import read_batches

        self.raise_warnings((yield from read_batches(self.connection, sql, columns)))

    def _load(self, table: Sequence[str], columns: Sequence[Column], batches: Iterator[pa.RecordBatch]) -> None:
        from workbench.connectors.mysql.loading import load

        # Warnings come after the rows are in, so the load must be able to roll back.
        self.connection.ping(reconnect=False)  # This refreshes the status, which an error leaves stale.
        is_own = not self.connection.server_status & SERVER_STATUS.SERVER_STATUS_IN_TRANS
        self._execute("START TRANSACTION" if is_own else "SAVEPOINT workbench_load")
        try:
            load(self, table, columns, batches)
        except BaseException:
            with suppress(pymysql.Error):
                self.connection.query("ROLLBACK" if is_own else "ROLLBACK TO workbench_load")
            raise
        if is_own:
            self._commit()

    def _rollback(self) -> None:
        if self.connection.open:
            self.connection.rollback()

    def _failure(self, error: Any) -> RunError:
        code, message = error.args if len(error.args) == 2 else (0, str(error))
        if code in _LOST:
            message = f"the connection to {self.dialect} was lost"
        fix = _FIXES.get(code)
        return DatabaseError(secrets.redact(reason_in(message)), fix, str(code))

    def _interrupt(self) -> None:
        # KILL QUERY would not do, because SLEEP, GET_LOCK and a procedure's handlers take it for an ordinary end.
        with closing(self._connect()) as other:
            other.query(f"KILL {self.connection.thread_id()}")

    def _socket(self) -> int | None:
        return sock.fileno() if (sock := self.connection._sock) else None
