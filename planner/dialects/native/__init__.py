"""How each engine's own types become Spark's, and back."""

from functools import cache

from planner.dialects.native.base import NativeTypes, SparkTypes
from planner.dialects.native.duckdb import DuckDbTypes
from planner.dialects.native.mysql import MySqlTypes
from planner.dialects.native.names import split_name
from planner.dialects.native.oracle import OracleTypes
from planner.dialects.native.postgres import PostgresTypes
from planner.dialects.native.sqlite import SqliteTypes
from planner.engines import Engine

__all__ = ["NativeTypes", "natives", "split_name"]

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
