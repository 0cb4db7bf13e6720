"""This module has the statements that create and load DuckDB's tables."""

from planner.facts import TRANSACTIONAL
from planner.writes import standard
from planner.writes.sql import Tree
from planner.writes.statements import Path, SqlTemplate


class DuckDbWrites(standard.TypedViews):
    sink = TRANSACTIONAL
    rolls_back_ddl = has_one_writer = has_booleans = True
    bad_value_codes = "(Conversion|InvalidInput|OutOfRange)Exception"
    find_comment = SqlTemplate("""
    SELECT comment FROM duckdb_tables() WHERE schema_name = {schema} AND table_name = {name}
    UNION ALL SELECT comment FROM duckdb_views() WHERE schema_name = {schema} AND view_name = {name}""")
    find_indexes = SqlTemplate(
        "SELECT index_name FROM duckdb_indexes() WHERE schema_name = {schema} AND table_name = {name}"
    )

    def find_schema(self, path: Path) -> Tree | None:
        return standard.find_schema(path, "schema_name", "catalog_name")
