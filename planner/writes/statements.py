"""The statements with which a dialect creates, locks and loads tables."""

from dataclasses import dataclass

from planner.sql.dialect import Dialect


@dataclass(frozen=True)
class Writes:
    dialect: Dialect
