"""Arithmetic on wide decimals, which compute in 38 digits whatever their values are.

Spark's rules make room for the greatest values of such a type, and keep only six places of a product. These operators
keep the places instead, and raise if the whole digits of a result do not fit.
"""

from collections.abc import Callable

from planner.expressions.coercion import whole_digits
from planner.expressions.nodes import Call, Expr, Ref, walk
from planner.functions import decimals
from planner.functions.arithmetic import divide
from planner.functions.entry import Family, call
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.sql.native_types import OPEN_DECIMAL
from planner.types import MAX_PRECISION, Kind, decimal

define = Family("Carried types")

OPERATORS = ("+", "-", "*", "/")
_SPARK_PLACES = 6  # Spark keeps these of a product or a quotient of two decimals of 38 digits.


def is_wide(number: Expr) -> bool:
    """Tells whether a decimal is computed from a wide one."""
    is_decimal = number.type.kind is Kind.DECIMAL
    return is_decimal and any(isinstance(part, Call) and part.function == "carried:decimal" for part in walk(number))


def _typed(name: str) -> Callable[[Expr, Expr], Expr]:
    def typed(a: Expr, b: Expr) -> Expr:
        usual = call(name, a, b)
        if not (isinstance(usual, Call) and usual.function == name and usual.type.kind is Kind.DECIMAL):
            return usual
        scale = _scale(name, *usual.args)
        return (
            usual if scale <= usual.type.scale else Call(f"carried:{name}", usual.args, decimal(MAX_PRECISION, scale))
        )

    return typed


def _scale(name: str, a: Expr, b: Expr) -> int:
    """Returns 18 places or those of the exact result, as far as the whole digits of the first rows leave room."""
    _, exact = decimals.needed(name, a.type, b.type)
    seen = _whole_digits_seen(a), _whole_digits_seen(b)
    if name in "+-":
        return exact if exact <= OPEN_DECIMAL.scale and max(seen) + exact < MAX_PRECISION else 0
    growth = seen[1] if name == "*" else min(_digits(b)[1], _SPARK_PLACES)  # A small divisor adds whole digits.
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


def _on_spark(site: CallContext) -> Tree:
    """The operands get types for which Spark's own rules round in the same place, or nowhere."""
    (a, b), scale = site.args, site.type.scale
    if site.name in "+-":
        narrow = decimal(MAX_PRECISION - 1, scale)
        return site.sql(f":a {site.name} :b", a=site.typed(a, narrow), b=site.typed(b, narrow))
    if site.name == "*" and b.type.scale > a.type.scale:
        a, b = b, a

    def shifted(number: Tree, places: int, new_scale: int) -> Tree:
        """Moving the point in the number's text rounds nothing."""
        text = site.sql(f"CONCAT(CAST(:x AS STRING), 'E{places}')", x=number)
        return site.typed(text, decimal(MAX_PRECISION, new_scale))

    shift = scale - _SPARK_PLACES
    left = shifted(site.tree(a), shift, max(a.type.scale - shift, 0))
    right = site.typed(b, decimal(MAX_PRECISION, b.type.scale))
    return shifted(site.sql(f":a {site.name} :b", a=left, b=right), -shift, scale)


for _name in OPERATORS:
    define(
        f"carried:{_name}(a: operand, b: operand) -> varies",
        "The result, with more places than Spark's rules keep.",
        typed=_typed(_name),
        raises=True,
        sql=divide if _name == "/" else decimals.plain,
        spark=_on_spark,
    )
