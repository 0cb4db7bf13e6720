"""Candidates for arithmetic and mathematics. The system's own operator comes first, then one with Spark's checks."""

from functools import partial

from planner.expressions.coercion import cast, whole_digits
from planner.expressions.nodes import Call, Expr
from planner.functions import decimals
from planner.functions.bounds import may_overflow, never_zero
from planner.probing.candidates.templates import Candidates, Translated, for_each, template_of, typed
from planner.sql.forms import CallContext, Form, Rendering, Tree, require
from planner.sql.standard import STANDARD
from planner.sql.standard.arithmetic import TOO_MANY_DIGITS
from planner.sql.standard.mathematics import WITH_NAN, rounded
from planner.types import BIGINT, INT, MAX_PRECISION, DataType, Kind, decimal

_OPERATORS = {"+": ":a + :b", "-": ":a - :b", "*": ":a * :b", "negative": "-:value", "abs": "ABS(:value)"}
_MOST_QUOTIENT_PLACES = 24  # The probes divide to this many places.


def _own(call: CallContext) -> Rendering:
    """This form relies on the system to raise on an overflow, which it cannot do for a type that it lacks."""
    if call.type.is_integral and call.type not in (INT, BIGINT):
        return _widened(call)
    return call.typed(call.sql(_OPERATORS[call.name]))


def _widened(call: CallContext) -> Rendering:
    """Computes in a type that has room for any result, and then checks that the result fits."""
    require(not call.type.is_floating, "this form is for exact numbers")
    template = _OPERATORS[call.name]
    if call.type.kind is Kind.DECIMAL:
        return call.typed(call.sql(template, **_operands(call, [_roomy(arg.type) for arg in call.args])))
    if not may_overflow(call.node):
        return call.typed(call.sql(template, **_operands(call, [BIGINT] * len(call.args))))
    wide = decimal(MAX_PRECISION) if call.type == BIGINT else BIGINT
    return cast(call.expr(call.sql(template, **_operands(call, [wide] * len(call.args))), wide), call.type)


def _roomy(type: DataType) -> DataType:
    return decimal(MAX_PRECISION, type.scale)


def _operands(call: CallContext, types: list[DataType]) -> dict[str, Expr]:
    names = ("a", "b") if len(types) == 2 else ("value",)
    return {name: cast(arg, type) for name, arg, type in zip(names, call.args, types, strict=True)}


def _unless_zero(call: CallContext, tree: Tree | Expr, checks: bool) -> Rendering:
    if not checks or never_zero(call["b"]):
        return tree
    return call.sql("CASE WHEN :b = 0 AND :a IS NOT NULL THEN FAIL('division by zero') ELSE :x END", x=tree)


def _divisor(call: CallContext, type: DataType, checks: bool) -> Tree:
    """A system may divide the rows that the check of the divisor has already stopped, or whose dividend is null."""
    divisor = call.tree(cast(call["b"], type))
    return call.sql("NULLIF(:b, 0)", b=divisor) if checks and not never_zero(call["b"]) else divisor


def _quotient(call: CallContext, checks: bool, spare_places: int = 0) -> Rendering:
    """A system that cuts a decimal quotient short needs one spare place, from which the result is rounded."""
    a, b = call.args
    if call.type.is_floating:
        return _unless_zero(call, call.typed(call.sql(":a / :b", b=_divisor(call, b.type, checks))), checks)
    places = call.type.scale + spare_places
    fits = whole_digits(a.type) + b.type.scale + places <= MAX_PRECISION
    require(fits and a.type.scale <= places <= _MOST_QUOTIENT_PLACES, TOO_MANY_DIGITS, "a cast to double")
    is_average = call.type != decimals.result_type("/", a.type, b.type)
    require(is_average or not decimals.may_overflow(Call("/", call.args, call.type)), TOO_MANY_DIGITS)
    tree = call.sql(":a / :b", a=cast(a, decimal(MAX_PRECISION, places)), b=_divisor(call, b.type, checks))
    tree = call.sql(f"ROUND(:x, {call.type.scale})", x=tree) if spare_places else tree
    return _unless_zero(call, call.typed(tree), checks)


def _remainder(call: CallContext, checks: bool, template: str) -> Rendering:
    type = call.type
    if type.kind is Kind.DECIMAL:
        require(max(whole_digits(arg.type) for arg in call.args) + type.scale <= MAX_PRECISION, TOO_MANY_DIGITS)
        type = _roomy(type)
    elif checks and type.is_integral:  # The least integer, divided by -1, overflows in its own type.
        is_safe = isinstance(call.known("b"), int) and call.known("b") != -1
        type = type if is_safe else decimal(MAX_PRECISION) if type == BIGINT else BIGINT
    tree = call.sql(template, a=cast(call["a"], type), b=_divisor(call, type, checks))
    return _unless_zero(call, call.typed(tree), checks)


def _whole_quotient(call: CallContext, template: Form) -> Tree:
    require(call["a"].type.is_integral, "it has no whole quotient of decimals", "floor(a / b)")
    return call.typed(call.sql(template_of(template, call)))


def _whole_quotient_by_remainder(call: CallContext) -> Rendering:
    """Without its remainder, a number divides exactly, however the system rounds."""
    require(call["a"].type.is_integral, "it has no whole quotient of decimals", "floor(a / b)")
    wide = decimal(MAX_PRECISION)
    multiple = call.sql(":a - :r", a=cast(call["a"], wide), r=cast(Call("%", call.args, BIGINT), wide))
    quotient = call.sql(":multiple / :b", multiple=multiple, b=_divisor(call, wide, True))
    is_safe = isinstance(call.known("b"), int) and call.known("b") != -1
    return call.typed(quotient) if is_safe else cast(call.expr(quotient, wide), BIGINT)


def _with_nan(call: CallContext, template: str) -> Tree:
    return call.sql(template, nan=call.spark("double('NaN')"))


_REMAINDERS = (":a % :b", "MOD(:a, :b)")
_BITS = {"&": "AND", "|": "OR", "^": "XOR"}

CANDIDATES: Candidates = {
    **for_each("+ - * negative abs", _own, _widened),
    "/": [partial(_quotient, checks=checks, spare_places=spare) for spare in (0, 1) for checks in (False, True)],
    "%": [partial(_remainder, checks=checks, template=each) for each in _REMAINDERS for checks in (False, True)],
    "div": [
        *(partial(_whole_quotient, template=each) for each in (":a / :b", Translated(":a DIV :b"))),
        _whole_quotient_by_remainder,
    ],
    **{
        name: [typed(Translated(f":a {name} :b")), typed(f"BIT{word}(:a, :b)"), typed(f"bit{word.title()}(:a, :b)")]
        for name, word in _BITS.items()
    },
    "~": [typed(Translated("~:value")), typed("-1 - :value")],
    **for_each("round bround", typed(rounded)),
    **for_each("floor ceil", WITH_NAN["floor"]),
    "sqrt": ["SQRT(:value)", partial(_with_nan, template="CASE WHEN :value < 0 THEN :nan ELSE SQRT(:value) END")],
    "power": ["POWER(:base, :exponent)", STANDARD["power"]],
    "sign": ["SIGN(:value)", "CASE WHEN :value > 0 THEN 1 WHEN :value < 0 THEN -1 ELSE :value END"],
    **{
        name: [f"CASE WHEN :value <= 0 THEN NULL ELSE {spelling}(:value) END" for spelling in spellings]
        for name, spellings in {"ln": ("LN", "LOG"), "log10": ("LOG10",), "log2": ("LOG2",)}.items()
    },
    **for_each("cbrt exp sin cos tan atan tanh asin acos", "{name}(:value)"),
}
