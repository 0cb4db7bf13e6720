"""This module opens a SQLite file."""

import sqlite3
from contextlib import closing

from planner.sql.dialect import Dialect
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.connectors.sqlite import catalog, structure
from workbench.connectors.sqlite.dialect import SqliteDialect
from workbench.connectors.sqlite.session import SqliteSession
from workbench.plugin.connector import DatabaseError
from workbench.plugin.sql.database_file import DatabaseFileConnector


def _engine() -> Dialect:
    with closing(sqlite3.connect(":memory:")) as probe:
        has_math = probe.execute("SELECT sqlite_compileoption_used('ENABLE_MATH_FUNCTIONS')").fetchone()[0]
    return SqliteDialect(sqlite3.sqlite_version_info, frozenset(["math"] if has_math else []))


class SqliteConnector(DatabaseFileConnector[SqliteSession]):
    catalog = catalog
    structure = structure
    query_error_codes = "SQLITE_ERROR"
    dialect = _engine()

    def _open(self, cancellation: Cancellation, writes: bool) -> SqliteSession:
        if self.dialect.version < (3, 35):
            raise RunError(f"this Python's SQLite, {sqlite3.sqlite_version}, is too old", "3.35 or later is needed.")
        try:
            # Even a reader may have to write: it rolls back what a killed run left half done.
            uri = f"{self.path.as_uri()}?mode={'rwc' if writes else 'rw'}"
            connection = sqlite3.connect(uri, 0, uri=True, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise DatabaseError(f"cannot open {self.path}: {error}", code="connect") from None
        return SqliteSession(self.dialect, connection, self.path, self.lock_timeout, cancellation)
