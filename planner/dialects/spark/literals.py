"""How Spark spells constants, casts and errors."""

from planner.sql.literals import Literals


class SparkLiterals(Literals):
    pass
