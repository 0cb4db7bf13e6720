"""This module defines arithmetic on wide decimals, which compute in 38 digits whatever their values are.

Spark's rules make room for the greatest values of such a type, and keep only six places of a product. These operators
keep the places instead, and raise if the whole digits of a result do not fit.
"""

from functools import partial

from planner.expressions.coercion import whole_digits
from planner.expressions.nodes import Call, Expr, Ref, walk
from planner.functions import decimals
from planner.functions.entry import Family, call
from planner.sql.native_types import OPEN_DECIMAL
from planner.types import MAX_PRECISION, Kind, decimal

define = Family("Carried types")

OPERATORS = ("+", "-", "*", "/")
SPARK_PLACES = 6  # Spark keeps these of a product or a quotient of two decimals of 38 digits.


def is_wide(number: Expr) -> bool:
    """Tells whether a decimal is computed from a wide one."""
    is_decimal = number.type.kind is Kind.DECIMAL
    return is_decimal and any(isinstance(part, Call) and part.function == "carried:decimal" for part in walk(number))


def _typed(name: str, a: Expr, b: Expr) -> Expr:
    usual = call(name, a, b)
    if not (isinstance(usual, Call) and usual.function == name and usual.type.kind is Kind.DECIMAL):
        return usual
    scale = _scale(name, *usual.args)
    return usual if scale <= usual.type.scale else Call(f"carried:{name}", usual.args, decimal(MAX_PRECISION, scale))


def _scale(name: str, a: Expr, b: Expr) -> int:
    """Returns 18 places or those of the exact result, as far as the whole digits of the first rows leave room."""
    _, exact = decimals.exact_digits(name, a.type, b.type)
    seen = _whole_digits_seen(a), _whole_digits_seen(b)
    if name in "+-":
        return exact if exact <= OPEN_DECIMAL.scale and max(seen) + exact < MAX_PRECISION else 0
    growth = seen[1] if name == "*" else min(_digits(b)[1], SPARK_PLACES)  # A small divisor adds whole digits.
    scale = min(exact, OPEN_DECIMAL.scale, MAX_PRECISION - seen[0] - growth)
    whole, places = map(sum, zip(_digits(a), _digits(b), strict=True))
    return max(scale, min(places, exact)) if name == "*" and whole + places <= MAX_PRECISION else scale


def _digits(number: Expr) -> tuple[int, int]:
    """Returns the digits before and after the point: those of a wide column's first rows, or else those of the type."""
    column = number.args[0] if isinstance(number, Call) and number.function == "carried:decimal" else None
    return (column and _sampled(column)) or (whole_digits(number.type), number.type.scale)


def _whole_digits_seen(number: Expr) -> int:
    return max((digits[0] for digits in map(_sampled, walk(number)) if digits), default=0)


def _sampled(value: Expr) -> tuple[int, int] | None:
    return value.column.native.sampled_digits if isinstance(value, Ref) and value.column.native else None


for _name in OPERATORS:
    define(
        f"carried:{_name}(a: operand, b: operand) -> varies",
        "The result, with more places than Spark's rules keep.",
        typed=partial(_typed, _name),
        raises=True,
    )
