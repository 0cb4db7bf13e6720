"""The engines that the recorded tests write SQL for. No server stands behind them."""

from planner.dialects.native import natives
from planner.engines import DUCKDB, SPARK, Engine
from planner.facts import TableColumn

DATABASES = {
    "postgres": Engine("postgres", (18,), frozenset({"utf8", "icu"})),
    "mysql": Engine("mysql", (9, 6)),
    "mariadb": Engine("mysql", (10, 11), frozenset({"mariadb"})),
    "sqlite": Engine("sqlite", (3, 40), frozenset({"math"})),
    "duckdb": DUCKDB,
    "oracle": Engine("oracle", (19,), frozenset({"utf8"})),
}
ENGINES = DATABASES | {"spark": SPARK}

# Other versions and builds, each named after the engine that it differs from.
VARIANTS = {
    "postgres-11-latin1": Engine("postgres", (11,)),
    "postgres-13": Engine("postgres", (13,), frozenset({"utf8"})),
    "postgres-18-no-icu": Engine("postgres", (18,), frozenset({"utf8"})),
    "mysql-8.0.16": Engine("mysql", (8, 0, 16)),
    "mysql-8.4-keyed": Engine("mysql", (8, 4), frozenset({"keyed"})),
    "mariadb-10.6": Engine("mysql", (10, 6), frozenset({"mariadb"})),
    "sqlite-3.31-no-math": Engine("sqlite", (3, 31)),
    "sqlite-3.46": Engine("sqlite", (3, 46), frozenset({"math"})),
    "oracle-23-latin1": Engine("oracle", (23,)),
}


def declared(engine, name, declaration, **fields):
    """Returns a stored column with this declaration."""
    type, native = natives(engine).describe(declaration)
    return TableColumn(name, type, native=native, **fields)


def created(engine, column, key=False):
    """Returns the stored column that a flow would create for this one."""
    return TableColumn(column.name, column.type) if engine is SPARK else natives(engine).created(column, key)
