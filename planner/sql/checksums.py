"""This module defines how a database spells values as text and hashes them, so that two databases can be compared.

Two values that differ must never have the same text, in one database or in two. Equal values should have the same
text, but need not: their rows are then fetched, and compared by meaning. `planner.comparison` puts the parts together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from sqlglot import exp

from planner.columns.column import Column
from planner.sql.dialect import Dialect, Refusal
from planner.sql.native_types import cast, function
from planner.types import DATE

Tree = exp.Expression

HASH_DIGITS = 15  # A hash is this many hexadecimal digits of a SHA-256 digest, so that it is a positive bigint.
MANTISSA = 2**53
_JOINED_AT_ONCE = 90


@dataclass(frozen=True)
class Checksums:
    """The standard forms. A subclass gives the methods that raise NotImplementedError."""

    dialect: Dialect

    text_type: ClassVar[str] = "TEXT"
    integer_type: ClassVar[str] = "BIGINT"
    double_type: ClassVar[str] = "DOUBLE"
    has_nan: ClassVar[bool] = False

    def sha256(self, data: Tree) -> Tree:
        """Returns the digest of some bytes, in lower-case hexadecimal."""
        raise NotImplementedError

    def hashed(self, text: Tree) -> Tree:
        """Returns the number that the first HASH_DIGITS digits of the digest of the text's UTF-8 spell."""
        raise NotImplementedError

    def utf8(self, text: Tree) -> Tree:
        raise NotImplementedError

    def hex(self, data: Tree) -> Tree:
        return function("LOWER", function("HEX", data))

    def total(self, text: Tree) -> Tree:
        """Returns the exact sum of the texts' hashes. Unlike an exclusive or, it counts a row that is repeated."""
        return function("SUM", self.hashed(text))

    def quotient(self, value: Tree, divisor: int) -> Tree:
        """Divides whole numbers, and rounds towards zero."""
        return exp.IntDiv(this=value, expression=exp.convert(divisor))

    def characters(self, text: Tree) -> Tree:
        return function("LENGTH", text)

    def byte_count(self, data: Tree) -> Tree:
        return function("OCTET_LENGTH", data)

    def concat(self, *parts: Tree | str) -> Tree:
        """Joins texts. The result is null if one of them is."""
        first, *others = (exp.convert(part, copy=True) for part in parts)
        for other in others:
            first = exp.DPipe(this=first, expression=other)
        return exp.Paren(this=first)

    def joined(self, texts: Sequence[Tree]) -> Tree:
        """Joins texts that are not null, with commas between them."""
        if len(texts) > _JOINED_AT_ONCE:
            starts = range(0, len(texts), _JOINED_AT_ONCE)
            return self.joined([self.joined(texts[start : start + _JOINED_AT_ONCE]) for start in starts])
        return self.with_commas(texts)

    def with_commas(self, texts: Sequence[Tree]) -> Tree:
        return function("CONCAT_WS", ",", *texts)

    def text(self, value: Tree) -> Tree:
        return cast(value.copy(), self.text_type)

    def string(self, value: Tree) -> Tree:
        """Returns a text column in a form whose functions go by its bytes, whatever its collation."""
        return value.copy()

    def boolean(self, value: Tree) -> Tree:
        return self.text(cast(value.copy(), "INTEGER"))

    def number(self, value: Tree, column: Column) -> Tree:
        """Returns an integer or a decimal without an exponent, and with all the places of its type."""
        return self.text(value)

    def moment(self, value: Tree, column: Column) -> Tree:
        """Returns a date, or a timestamp in UTC whose fraction ends in no zero: `2024-01-31 10:00:00.5`."""
        return self.text(cast(value.copy(), "TIMESTAMP") if column.type != DATE else value)

    def nested(self, value: Tree, column: Column) -> Tree:
        """Returns an array, a map or a struct as JSON."""
        raise Refusal(f"{self.dialect} has no common text for {column.type}")

    def without_zeros(self, text: Tree) -> Tree:
        """Takes the zeros, and then the point, off the end of a text that has a point."""
        trimmed = self.trimmed(self.trimmed(text, "0"), ".")
        return exp.case().when(text.like("%.%"), trimmed).else_(text)

    def trimmed(self, text: Tree, character: str) -> Tree:
        return function("RTRIM", text, character)

    def floating(self, value: Tree) -> Tree:
        """Returns `MpE`, where the value is M / MANTISSA * 2^E. No two engines print all doubles alike, or even whole.

        M is a whole number even if the logarithm's rounding makes E one too large.
        """
        double = cast(value.copy(), self.double_type)
        logarithm = exp.Mul(this=function("LN", function("ABS", double)), expression=_double("1.4426950408889634"))
        power = function("GREATEST", -1022, function("LEAST", 1022, function("FLOOR", logarithm)))
        scaled = exp.Mul(this=double.copy(), expression=function("POWER", _double("2"), -power))
        whole = cast(exp.Paren(this=exp.Mul(this=scaled, expression=_double(str(MANTISSA)))), self.integer_type)
        cases = exp.case().when(double.eq(0), exp.convert("0p0"))
        for word in ("NaN", "Infinity", "-Infinity") if self.has_nan else ():
            cases = cases.when(double.eq(cast(exp.Literal.string(word), self.double_type)), exp.convert(word))
        return cases.else_(self.concat(self.text(whole), "p", self.text(cast(power.copy(), self.integer_type))))


def _double(digits: str) -> Tree:
    return exp.Literal.number(f"{digits}e0")
