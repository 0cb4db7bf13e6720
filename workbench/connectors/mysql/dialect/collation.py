"""How MySQL compares and orders values as Spark does."""

from planner.sql.collation import Collation


class MySqlCollation(Collation):
    pass
