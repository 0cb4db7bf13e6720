"""A DuckDB file, and what its catalogue says."""

import json
import re
import threading
from dataclasses import replace
from functools import partial
from typing import Any

import duckdb

from planner.dialects.duckdb import DUCKDB
from planner.facts import ForeignKey, Table, TableColumn
from planner.sql.identifiers import Path, find_table
from workbench.base.cancellation import Cancellation
from workbench.connectors.duckdb.session import DuckDbSession
from workbench.plugin.connector import DatabaseError
from workbench.plugin.embedded import failure
from workbench.plugin.sql.catalog import row_bytes
from workbench.plugin.sql.local import FileConnector, when_unlocked

# DuckDB hands a file to a second thread before the first has given it the function that scans Arrow.
_OPENING = threading.Lock()

_TABLES = """
    SELECT database_name, schema_name, table_name, estimated_size, sql FROM duckdb_tables()
    WHERE database_name = current_database()
    UNION ALL
    SELECT database_name, schema_name, view_name, NULL, sql FROM duckdb_views()
    WHERE database_name = current_database() AND NOT internal"""


class DuckDbConnector(FileConnector[DuckDbSession]):
    mistake_codes = "(Parser|Binder|Catalog)Exception"

    dialect = DUCKDB

    def _open(self, cancellation: Cancellation, writes: bool) -> DuckDbSession:
        attempt = partial(self._attempt, writes)
        try:
            return DuckDbSession(when_unlocked(attempt, _is_locked, self.path, self.lock_timeout, cancellation))
        except duckdb.Error as error:
            raise DatabaseError(f"cannot open '{self.name}': {failure(error)}", code="connect") from None

    def _attempt(self, writes: bool) -> duckdb.DuckDBPyConnection:
        """A process has a file open in one way only, so a reader too opens it for writing if it can."""
        with _OPENING:
            try:
                return duckdb.connect(self.path)
            except (duckdb.IOException, duckdb.ConnectionException):
                if writes:
                    raise
                return duckdb.connect(self.path, read_only=True)

    def _tables(self, session: DuckDbSession) -> list[tuple[Path, bool]]:
        return [(row[:3], row[1] == "main") for row in session.fetch(_TABLES)]

    def _describe_table(self, session: DuckDbSession, name: str) -> Table | None:
        found = {row[:3]: row[3:] for row in session.fetch(_TABLES)}
        if (full_path := find_table(name, [(path, path[1] == "main") for path in found])) is None:
            return None
        database, schema, table = full_path
        path = full_path if database.lower() == schema.lower() else (schema, table)  # or it would be ambiguous
        rows, definition = found[full_path]
        if rows is None:
            return replace(self._describe_query(session, f"FROM {session.quote(*path)}"), path=path, is_view=True)
        columns = _columns(session, session.quote(*path), collated="COLLATE" in definition, definition=definition)
        constraints = session.fetch(
            """SELECT schema_name, table_name, constraint_type, constraint_column_names, referenced_table,
                      referenced_column_names
               FROM duckdb_constraints() WHERE database_name = current_database() AND constraint_type <> 'NOT NULL'"""
        )
        near = [row[1:] for row in constraints if row[0] == schema]
        keys = [(kind, tuple(key)) for owner, kind, key, _, _ in near if owner == table]
        return Table(
            path,
            columns,
            float(rows),
            rows * row_bytes(columns),
            primary_key=next((key for kind, key in keys if kind == "PRIMARY KEY"), ()),
            unique_keys=tuple(key for kind, key in keys if kind == "UNIQUE"),
            referenced_by=tuple(
                ForeignKey((*path[:-1], child), tuple(key), tuple(referenced))
                for child, _, key, parent, referenced in near
                if (parent or "").lower() == table.lower()
            ),
        )

    def _describe_query(self, session: DuckDbSession, query: str) -> Table:
        definitions = [query, *(row[4] for row in session.fetch(_TABLES))]
        query = f"SELECT * FROM (\n{query}\n)"
        columns = _columns(session, query, collated=any("COLLATE" in sql.upper() for sql in definitions))
        rows = self._estimate(session, query)
        columns = tuple(replace(column, nullable=True) for column in columns)
        return Table((), columns, rows, None if rows is None else int(rows * row_bytes(columns)))

    def _estimate(self, session: DuckDbSession, sql: str) -> float | None:
        steps: list[dict[str, Any]] = json.loads(session.fetch(f"EXPLAIN (FORMAT json) {sql}")[0][1])
        while steps:
            if rows := float(steps[0].get("extra_info", {}).get("Estimated Cardinality", 0)):
                return rows
            steps = steps[0].get("children", [])
        return None


def _columns(session: DuckDbSession, subject: str, collated: bool, definition: str = "") -> tuple[TableColumn, ...]:
    """Only a table's definition tells of collations and generated columns."""
    columns = []
    for name, declaration, nullable, _, default, _ in session.fetch(f"DESCRIBE {subject}"):
        type, native = DUCKDB.types.describe(declaration)
        spelt = f"(?:{re.escape(name)}|{re.escape(session.quote(name))})"
        generated = "GENERATED" in definition and re.search(
            rf"[( ]{spelt} {re.escape(declaration)} GENERATED", definition
        )
        native = replace(native, exact_text=not collated)
        columns.append(TableColumn(name, type, nullable == "YES", native, default is not None, bool(generated)))
    return tuple(columns)


def _is_locked(error: Exception) -> bool:
    return isinstance(error, duckdb.Error) and bool(
        re.search("set lock|different configuration|handle conflict", str(error))
    )
