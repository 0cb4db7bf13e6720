"""This module lowers ROLLUP, CUBE and grouping sets to a plain grouping, which every engine has.

Each row is repeated once for each set, with the set's number and with null in the keys that the set lacks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TypeVar

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import call, literal
from planner.expressions.carried.keys import group_key
from planner.expressions.nodes import Expr, Literal, Ref
from planner.expressions.properties import is_volatile
from planner.operators.computing import Grouping, require_comparable
from planner.relations import Aggregate, Join, Relation, Values, extend
from planner.sql.native_types import meaning_of
from planner.types import BIGINT, INT, TINYINT, DataType

Key = TypeVar("Key")

MOST_SETS = 256


def rollup(parts: Sequence[Sequence[Key]]) -> list[list[Key]]:
    """Returns the sets of a ROLLUP. Each part is one key, or several that go together."""
    return [[key for part in parts[:count] for key in part] for count in range(len(parts), -1, -1)]


def cube(parts: Sequence[Sequence[Key]]) -> list[list[Key]]:
    if 2 ** len(parts) > MOST_SETS:
        raise Problem(f"a cube of {len(parts)} keys has more than {MOST_SETS} grouping sets", "List those you need.")
    chosen = (each for count in range(len(parts), -1, -1) for each in combinations(parts, count))
    return [[key for part in each for key in part] for each in chosen]


@dataclass
class GroupingSets(Grouping):
    sets: Sequence[Sequence[Expr]] = ()
    number: Column = field(default_factory=lambda: Column("grouping_set", INT, nullable=False))

    def by(self, expr: Expr, name: str = "key") -> Column:
        has_meaning = group_key(expr) is not expr or (isinstance(expr, Ref) and meaning_of(expr.column))
        if has_meaning or isinstance(expr, Literal) or is_volatile(expr):
            raise Problem(f"'{name}' cannot be a key of subtotals", "Make a plain column of it first, as with a cast.")
        require_comparable([column := self.keys.setdefault(expr, Column(name, expr.type))])
        return column

    def flag(self, key: Expr) -> Expr:
        """Returns `grouping(key)`, which is 1 in the rows of a set that lacks the key."""
        return self._bits([key], TINYINT)

    def id(self) -> Expr:
        """Returns `grouping_id()`, which has the flags of all keys as bits, the first key's highest."""
        return self._bits(list(self.keys), BIGINT)

    def over(self, relation: Relation, operator: str) -> Aggregate:
        numbers = Values((self.number,), tuple((at,) for at in range(len(self.sets))), operator=operator)
        masked = [
            (column, call("if", self._is_among([key in each for each in self.sets]), key, literal(None, key.type)))
            for key, column in self.keys.items()
        ]
        repeated = extend(Join(relation, numbers, "cross", operator=operator), masked, operator)
        measures = tuple((column, expr) for expr, column in self.measures.items())
        return Aggregate(repeated, (*self.keys.values(), self.number), measures, operator=operator)

    def _is_among(self, chosen: Sequence[bool]) -> Expr:
        numbers = [literal(at) for at, is_chosen in enumerate(chosen) if is_chosen]
        return call("in", Ref(self.number), *numbers) if numbers else literal(False)

    def _bits(self, keys: Sequence[Expr], type: DataType) -> Expr:
        values = [sum((key not in each) << at for at, key in enumerate(reversed(keys))) for each in self.sets]
        *others, last = dict.fromkeys(values)
        branches = ((self._is_among([each == value for each in values]), literal(value, type)) for value in others)
        return (
            call("case", *(part for branch in branches for part in branch), literal(last, type))
            if others
            else literal(last, type)
        )
