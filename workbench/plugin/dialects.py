"""Finds a dialect by the name under which it was stored."""

from functools import cache
from pkgutil import resolve_name

from planner.sql.dialect import Dialect

_DIALECTS = {
    "postgres": "workbench.connectors.postgres.dialect:PostgresDialect",
    "mysql": "workbench.connectors.mysql.dialect:MySqlDialect",
    "oracle": "workbench.connectors.oracle.dialect:OracleDialect",
    "sqlite": "workbench.connectors.sqlite.dialect:SqliteDialect",
    "duckdb": "planner.dialects.duckdb:DuckDbDialect",
    "spark": "planner.dialects.spark:SparkDialect",
}


@cache
def dialect_named(name: str, version: tuple[int, ...] = (), traits: frozenset[str] = frozenset()) -> Dialect:
    dialect: Dialect = resolve_name(_DIALECTS[name])(version, traits)
    return dialect
