"""Bitwise operators, on integers in two's complement."""

from collections.abc import Callable

from planner.diagnostics import Problem
from planner.expressions.coercion import cast, literal, unified
from planner.expressions.nodes import Call, Expr
from planner.functions.entry import Family, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, INT

define = Family("Bits")


def _typed(name: str) -> Callable[[Expr, Expr], Expr]:
    def typed(a: Expr, b: Expr) -> Expr:
        args = unified(a, b)
        if not args[0].type.is_integral:
            raise Problem(f"{name} takes integers, not {a.type} and {b.type}", "Join conditions with AND and OR.")
        return Call(name, args, args[0].type)

    return typed


def _on_mysql(site: CallContext) -> Tree:
    """Its bit operators are unsigned, so the sign bit is taken apart from the other 63."""
    bits = f"(:a {site.name} :b)"
    return site.sql(
        f"CAST({bits} & 9223372036854775807 AS SIGNED) + CAST({bits} >> 63 AS SIGNED) * (-9223372036854775807 - 1)"
    )


def _typed_shift(name: str) -> Callable[[Expr, Expr], Expr]:
    def typed(value: Expr, bits: Expr) -> Expr:
        type = BIGINT if value.type == BIGINT else INT
        return Call(name, (cast(value, type), bits), type)

    return typed


def _shift(site: CallContext) -> Tree | Expr:
    name, width = site.name, 64 if site.type == BIGINT else 32
    if name == "shiftright" and site.on != "mysql":
        return site.sql(f":value >> (:bits & {width - 1})")
    if name == "shiftleft" and (site.on == "postgres" or (site.on == "sqlite" and width == 64)):
        return site.sql(f":value << (:bits & {width - 1})")
    require(width == 32, "its shifts of 64 bits treat the sign in another way")
    wrapped = {
        "shiftleft": "pmod(x * factor + 2147483648, 4294967296) - 2147483648",
        "shiftright": "(x - pmod(x, factor)) div factor",
        "shiftrightunsigned": "if(factor = 1, x, pmod(x, 4294967296) div factor)",
    }
    factor = literal(1 << site.constant("bits") % 32, BIGINT)
    return cast(site.spark(wrapped[name], x=cast(site["value"], BIGINT), factor=factor), INT)


for _name, _word in {"&": "AND", "|": "OR"}.items():
    define(
        f"{_name}(a: any, b: any) -> varies",
        f"The bitwise {_word}.",
        example="n {} 6",
        typed=_typed(_name),
        sql=f":a {_name} :b",
        mysql=_on_mysql,
        spark=f":a {_name} :b",
    )
define(
    "^(a: any, b: any) -> varies",
    "The bitwise XOR.",
    example="n ^ 6",
    typed=_typed("^"),
    duckdb="xor(:a, :b)",
    postgres=":a # :b",
    mysql=_on_mysql,
    sqlite="(:a | :b) & ~(:a & :b)",
    spark=":a ^ :b",
)
define(
    "~(value: integral) -> same",
    "Every bit flipped.",
    example="~n",
    sql="~:value",
    mysql="-1 - :value",
    spark="~:value",
)
for _name, _help in {
    "shiftleft": "The bits moved left. Also written <<.",
    "shiftright": "The bits moved right, keeping the sign. Also written >>.",
    "shiftrightunsigned": "The bits moved right, with zeros coming in. Also written >>>.",
}.items():
    define(
        f"{_name}(value: numeric, bits: int) -> varies",
        _help,
        example="{}(n, 2)",
        typed=_typed_shift(_name),
        sql=_shift,
    )
