"""This module defines the arithmetic operators. As in Spark, an overflow and a division by zero raise."""

from functools import partial

from planner.diagnostics import Problem
from planner.expressions.coercion import INTERVALS, Unlisted, cast, is_exact, literal, unified, whole_digits
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions import decimals
from planner.functions.bounds import may_overflow, never_negative, never_zero
from planner.functions.date_arithmetic import shifted
from planner.functions.entry import Family, call
from planner.sql.forms import CallContext, require
from planner.types import BIGINT, DOUBLE, INT, STRING, VOID, Kind, decimal

define = Family("Arithmetic")


def _operator(name: str, a: Expr, b: Expr) -> Expr:
    if any(side.type.is_temporal or side.type.kind in INTERVALS for side in (a, b)):
        return shifted(name, a, b)
    a, b = _numbers(name, a, b)
    if name == "div":
        if a.type.is_floating:
            raise Problem("div takes integers or decimals", "Write floor(a / b), or cast to a decimal.")
        return Call(name, (a, b) if a.type.kind is Kind.DECIMAL else (cast(a, BIGINT), cast(b, BIGINT)), BIGINT)
    if a.type.kind is Kind.DECIMAL:
        return Call(name, (a, b), decimals.result_type(name, a.type, b.type))
    return Call(name, (cast(a, DOUBLE), cast(b, DOUBLE)), DOUBLE) if name == "/" else Call(name, (a, b), a.type)


def _numbers(name: str, a: Expr, b: Expr) -> tuple[Expr, ...]:
    given = {a.type, b.type}
    if not all(type.is_numeric or type in (STRING, VOID) for type in given) or given in ({STRING}, {STRING, VOID}):
        fix = "Join text with || or concat." if name == "+" and STRING in given else "Cast them to numbers."
        raise Problem(f"{name} does not take {a.type} and {b.type}", fix)
    if all(map(is_exact, given)) and not all(type.is_integral for type in given):
        return decimals.operand(a), decimals.operand(b)
    return (cast(a, DOUBLE), cast(b, DOUBLE)) if given == {VOID} else unified(a, b)


def _overflows(node: Call) -> bool:
    if node.type.kind is Kind.DECIMAL:
        return len(node.args) == 2 and decimals.may_overflow(node)
    return node.type.is_integral and may_overflow(node)


def _division_raises(node: Call) -> bool:
    divisor = node.args[1]
    if node.function == "div" and not (node.args[0].type.is_integral and isinstance(divisor, Literal)):
        return True
    overflows = divisor == Literal(-1, BIGINT) or (node.function == "/" and _overflows(node))
    return overflows or not never_zero(divisor)


def _typed_pmod(a: Expr, b: Expr) -> Expr:
    remainder = _operator("%", a, b)
    assert isinstance(remainder, Call)
    a, b = remainder.args
    if whole_digits(a.type) < whole_digits(b.type):  # The result can be nearly b, and Spark's type has no room for it.
        raise Unlisted("pmod of a decimal by a longer one")
    return Call("pmod", (a, b), remainder.type)


def _positive_remainder(context: CallContext) -> Expr:
    remainder = Call("%", context.args, context.type)
    total = context.spark("cast(r AS bigint) + b" if context.type.is_integral else "r + b", r=remainder)
    if context.type == INT and not never_negative(context["b"]):  # Spark's sum wraps around.
        total = context.spark("if(total < -2147483648, total + 4294967296, total)", total=total)
    return cast(context.spark("if(r < 0, total % b, r)", r=remainder, total=total), context.type)


for _name, _help in {"+": "The sum.", "-": "The difference.", "*": "The product."}.items():
    define(
        f"{_name}(a: operand, b: operand) -> varies",
        _help + (" Moves a date or a timestamp by days or by an interval." if _name != "*" else ""),
        example="n {} 2",
        typed=partial(_operator, _name),
        raises=_overflows,
    )
define(
    "/(a: operand, b: operand) -> varies",
    "The quotient: a decimal for decimals, otherwise a double.",
    example="amount / n",
    typed=partial(_operator, "/"),
    raises=_division_raises,
)
define(
    "%(a: operand, b: operand) -> varies",
    "The remainder, with the sign of a.",
    example="n % 2",
    aliases="mod",
    typed=partial(_operator, "%"),
    raises=_division_raises,
)
define(
    "pmod(a: operand, b: operand) -> varies",
    "The remainder, not negative for a positive b.",
    typed=_typed_pmod,
    raises=_division_raises,
    rewrite=_positive_remainder,
)
define(
    "div(a: operand, b: operand) -> bigint",
    "The whole part of the quotient.",
    example="n div 2",
    typed=partial(_operator, "div"),
    raises=_division_raises,
)


define(
    "negative(value: numeric) -> same",
    "The value with the other sign. Also written -value.",
    example="-n",
    raises=_overflows,
)
define("positive(value: numeric) -> same", "The value itself.", typed=lambda value: value)
define("abs(value: numeric) -> same", "The value without its sign.", raises=_overflows)


def _typed_try(name: str, operator: str, a: Expr, b: Expr) -> Expr:
    strict = call(operator, a, b) if a.type.is_numeric and b.type.is_numeric else None
    if not isinstance(strict, Call):
        raise Unlisted(f"{name} of {a.type} and {b.type}")
    return Call(name, strict.args, strict.type)


def _try_rewrite(operator: str, context: CallContext) -> Expr:
    a, b = context.args
    if context.type.is_integral and operator in "+-*":
        wide = decimal(19) if context.type == BIGINT else BIGINT
        if wide != BIGINT and operator == "*":  # Any such product fits 38 digits, but not Spark's type for it.
            return cast(Call("*", (cast(a, wide), cast(b, wide)), decimal(38)), context.type, lenient=True)
        return cast(call(operator, cast(a, wide), cast(b, wide)), context.type, lenient=True)
    strict = Call(operator, (a, call("nullif", b, literal(0)) if operator in "/%" else b), context.type)
    require(not _overflows(strict) or operator == "%", "it would raise where a decimal overflows")
    return strict


for _name, _symbol in {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "mod": "%"}.items():
    define(
        f"try_{_name}(a: operand, b: operand) -> varies",
        f"a {_symbol} b, or null where that would raise.",
        typed=partial(_typed_try, f"try_{_name}", _symbol),
        nulls="also otherwise",
        rewrite=partial(_try_rewrite, _symbol),
    )
