"""Spark's comparisons are the reference, so they need no help."""

from planner.sql.collation import Collation


class SparkCollation(Collation):
    compares_text = places_nulls = True
