"""This module restates a flow's conditions as constraints, which can be stored and can prove two sets disjoint."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from operator import ge, gt, le, lt
from typing import Any

from planner.incremental.positions import microseconds

MIRRORED = {"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
NEGATED = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_ORDERS = {"<": lt, "<=": le, ">": gt, ">=": ge}


@dataclass(frozen=True, order=True)
class Constraint:
    """With `=` the term has one of the values, and with `<>` none of them. An order has one value."""

    term: str
    operator: str
    values: tuple[str, ...]
    is_number: bool = False

    @classmethod
    def of(cls, term: str, operator: str, values: Iterable[Any]) -> "Constraint":
        plain = [_plain(value) for value in values]
        is_number = all(isinstance(value, int | float | Decimal) and value == value for value in plain)
        return cls(term, operator, tuple(sorted(map(str, plain))), is_number)

    def allows(self, text: str) -> bool:
        read: Any = Decimal if self.is_number else str
        if self.operator in _ORDERS:
            return bool(_ORDERS[self.operator](read(text), read(self.values[0])))
        return (read(text) in map(read, self.values)) == (self.operator == "=")

    def contradicts(self, other: "Constraint") -> bool:
        if (self.term, self.is_number) != (other.term, other.is_number):
            return False
        if self.operator == "=":
            return not any(map(other.allows, self.values))
        faces_away = self.operator in ("<", "<=") and other.operator in (">", ">=")
        return faces_away and not (self.allows(other.values[0]) and other.allows(self.values[0]))


def are_disjoint(first: Iterable[Constraint], second: Iterable[Constraint]) -> bool:
    """Returns whether no row can meet both sets of constraints."""
    others = list(second)
    return any(one.contradicts(other) or other.contradicts(one) for one in first for other in others)


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return microseconds(value if isinstance(value, datetime) else datetime.combine(value, time()))
    return int(value) if isinstance(value, bool) else value
