"""How DuckDB compares and orders values as Spark does."""

from planner.sql.collation import Collation


class DuckDbCollation(Collation):
    pass
