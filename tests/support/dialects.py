"""The engines that the recorded tests write SQL for. No server stands behind them."""

from planner.dialects.duckdb import DUCKDB
from planner.dialects.spark import SPARK
from planner.facts import TableColumn
from workbench.connectors.mysql.dialect import MySqlDialect
from workbench.connectors.oracle.dialect import OracleDialect
from workbench.connectors.postgres.dialect import PostgresDialect
from workbench.connectors.sqlite.dialect import SqliteDialect

DATABASES = {
    "postgres": PostgresDialect((18,), frozenset({"utf8", "icu"})),
    "mysql": MySqlDialect((9, 6)),
    "mariadb": MySqlDialect((10, 11), frozenset({"mariadb"})),
    "sqlite": SqliteDialect((3, 40), frozenset({"math"})),
    "duckdb": DUCKDB,
    "oracle": OracleDialect((19,), frozenset({"utf8"})).hoping(),
}
ENGINES = DATABASES | {"spark": SPARK}

# Other versions and builds, each named after the engine that it differs from.
VARIANTS = {
    "postgres-11-latin1": PostgresDialect((11,)),
    "postgres-13": PostgresDialect((13,), frozenset({"utf8"})),
    "postgres-18-no-icu": PostgresDialect((18,), frozenset({"utf8"})),
    "mysql-8.0.16": MySqlDialect((8, 0, 16)),
    "mysql-8.4-keyed": MySqlDialect((8, 4), frozenset({"keyed"})),
    "mariadb-10.6": MySqlDialect((10, 6), frozenset({"mariadb"})),
    "sqlite-3.31-no-math": SqliteDialect((3, 31)),
    "sqlite-3.46": SqliteDialect((3, 46), frozenset({"math"})),
    "oracle-23-latin1": OracleDialect((23,)).hoping(),
}


def declared(engine, name, declaration, **fields):
    """Returns a stored column with this declaration."""
    type, native = engine.types.describe(declaration)
    return TableColumn(name, type, native=native, **fields)


def created(engine, column, key=False):
    """Returns the stored column that a flow would create for this one."""
    return TableColumn(column.name, column.type) if engine is SPARK else engine.types.created(column, key)
