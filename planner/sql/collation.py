"""How a dialect compares and orders values as Spark does."""

from dataclasses import dataclass

from planner.sql.dialect import Dialect


@dataclass(frozen=True)
class Collation:
    dialect: Dialect
