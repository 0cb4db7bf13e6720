"""This module defines the functions of a row's place in its window, and the first and last value of a frame."""

from functools import partial

from planner.diagnostics import Problem
from planner.expressions.coercion import cast
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family
from planner.types import INT

define = Family("Windows", "window")
aggregate = Family("Aggregates", "aggregate")

_ROWS = (1, 2**31 - 2**20)

for _signature, _help in {
    "row_number() -> int": "The row's number in its window, from 1.",
    "rank() -> int": "The row's rank. Ties share one, and leave a gap.",
    "dense_rank() -> int": "The row's rank. Ties share one, and leave no gap.",
    "percent_rank() -> double": "The rank as a fraction, from 0 to 1.",
    "cume_dist() -> double": "The fraction of rows up to and including this one's ties.",
}.items():
    define(_signature, _help, nulls="never", within=_ROWS)


def _typed_with_number(name: str, at: int, least: int | None, *args: Expr) -> Expr:
    number = args[at]
    if not isinstance(number, Literal) or number.value is None or (least is not None and number.value < least):
        raise Problem(f"{name} needs a constant number{'' if least is None else ' above 0'}")
    type = args[0].type if at else INT
    return Call(name, (*args[: at + 1], *(cast(default, type) for default in args[at + 1 :])), type)


define(
    "ntile(buckets: int = 1) -> int",
    "The number of the row's bucket, when the window is cut into equal ones.",
    typed=partial(_typed_with_number, "ntile", 0, 1),
    nulls="never",
    within=_ROWS,
)
for _name, _word in {"lag": "before", "lead": "after"}.items():
    define(
        f"{_name}(value: any, offset: int = 1, default: any = null) -> same",
        f"The value that many rows {_word} this one, or the default where there is no such row.",
        typed=partial(_typed_with_number, _name, 1, None),
        nulls="own",
    )
define(
    "nth_value(value: any, n: int) -> same",
    "The value in the nth row of the frame.",
    typed=partial(_typed_with_number, "nth_value", 1, 1),
    nulls="own",
)
for _name, _aliases, _word in (
    ("first", "first_value", "The first"),
    ("last", "last_value", "The last"),
    ("any_value", "", "Any"),
):
    aggregate(
        f"{_name}(value: any, ignore_nulls: boolean = false) -> same",
        f"{_word} value of the frame or group. IGNORE NULLS skips nulls.",
        example="{}(n) OVER (ORDER BY day)",
        aliases=_aliases,
        nulls="own",
    )
