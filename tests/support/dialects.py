"""The engines that the recorded tests write SQL for. No server stands behind them."""

from planner.dialects.native import natives
from planner.facts import TableColumn
from planner.sql.dialect import DUCKDB, SPARK, Dialect

DATABASES = {
    "postgres": Dialect("postgres", (18,), frozenset({"utf8", "icu"})),
    "mysql": Dialect("mysql", (9, 6)),
    "mariadb": Dialect("mysql", (10, 11), frozenset({"mariadb"})),
    "sqlite": Dialect("sqlite", (3, 40), frozenset({"math"})),
    "duckdb": DUCKDB,
    "oracle": Dialect("oracle", (19,), frozenset({"utf8"})),
}
ENGINES = DATABASES | {"spark": SPARK}

# Other versions and builds, each named after the engine that it differs from.
VARIANTS = {
    "postgres-11-latin1": Dialect("postgres", (11,)),
    "postgres-13": Dialect("postgres", (13,), frozenset({"utf8"})),
    "postgres-18-no-icu": Dialect("postgres", (18,), frozenset({"utf8"})),
    "mysql-8.0.16": Dialect("mysql", (8, 0, 16)),
    "mysql-8.4-keyed": Dialect("mysql", (8, 4), frozenset({"keyed"})),
    "mariadb-10.6": Dialect("mysql", (10, 6), frozenset({"mariadb"})),
    "sqlite-3.31-no-math": Dialect("sqlite", (3, 31)),
    "sqlite-3.46": Dialect("sqlite", (3, 46), frozenset({"math"})),
    "oracle-23-latin1": Dialect("oracle", (23,)),
}


def declared(engine, name, declaration, **fields):
    """Returns a stored column with this declaration."""
    type, native = natives(engine).describe(declaration)
    return TableColumn(name, type, native=native, **fields)


def created(engine, column, key=False):
    """Returns the stored column that a flow would create for this one."""
    return TableColumn(column.name, column.type) if engine is SPARK else natives(engine).created(column, key)
