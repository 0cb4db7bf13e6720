"""This module defines the bitwise operators, on integers in two's complement."""

from functools import partial

from planner.diagnostics import Problem
from planner.expressions.coercion import cast, literal, unified
from planner.expressions.nodes import Call, Expr
from planner.functions.entry import Family
from planner.sql.forms import CallContext, require
from planner.types import BIGINT, INT

define = Family("Bits")


def _typed(name: str, a: Expr, b: Expr) -> Expr:
    args = unified(a, b)
    if not args[0].type.is_integral:
        raise Problem(f"{name} takes integers, not {a.type} and {b.type}", "Join conditions with AND and OR.")
    return Call(name, args, args[0].type)


def _typed_shift(name: str, value: Expr, bits: Expr) -> Expr:
    type = BIGINT if value.type == BIGINT else INT
    return Call(name, (cast(value, type), bits), type)


def _shift(context: CallContext) -> Expr:
    require(context.type == INT, "its shifts of 64 bits treat the sign in another way")
    wrapped = {
        "shiftleft": "pmod(x * factor + 2147483648, 4294967296) - 2147483648",
        "shiftright": "(x - pmod(x, factor)) div factor",
        "shiftrightunsigned": "if(factor = 1, x, pmod(x, 4294967296) div factor)",
    }
    factor = literal(1 << context.constant("bits") % 32, BIGINT)
    return cast(context.spark(wrapped[context.name], x=cast(context["value"], BIGINT), factor=factor), INT)


for _name, _word in {"&": "AND", "|": "OR", "^": "XOR"}.items():
    define(
        f"{_name}(a: any, b: any) -> varies", f"The bitwise {_word}.", example="n {} 6", typed=partial(_typed, _name)
    )
define("~(value: integral) -> same", "Every bit flipped.", example="~n")
for _name, _help in {
    "shiftleft": "The bits moved left. Also written <<.",
    "shiftright": "The bits moved right, keeping the sign. Also written >>.",
    "shiftrightunsigned": "The bits moved right, with zeros coming in. Also written >>>.",
}.items():
    define(
        f"{_name}(value: numeric, bits: int) -> varies",
        _help,
        example="{}(n, 2)",
        typed=partial(_typed_shift, _name),
        rewrite=_shift,
    )
