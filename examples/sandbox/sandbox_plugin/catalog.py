"""This module describes the sandbox's tables and queries."""

from dataclasses import replace

from planner.facts import Table, TableColumn
from planner.sql.identifiers import Path, find_table
from workbench.plugin.sql.catalog import foreign_keys
from workbench.plugin.sql.session import SqlSession

_TABLES = "SELECT table_schema, table_name FROM information_schema.tables WHERE table_catalog = current_database()"
_PRIMARY_KEY = """
    SELECT unnest(constraint_column_names) FROM duckdb_constraints()
    WHERE constraint_type = 'PRIMARY KEY' AND schema_name = ? AND table_name = ?"""
_REFERENCES = """
    SELECT schema_name, table_name, constraint_name, unnest(constraint_column_names), unnest(referenced_column_names)
    FROM duckdb_constraints() WHERE schema_name = ? AND referenced_table = ?"""


def tables(session: SqlSession) -> list[tuple[Path, bool]]:
    return [(path, path[0] == "main") for path in session.fetch(_TABLES)]


def describe_table(session: SqlSession, name: str) -> Table | None:
    if (path := find_table(name, tables(session))) is None:
        return None
    return replace(
        describe_query(session, f"SELECT * FROM {session.quote(*path)}"),
        path=path,
        primary_key=tuple(column for (column,) in session.fetch(_PRIMARY_KEY, *path)),
        referenced_by=foreign_keys((row[:2], *row[2:]) for row in session.fetch(_REFERENCES, *path)),
    )


def describe_query(session: SqlSession, query: str) -> Table:
    columns = []
    for name, declaration, *_ in session.fetch(f"DESCRIBE SELECT * FROM (\n{query}\n)"):
        type, native = session.dialect.types.describe(declaration)
        # The seed may have given a column a collation, so the planner must ask for an exact comparison.
        columns.append(TableColumn(name, type, native=replace(native, exact_text=False)))
    return Table((), tuple(columns))


def estimate(session: SqlSession, sql: str) -> None:
    """Gives no estimate, so the planner guesses."""
