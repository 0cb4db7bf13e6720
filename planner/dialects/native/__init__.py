"""How each engine's own types become Spark's, and back."""

from functools import cache

from planner.columns.column import NativeType
from planner.dialects.native.base import AnyColumn, NativeTypes, SparkTypes
from planner.dialects.native.duckdb import DuckDbTypes
from planner.dialects.native.meanings import Meaning
from planner.dialects.native.mysql import MySqlTypes
from planner.dialects.native.names import split_name
from planner.dialects.native.oracle import OracleTypes
from planner.dialects.native.postgres import PostgresTypes
from planner.dialects.native.sqlite import SqliteTypes
from planner.engines import Engine
from planner.types import STRING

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
def natives(engine: Engine) -> NativeTypes:
    return _BY_ENGINE[engine.name](engine)


def meaning_of(column: AnyColumn) -> Meaning | None:
    """Returns what a column that is carried as text stands for, or None for any other column."""
    native = column.native
    return natives(Engine(native.engine)).meaning(native) if native and column.type == STRING else None


def part_of(native: NativeType | None, name: str | None = None) -> NativeType | None:
    """Returns the type of an array's elements, of a map's values, or of a struct's field of that name."""
    return native and natives(Engine(native.engine)).part(native, name)
