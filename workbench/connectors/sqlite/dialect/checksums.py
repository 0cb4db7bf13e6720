"""This module spells SQLite's values for a comparison. SQLite has no hash function, so each session is given some."""

import math
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from sqlglot import exp

from planner.columns.column import Column
from planner.sql.checksums import HASH_DIGITS, MANTISSA, Checksums, Tree
from planner.sql.native_types import cast, function
from planner.types import DATE, Kind
from workbench.connectors.sqlite.dialect.types import is_long_decimal

TOTAL = "workbench_total"


class SqliteChecksums(Checksums):
    def sha256(self, data: Tree) -> Tree:
        return function("workbench_sha256", data)

    def hashed(self, text: Tree) -> Tree:
        return function("workbench_hashed", text)

    def total(self, text: Tree) -> Tree:
        return function(TOTAL, text)

    def utf8(self, text: Tree) -> Tree:
        return function("workbench_utf8", text)  # A cast would give the file's encoding, which may be UTF-16.

    def hex(self, data: Tree) -> Tree:
        return _unless_null(data, super().hex(data))

    def quotient(self, value: Tree, divisor: int) -> Tree:
        return exp.Div(this=value, expression=exp.convert(divisor), typed=True, safe=True)

    def byte_count(self, data: Tree) -> Tree:
        return function("LENGTH", data)

    def with_commas(self, texts: Sequence[Tree]) -> Tree:
        return self.concat(*[part for text in texts for part in (",", text)][1:])

    def number(self, value: Tree, column: Column) -> Tree:
        if column.type.kind is not Kind.DECIMAL or is_long_decimal(column.type):
            return self.text(value)
        return _unless_null(value, function("PRINTF", f"%.{column.type.scale}f", value + 0.0))

    def moment(self, value: Tree, column: Column) -> Tree:
        return self.text(value) if column.type == DATE else self.trimmed(self.trimmed(value, "0"), ".")

    def floating(self, value: Tree) -> Tree:
        return function("workbench_floating", cast(value.copy(), "REAL"))


def _unless_null(value: Tree, result: Tree) -> Tree:
    return exp.case().when(value.is_(exp.null()).not_(), result)


def _hashed(text: str) -> int:
    return int(sha256(text.encode()).hexdigest()[:HASH_DIGITS], 16)


def _floating(value: float | None) -> str | None:
    if value is None or math.isinf(value):
        return None if value is None else ("Infinity" if value > 0 else "-Infinity")
    power = max(-1022, min(1022, math.floor(math.log(abs(value)) * 1.4426950408889634))) if value else 0
    return f"{int(math.ldexp(value, -power) * MANTISSA)}p{power}"


class Total:
    """The sum of hashes, as text, since SQLite's own sum ends at 64 bits."""

    def __init__(self) -> None:
        self._sum = 0

    def step(self, text: Any) -> None:
        self._sum += _hashed(text)

    def finalize(self) -> Any:
        return str(self._sum)


FUNCTIONS = {
    "workbench_sha256": lambda data: None if data is None else sha256(data).hexdigest(),
    "workbench_utf8": lambda text: None if text is None else text.encode(),
    "workbench_hashed": _hashed,
    "workbench_floating": _floating,
}
