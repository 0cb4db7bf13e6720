"""How a dialect spells constants, casts and errors."""

from dataclasses import dataclass

from planner.sql.dialect import Dialect


@dataclass(frozen=True)
class Literals:
    dialect: Dialect
