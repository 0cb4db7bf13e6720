"""This module opens a DuckDB file."""

import re
import threading
from functools import partial

import duckdb

from planner.dialects.duckdb import DUCKDB
from workbench.base.cancellation import Cancellation
from workbench.connectors.duckdb import catalog, structure
from workbench.plugin.connector import DatabaseError
from workbench.plugin.embedded import failure
from workbench.plugin.embedded.session import DuckDbSession
from workbench.plugin.sql.database_file import DatabaseFileConnector, when_unlocked

# DuckDB hands a file to a second thread before the first has given it the function that scans Arrow.
_OPENING = threading.Lock()


class DuckDbConnector(DatabaseFileConnector[DuckDbSession]):
    catalog = catalog
    structure = structure
    query_error_codes = "(Parser|Binder|Catalog)Exception"
    dialect = DUCKDB

    def _open(self, cancellation: Cancellation, writes: bool) -> DuckDbSession:
        attempt = partial(self._attempt, writes)
        try:
            return DuckDbSession(when_unlocked(attempt, _is_locked, self.path, self.lock_timeout, cancellation))
        except duckdb.Error as error:
            raise DatabaseError(f"cannot open '{self.name}': {failure(error)}", code="connect") from None

    def _attempt(self, writes: bool) -> duckdb.DuckDBPyConnection:
        """Opens the file for writing if it can, even for a reader, since a process can have it open in only one way."""
        with _OPENING:
            try:
                return duckdb.connect(self.path)
            except (duckdb.IOException, duckdb.ConnectionException):
                if writes:
                    raise
                return duckdb.connect(self.path, read_only=True)


def _is_locked(error: Exception) -> bool:
    return isinstance(error, duckdb.Error) and bool(
        re.search("set lock|different configuration|handle conflict", str(error))
    )
