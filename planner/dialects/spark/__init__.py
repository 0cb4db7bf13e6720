"""This package holds all that the planner knows of Spark's SQL."""

from planner.sql.dialect import Dialect, part


class SparkDialect(Dialect):
    name = sqlglot = "spark"
    title = "Spark"

    capabilities = part(f"{__name__}.capabilities:capabilities")
    types = part(f"{__name__}.types:SparkTypes")
    literals = part(f"{__name__}.literals:SparkLiterals")
    collation = part(f"{__name__}.collation:SparkCollation")
    functions = part(f"{__name__}.functions:FORMS")


SPARK: Dialect = SparkDialect((4, 3))
