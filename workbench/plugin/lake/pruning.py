"""This module tells from a file's bounds whether one of its rows may meet a condition. In doubt, one may."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple

from planner.columns.column import Column
from planner.expressions.nodes import Call, Expr, Literal, Ref
from planner.types import DataType, Kind

_MIRRORED = {"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_NEGATED = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "isnull": "isnotnull"}
_NEGATED |= {"isnotnull": "isnull", "and": "or", "or": "and"}


class Bounds(NamedTuple):
    """What is known of one column's values in one file."""

    low: Any = None  # No value is lower. None means that no bound is known.
    high: Any = None
    has_nulls: bool = True
    has_values: bool = True


BoundsOf = Callable[[str], Bounds]
Matcher = Callable[[BoundsOf], bool]


def matcher(condition: Expr, names: Mapping[Column, str]) -> Matcher:
    """Returns the test of a file, which takes the bounds of its columns by their stored names."""
    match condition:
        case Literal(value):
            return lambda bounds: bool(value)
        case Ref():
            return matcher(Call("=", (condition, Literal(True, condition.type)), condition.type), names)
        case Call("and" | "or" as function, parts):
            tests, combine = [matcher(part, names) for part in parts], all if function == "and" else any
            return lambda bounds: combine(test(bounds) for test in tests)
        case Call("not", (Call(function, parts),)) if function in _NEGATED:
            if function in ("and", "or"):
                parts = tuple(Call("not", (part,), condition.type) for part in parts)
            return matcher(Call(_NEGATED[function], parts, condition.type), names)
        case Call("between", (value, low, high)):
            ends = (Call(">=", (value, low), condition.type), Call("<=", (value, high), condition.type))
            return matcher(Call("and", ends, condition.type), names)
        case Call(function, (Literal() as constant, Ref() | Call() as value)) if function in _MIRRORED:
            return matcher(Call(_MIRRORED[function], (value, constant), condition.type), names)
        case Call(function, (value, *rest)) if all(isinstance(each, Literal) for each in rest):
            constants = [each.value for each in rest if isinstance(each, Literal)]
            if (of := _bounds_of(value, names)) and (test := _test(function, constants)):
                return lambda bounds: test(of(bounds))
    return lambda bounds: True


def among(bounds: Bounds, keys: Sequence[Any]) -> bool:
    """Tells whether one of the sorted keys may be in the file."""
    first = 0 if bounds.low is None else bisect_left(keys, bounds.low)
    last = len(keys) if bounds.high is None else bisect_right(keys, bounds.high)
    return bounds.has_values and first < last


def _test(function: str, constants: list[Any]) -> Callable[[Bounds], bool] | None:
    match function, constants:
        case "isnull", []:
            return lambda bounds: bounds.has_nulls
        case "isnotnull", []:
            return lambda bounds: bounds.has_values
        case "=" | "in", _:
            keys = sorted(each for each in constants if each is not None)
            return lambda bounds: among(bounds, keys)
        case _, [None]:
            return None
        case "<>", [limit]:
            return lambda b: b.has_values and not b.low == b.high == limit
        case "<" | "<=", [limit]:
            return lambda b: b.has_values and (b.low is None or b.low < limit or (function == "<=" and b.low == limit))
        case ">" | ">=", [limit]:
            return lambda b: (
                b.has_values and (b.high is None or b.high > limit or (function == ">=" and b.high == limit))
            )
    return None


def _bounds_of(value: Expr, names: Mapping[Column, str]) -> Callable[[BoundsOf], Bounds] | None:
    """Follows a column through the functions that keep its order. Statistics leave out NaN, so floats have none."""
    match value:
        case Ref(column) if column in names and not (column.type.is_floating or column.type.is_nested):
            return lambda bounds: bounds(names[column])
        case Call(function, (inner,)) if (of := _bounds_of(inner, names)) and (
            step := _rising(function, inner.type, value.type)
        ):

            def stepped(bounds: BoundsOf) -> Bounds:
                own = of(bounds)
                low, high = (None if end is None else step(end) for end in (own.low, own.high))
                return Bounds(low, high, own.has_nulls, own.has_values)

            return stepped
    return None


def _rising(function: str, given: DataType, result: DataType) -> Callable[[Any], Any] | None:
    if function == "year" and given.is_temporal:
        return lambda moment: moment.year
    if function not in ("cast", "to_date"):
        return None
    if given.is_temporal and result.is_temporal:
        return lambda moment: _as_moment(moment, result.kind)
    is_exact = result.is_integral or result.kind is Kind.DECIMAL
    keeps_digits = given.is_integral or (given.kind is result.kind and result.scale >= given.scale)
    return _same if is_exact and keeps_digits else None


def _same(value: Any) -> Any:
    return value


def _as_moment(moment: date, kind: Kind) -> date:
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return moment.date() if kind is Kind.DATE else moment.replace(tzinfo=UTC if kind is Kind.TIMESTAMP else None)
