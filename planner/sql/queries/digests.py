"""This module writes the checksum of a row's values, which the database that holds the row computes in its own way.

Unlike a function, a checksum has no one answer, so only digests from the same kind of database compare.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from sqlglot import exp

from planner.columns.column import Column
from planner.sql.dialect import Dialect, Refusal

_COLUMNS_AT_ONCE = 100


@dataclass(frozen=True, slots=True, eq=False)
class DigestColumn(Column):
    """A column of a Scan that holds the checksum of other columns of the table, which are given by name."""

    of: tuple[str, ...] = ()


def has_digest(dialect: Dialect) -> bool:
    return dialect.capabilities.checksum is not None


def digest(values: Sequence[exp.Expression], dialect: Dialect) -> exp.Expression:
    """Returns a whole number that is never null or negative, and is small enough to be summed over many rows."""
    if (checksum := dialect.capabilities.checksum) is None:
        raise Refusal(f"{dialect} computes no checksum")
    parts = [checksum(values[start : start + _COLUMNS_AT_ONCE]) for start in range(0, len(values), _COLUMNS_AT_ONCE)]
    return exp.Paren(this=reduce(lambda left, right: exp.Add(this=left, expression=right), parts))
