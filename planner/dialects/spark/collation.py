"""How Spark compares and orders values as Spark does."""

from planner.sql.collation import Collation


class SparkCollation(Collation):
    pass
