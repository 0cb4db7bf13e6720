"""This module describes Oracle's queries, and its tables through the ALL_ views, which every user may read."""

from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

import oracledb

from planner.facts import Table, TableColumn
from planner.sql.identifiers import Path, find_table, last_parts
from planner.sql.native_types import OPEN_DECIMAL, open_decimal
from workbench.connectors.oracle.session import OracleSession
from workbench.plugin.sql.catalog import SAMPLE_ROWS, foreign_keys, row_bytes

_TABLES = """
    SELECT owner, object_name, CASE WHEN owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') THEN 1 ELSE 0 END, object_type
    FROM all_objects WHERE object_type IN ('TABLE', 'VIEW') AND object_name NOT LIKE 'BIN$%'"""
_SYNONYMS = """
    SELECT table_owner, table_name FROM all_synonyms
    WHERE owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') AND db_link IS NULL AND UPPER(synonym_name) = UPPER(:1)"""
_COLUMNS = """
    SELECT column_name, data_type, data_precision, data_scale, DECODE(data_type, 'RAW', data_length, char_length),
           char_used, nullable, default_length, identity_column,
           CASE WHEN (owner, table_name, column_name) IN (
               SELECT owner, table_name, column_name FROM all_tab_identity_cols WHERE generation_type = 'ALWAYS'
           ) THEN 'YES' ELSE virtual_column END, num_distinct
    FROM all_tab_cols WHERE owner = :1 AND table_name = :2 AND hidden_column = 'NO' ORDER BY column_id"""
_KEYS = """
    SELECT constraint_name, constraint_type, column_name
    FROM all_constraints JOIN all_cons_columns USING (owner, table_name, constraint_name)
    WHERE owner = :1 AND table_name = :2 AND constraint_type IN ('P', 'U') AND status = 'ENABLED' ORDER BY position"""
_REFERENCES = """
    SELECT f.owner, f.table_name, f.constraint_name, child.column_name, parent.column_name
    FROM all_cons_columns parent
    JOIN all_constraints f ON f.r_owner = parent.owner AND f.r_constraint_name = parent.constraint_name
    JOIN all_cons_columns child
      ON child.owner = f.owner AND child.constraint_name = f.constraint_name AND child.position = parent.position
    WHERE parent.owner = :1 AND parent.table_name = :2 AND f.status = 'ENABLED' ORDER BY parent.position"""
_RESULT_TYPES = {
    "VARCHAR": "VARCHAR2({length} CHAR)",
    "NVARCHAR": "NVARCHAR2({length})",
    "CHAR": "CHAR({length} CHAR)",
    "NCHAR": "NCHAR({length})",
    "RAW": "RAW({length})",
    "TIMESTAMP": "TIMESTAMP({scale})",
    "TIMESTAMP_TZ": "TIMESTAMP({scale}) WITH TIME ZONE",
    "TIMESTAMP_LTZ": "TIMESTAMP({scale}) WITH LOCAL TIME ZONE",
    "INTERVAL_YM": "INTERVAL YEAR(9) TO MONTH",
    "INTERVAL_DS": "INTERVAL DAY(9) TO SECOND(9)",
}


def tables(session: OracleSession) -> list[tuple[Path, bool]]:
    return [(row[:2], bool(row[2])) for row in session.fetch(f"{_TABLES} AND oracle_maintained = 'N'")]


def describe_table(session: OracleSession, name: str) -> Table | None:
    found = session.fetch(f"{_TABLES} AND UPPER(object_name) IN (UPPER(:1), UPPER(:2))", *last_parts(name))
    if (path := find_table(name, [(row[:2], bool(row[2])) for row in found])) is None:
        synonyms = session.fetch(_SYNONYMS, name)
        return describe_table(session, session.quote(*synonyms[0])) if synonyms else None
    columns = []
    for column, *declared, nullable, default, identity, virtual, distinct in session.fetch(_COLUMNS, *path):
        type, native = session.dialect.types.describe(declaration(*declared))
        has_default, distinct = bool(default) or identity == "YES", float(distinct) if distinct else None
        columns.append(TableColumn(column, type, nullable == "Y", native, has_default, virtual == "YES", distinct))
    keys: dict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
    for constraint, kind, column in session.fetch(_KEYS, *path):
        keys[kind, constraint] += (column,)
    statistics = session.fetch("SELECT num_rows FROM all_tables WHERE owner = :1 AND table_name = :2", *path)
    rows = float(statistics[0][0]) if statistics and statistics[0][0] is not None else None
    return Table(
        path,
        tuple(_with_open_numbers(session, path, columns) if statistics else columns),
        rows,
        None if rows is None else int(rows * row_bytes(columns)),
        primary_key=next((key for (kind, _), key in keys.items() if kind == "P"), ()),
        unique_keys=tuple(key for (kind, _), key in keys.items() if kind == "U"),
        referenced_by=foreign_keys((row[:2], *row[2:]) for row in session.fetch(_REFERENCES, *path)),
        is_view=not statistics,
    )


def describe_query(session: OracleSession, query: str) -> Table:
    def column(field: oracledb.FetchInfo) -> TableColumn:
        name = field.type_code.name.removeprefix("DB_TYPE_")
        declared = _RESULT_TYPES.get(name, name).format(length=field.display_size or 1, scale=field.scale or 0)
        if name == "NUMBER" and field.precision and field.scale != -127:  # That scale marks a floating point.
            declared = f"NUMBER({field.precision},{field.scale or 0})"
        type, native = session.dialect.types.describe(declared)
        return TableColumn(field.name, type, native=native)

    return Table((), tuple(map(column, session.fields(f"SELECT * FROM (\n{query}\n)"))))


def estimate(session: OracleSession, sql: str) -> None:
    """Gives no estimate, because EXPLAIN PLAN writes to a table."""


def declaration(name: str, precision: int | None, scale: int | None, length: int | None, unit: str | None) -> str:
    match name:
        case "NUMBER" if scale is not None:
            return f"NUMBER({precision or 38},{scale})"
        case "VARCHAR2" | "CHAR":
            return f"{name}({length} {'CHAR' if unit == 'C' else 'BYTE'})"
        case "NVARCHAR2" | "NCHAR" | "RAW":
            return f"{name}({length})"
    return name


def _with_open_numbers(session: OracleSession, path: Path, columns: list[TableColumn]) -> list[TableColumn]:
    """A NUMBER with no precision gets a decimal that fits the table's first rows, or else travels as text."""
    wanted = [c for c in columns if c.type == OPEN_DECIMAL and c.native and c.native.precision is None]
    if not wanted:
        return columns
    sample = session.fetch(f"SELECT {session.listed(wanted)} FROM {session.quote(*path)} WHERE ROWNUM <= {SAMPLE_ROWS}")
    typed = {}
    for column, values in zip(wanted, zip(*sample, strict=True), strict=False):
        parts = [f"{Decimal(value):f}".lstrip("-0").partition(".") for value in set(values) - {None}] or [("", "", "")]
        typed[column.name] = open_decimal(max(len(p[0]) for p in parts), max(len(p[2]) for p in parts))
    return [replace(column, type=typed.get(column.name, column.type)) for column in columns]
