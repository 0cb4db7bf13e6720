"""A checksum of a row's values, which the database that holds the row computes in its own way.

Unlike a function of the catalogue it has no one answer, so only digests from the same kind of database compare.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

from sqlglot import exp

from planner.columns.column import Column
from planner.sql.dialect import Dialect
from planner.sql.native_types import cast, function

SQLITE_CRC32 = "workbench_crc32"  # SQLite has no hash function, so each session is given this one.
_COLUMNS_AT_ONCE = 100
_32_BITS = 2**32


@dataclass(frozen=True, slots=True, eq=False)
class DigestColumn(Column):
    """A column of a Scan that holds the checksum of other columns of the table, which are given by name."""

    of: tuple[str, ...] = ()


def has_digest(dialect: Dialect) -> bool:
    return dialect.name in _FORMS


def digest(values: Sequence[exp.Expression], dialect: Dialect) -> exp.Expression:
    """A whole number that is never null or negative, and small enough to be summed over many rows."""
    starts = range(0, len(values), _COLUMNS_AT_ONCE)
    parts = [_FORMS[dialect.name](values[start : start + _COLUMNS_AT_ONCE]) for start in starts]
    return exp.Paren(this=reduce(lambda left, right: exp.Add(this=left, expression=right), parts))


def _postgres(values: Sequence[exp.Expression]) -> exp.Expression:
    """Hash partitions depend on this function, so no version of the server changes it."""
    return function("ABS", _remainder(function("hashtextextended", cast(function("ROW", *values), "text"), 0)))


def _duckdb(values: Sequence[exp.Expression]) -> exp.Expression:
    return cast(_remainder(function("md5_number_lower", cast(function("ROW", *values), "VARCHAR"))), "BIGINT")


def _mysql(values: Sequence[exp.Expression]) -> exp.Expression:
    """Each value is hashed alone, since joining large ones would exceed the server's packet size."""
    hashes = (function("COALESCE", function("CRC32", value), -1) for value in values)
    return function("CRC32", function("CONCAT_WS", ",", *hashes))


def _sqlite(values: Sequence[exp.Expression]) -> exp.Expression:
    text = function("printf", ",".join(["%s"] * len(values)), *(function("quote", value) for value in values))
    return function(SQLITE_CRC32, cast(text, "BLOB"))


def _remainder(number: exp.Expression) -> exp.Expression:
    return function("MOD", number, _32_BITS)


_FORMS: dict[str, Callable[[Sequence[exp.Expression]], exp.Expression]] = {
    "postgres": _postgres,
    "duckdb": _duckdb,
    "mysql": _mysql,
    "sqlite": _sqlite,
}
