"""How SQLite compares and orders values as Spark does."""

from planner.sql.collation import Collation


class SqliteCollation(Collation):
    pass
