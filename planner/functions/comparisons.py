"""This module defines the comparisons. A constant takes the column's type, so that the column's index serves."""

from functools import partial

from planner.diagnostics import Problem
from planner.expressions.coercion import as_flag, cast, common_type, is_widening, unified
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.behaviour import is_volatile
from planner.functions.date_arithmetic import as_microseconds
from planner.functions.entry import Family, call
from planner.types import BOOLEAN, Kind

define = Family("Comparisons")


def comparable(*args: Expr) -> tuple[Expr, ...]:
    """Returns the operands in one type, which is that of the columns if the constants fit it exactly."""
    args = tuple(map(as_flag, args)) if any(arg.type == BOOLEAN for arg in args) else args
    if common_type(*(arg.type for arg in args)).kind is Kind.MAP:
        raise Problem("maps cannot be compared")
    wide = unified(*args)
    own = {arg.type for arg, same in zip(args, wide, strict=True) if not isinstance(same, Literal)}
    if len(own) == 1 and (is_widening(type := own.pop(), wide[0].type) or type.is_temporal):
        narrow = [
            cast(same, type, True) if isinstance(same, Literal) else arg for arg, same in zip(args, wide, strict=True)
        ]
        if all(cast(arg, same.type) == same for arg, same in zip(narrow, wide, strict=True)):
            return tuple(narrow)
    return wide


def _comparison(name: str, *args: Expr) -> Expr:
    if all(lengths := [as_microseconds(arg) for arg in args]):
        args = tuple(filter(None, lengths))
    rows = [arg.args[1::2] for arg in args if isinstance(arg, Call) and arg.function == "named_struct"]
    if name in ("=", "in") and len(rows) == len(args) and len(set(map(len, rows))) == 1:
        # (a, b) IN ((1, 2), ...) goes by position, and within a row null equals null.
        same = (map(partial(call, "<=>"), rows[0], row) for row in rows[1:])
        return call("or", *(call("and", *fields) for fields in same))
    return Call(name, comparable(*args), BOOLEAN)


def _between(value: Expr, low: Expr, high: Expr) -> Expr:
    if is_volatile(value):  # Two comparisons would draw two values.
        return Call("spark:between", (value, low, high), BOOLEAN)
    return call("and", call(">=", value, low), call("<=", value, high))


define(
    "=(a: any, b: any) -> boolean",
    "Whether the two are equal. Text is compared exactly.",
    example="s = s",
    aliases="==",
    typed=partial(_comparison, "="),
)
define(
    "<>(a: any, b: any) -> boolean",
    "Whether the two differ.",
    example="s <> s",
    aliases="!=",
    typed=lambda a, b: call("not", call("=", a, b)),
)
for _name, _words in {"<": "less than", "<=": "at most", ">": "greater than", ">=": "at least"}.items():
    define(
        f"{_name}(a: any, b: any) -> boolean",
        f"Whether a is {_words} b. Text is ordered by code point.",
        example="s {} s",
        typed=partial(_comparison, _name),
    )
define(
    "<=>(a: any, b: any) -> boolean",
    "Whether the two are equal or both null. Also written IS NOT DISTINCT FROM.",
    example="s <=> s",
    aliases="equal_null",
    typed=partial(_comparison, "<=>"),
    nulls="never",
)
define(
    "in(value: any, *items: any) -> boolean",
    "Whether the value is one of the items; null if it is none and an item is null.",
    example="s IN ('a', 'b')",
    typed=partial(_comparison, "in"),
    nulls="own",
)
define(
    "between(value: any, low: any, high: any) -> boolean",
    "value BETWEEN low AND high, both ends included.",
    example="n BETWEEN 1 AND 9",
    typed=_between,
)
define(
    "isnull(value: any) -> boolean",
    "Whether the value is null. Also written IS NULL.",
    example="s IS NULL",
    nulls="never",
)
define(
    "isnotnull(value: any) -> boolean",
    "Whether the value is not null. Also written IS NOT NULL.",
    example="s IS NOT NULL",
    nulls="never",
)
define("isnan(value: double) -> boolean", "Whether the value is NaN; false for null.", nulls="never")
