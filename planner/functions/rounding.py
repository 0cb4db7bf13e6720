"""This module defines the functions that round a number."""

from functools import partial

from planner.diagnostics import Problem
from planner.expressions.coercion import cast, whole_digits
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family, call
from planner.types import BIGINT, DOUBLE, MAX_PRECISION, Kind, decimal

define = Family("Rounding")


def _typed_round(name: str, value: Expr, places: Expr) -> Expr:
    if not isinstance(places, Literal) or places.value is None:
        raise Problem(f"the places of {name} must be a constant")
    type = value.type
    if type.kind is Kind.DECIMAL:
        scale = max(0, min(type.scale, places.value))
        type = decimal(min(MAX_PRECISION, max(whole_digits(type), -places.value) + 1 + scale), scale)
    return Call(name, (value, places), type)


def _typed_whole(name: str, value: Expr) -> Expr:
    if value.type.kind is Kind.DECIMAL:
        return Call(name, (value,), decimal(whole_digits(value.type) + 1)) if value.type.scale else value
    return cast(value, BIGINT) if value.type.is_integral else Call(name, (cast(value, DOUBLE),), BIGINT)


for _name, _words in {"round": "away from zero", "bround": "to the even digit"}.items():
    define(
        f"{_name}(value: numeric, places: int = 0) -> varies",
        f"Rounded to that many places, a half {_words}.",
        example="{}(amount, 1)",
        typed=partial(_typed_round, _name),
        raises=lambda node: not node.type.is_floating and getattr(node.args[1], "value", 0) < 0,
    )
for _name, _aliases, _words in (("floor", "", "down"), ("ceil", "ceiling", "up")):
    define(
        f"{_name}(value: numeric) -> varies",
        f"Rounded {_words} to a whole number.",
        aliases=_aliases,
        typed=partial(_typed_whole, _name),
        raises=lambda node: node.type == BIGINT,
        overloaded=True,
    )
define(
    "rint(value: double) -> double",
    "Rounded to a whole number, a half to the even one.",
    rewrite=lambda context: call("bround", context["value"]),
)
