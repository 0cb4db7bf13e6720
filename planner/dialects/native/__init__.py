"""How each engine's own types become Spark's, and back."""

from functools import cache

from planner.columns.column import NativeType
from planner.dialects.duckdb.types import DuckDbTypes
from planner.sql.dialect import Dialect
from planner.sql.identifiers import split_name
from planner.sql.meanings import Meaning
from planner.sql.native_types import AnyColumn, NativeTypes, SparkTypes
from planner.types import STRING
from workbench.connectors.mysql.dialect.types import MySqlTypes
from workbench.connectors.oracle.dialect.types import OracleTypes
from workbench.connectors.postgres.dialect.types import PostgresTypes
from workbench.connectors.sqlite.dialect.types import SqliteTypes

__all__ = ["Meaning", "NativeTypes", "meaning_of", "natives", "part_of", "split_name"]

_BY_ENGINE: dict[str, type[NativeTypes]] = {
    "duckdb": DuckDbTypes,
    "mysql": MySqlTypes,
    "oracle": OracleTypes,
    "postgres": PostgresTypes,
    "spark": SparkTypes,
    "sqlite": SqliteTypes,
}


@cache
def natives(engine: Dialect) -> NativeTypes:
    return _BY_ENGINE[engine.name](engine)


def meaning_of(column: AnyColumn) -> Meaning | None:
    """Returns what a column that is carried as text stands for, or None for any other column."""
    native = column.native
    return natives(Dialect(native.engine)).meaning(native) if native and column.type == STRING else None


def part_of(native: NativeType | None, name: str | None = None) -> NativeType | None:
    """Returns the type of an array's elements, of a map's values, or of a struct's field of that name."""
    return native and natives(Dialect(native.engine)).part(native, name)
