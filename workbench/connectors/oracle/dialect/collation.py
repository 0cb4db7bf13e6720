"""How Oracle compares and orders values as Spark does."""

from planner.sql.collation import Collation


class OracleCollation(Collation):
    pass
