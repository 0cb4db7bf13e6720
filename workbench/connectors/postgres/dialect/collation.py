"""How PostgreSQL compares and orders values as Spark does."""

from planner.sql.collation import Collation


class PostgresCollation(Collation):
    pass
