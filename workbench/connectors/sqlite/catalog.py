"""This module reads SQLite's schema of tables and queries. Where it leaves a type open, the first rows settle it."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from planner import types
from planner.facts import ForeignKey, Table, TableColumn
from planner.sql.identifiers import Path, find_table
from planner.types import DataType
from workbench.connectors.sqlite.dialect.types import is_open
from workbench.connectors.sqlite.dialect.writes import VIEW_TYPES
from workbench.connectors.sqlite.session import SqliteSession
from workbench.plugin.connector import DatabaseError
from workbench.plugin.sql.catalog import foreign_keys, row_bytes

_SAMPLE_ROWS = 1000
_TABLES = "SELECT name, type, sql FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"


def tables(session: SqliteSession) -> list[tuple[Path, bool]]:
    return [(("main", name), True) for name, _, _ in session.fetch(_TABLES)]


def describe_table(session: SqliteSession, name: str) -> Table | None:
    found = {table: (kind, sql) for table, kind, sql in session.fetch(_TABLES)}
    if (path := find_table(name, [(("main", table), True) for table in found])) is None:
        return None
    name = path[-1]
    kind, definition = found[name]
    if kind == "view":
        view = describe_query(session, f"SELECT * FROM {session.quote(name)}", _declared_by_flow(definition))
        return replace(view, path=(name,), is_view=True)
    columns = _columns(session, name, collated="COLLATE" in definition.upper())
    primary_key = _primary_key(session, name)
    if _is_rowid(columns, primary_key, definition):
        columns = [replace(c, nullable=False, has_default=True) if c.name in primary_key else c for c in columns]
    rows, distinct = _statistics(session, name, len(columns))
    unique_keys = _unique_keys(session, name)
    distinct |= {key[0]: rows for key in (primary_key, *unique_keys) if len(key) == 1}
    return Table(
        (name,),
        tuple(replace(column, distinct=distinct.get(column.name)) for column in columns),
        rows,
        int(rows * row_bytes(columns)),
        primary_key,
        unique_keys,
        _references(session, name, primary_key),
    )


def describe_query(session: SqliteSession, query: str, declared: Sequence[str] = ()) -> Table:
    session.execute(f"CREATE TEMPORARY VIEW _workbench_query AS SELECT * FROM (\n{query}\n)")
    definitions = [query, *(sql for _, _, sql in session.fetch(_TABLES))]
    collated = any("COLLATE" in sql.upper() for sql in definitions)
    columns = _columns(session, "_workbench_query", collated, is_view=True, declared=declared)
    return Table((), tuple(columns), size=session.path.stat().st_size)


def estimate(session: SqliteSession, sql: str) -> None:
    """Gives no estimate, because SQLite's plans hold no numbers of rows."""


def _columns(
    session: SqliteSession, name: str, collated: bool, is_view: bool = False, declared: Sequence[str] = ()
) -> list[TableColumn]:
    columns = []
    sql = 'SELECT name, type, "notnull", dflt_value, hidden FROM pragma_table_xinfo(?) WHERE hidden <> 1'
    for at, (column, declaration, not_null, default, generated) in enumerate(session.fetch(sql, name)):
        declaration = declared[at] if declared else declaration
        type, native = session.types.describe("" if is_view and declaration == "BLOB" else declaration)
        native = replace(native, exact_text=not collated)
        columns.append(TableColumn(column, type, not not_null, native, default is not None, bool(generated)))
    if open := [column for column in columns if column.type.is_temporal or (column.native and is_open(column.native))]:
        sample = session.fetch(f"SELECT {session.listed(open)} FROM {session.quote(name)} LIMIT {_SAMPLE_ROWS}")
        settled = {
            column.name: _inferred_type(column, [value for value in values if value is not None])
            for column, values in zip(open, zip(*sample, strict=True), strict=False)
        }
        columns = [replace(column, type=settled.get(column.name, column.type)) for column in columns]
    return columns


def _declared_by_flow(definition: str) -> list[str]:
    """Returns the types that a flow has written into the text of its view."""
    found = re.search(rf"of Flow Workbench\. {VIEW_TYPES}(\[.*\]) \*/ AS \n", definition)
    return list(json.loads(found[1])) if found else []


def _inferred_type(column: TableColumn, values: list[Any]) -> DataType:
    stored = set(map(type, values))
    if not stored:
        return column.type
    if stored == {int} and (column.type != types.DOUBLE or max(map(abs, values)) > 2**53):
        return types.BIGINT
    if stored <= {int, float}:
        return types.DOUBLE
    if not column.type.is_temporal:
        return types.BINARY if stored == {bytes} else column.type
    if any(re.search(r":\d\d(\.\d+)? ?(Z|[-+]\d\d:\d\d)$", str(value)) for value in values):
        return types.TIMESTAMP
    has_times = any(re.match(r"\d{4}-\d\d-\d\d[ T]\d", str(value)) for value in values)
    return types.TIMESTAMP_NTZ if column.type == types.DATE and has_times else column.type


def _primary_key(session: SqliteSession, name: str) -> tuple[str, ...]:
    return tuple(row[0] for row in session.fetch("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", name))


def _is_rowid(columns: list[TableColumn], key: tuple[str, ...], definition: str) -> bool:
    declared = [column.native.name for column in columns if column.name in key and column.native]
    return declared == ["integer"] and not re.search(r"WITHOUT\s+ROWID|KEY\s+DESC", definition, re.I)


def _unique_keys(session: SqliteSession, name: str) -> tuple[tuple[str, ...], ...]:
    indexes = session.fetch(
        """SELECT name FROM pragma_index_list(?) WHERE "unique" AND NOT partial AND origin <> 'pk'""", name
    )
    keys = (
        tuple(row[0] for row in session.fetch("SELECT name FROM pragma_index_info(?)", *index)) for index in indexes
    )
    return tuple(filter(all, keys))


def _references(session: SqliteSession, name: str, primary_key: tuple[str, ...]) -> tuple[ForeignKey, ...]:
    parts = session.fetch(
        """SELECT child.name, key.id, key."from", key."to", key.seq
           FROM sqlite_master child, pragma_foreign_key_list(child.name) key
           WHERE child.type = 'table' AND child.sql LIKE '%REFERENCES%' AND key."table" = ? COLLATE NOCASE
           ORDER BY key.seq""",
        name,
    )
    return foreign_keys(
        ((child,), id, column, referenced or primary_key[position])
        for child, id, column, referenced, position in parts
        if referenced or position < len(primary_key)
    )


def _statistics(session: SqliteSession, name: str, width: int) -> tuple[float, dict[str, float]]:
    """Estimates the rows from the range of row ids, which is cheap and mostly dense, and from the file's size."""
    table, distinct = session.quote(name), {}
    first_rows = session.fetch(f"SELECT COUNT(*) FROM (SELECT 1 FROM {table} LIMIT {_SAMPLE_ROWS})")[0][0]
    pages, page_size = session.fetch("SELECT * FROM pragma_page_count, pragma_page_size")[0]
    rows = first_rows if first_rows < _SAMPLE_ROWS else pages * page_size / (4 + 2 * width)
    with suppress(DatabaseError):  # A table WITHOUT ROWID has no such range.
        span = f"SELECT (SELECT MAX(_rowid_) FROM {table}) - (SELECT MIN(_rowid_) FROM {table}) + 1"
        rows = min(rows, session.fetch(span)[0][0] or 0)
    with suppress(DatabaseError):  # The database may never have been analysed.
        leading = "SELECT name, stat FROM sqlite_stat1, pragma_index_info(idx) WHERE tbl = ? AND seqno = 0"
        distinct = {column: rows / max(int(stat.split()[1]), 1) for column, stat in session.fetch(leading, name)}
    return float(rows), distinct
