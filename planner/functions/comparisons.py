"""Comparisons, written so that a column's index still serves."""

from collections.abc import Callable
from functools import partial

from planner.diagnostics import Problem
from planner.expressions.coercion import as_flag, cast, common_type, is_widening, unified
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.behaviour import is_nullable, is_volatile
from planner.functions.date_arithmetic import as_microseconds
from planner.functions.entry import Family, call
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.comparisons import as_stored, equality, operands
from planner.sql.expressions.templates import Tree
from planner.types import BOOLEAN, STRING, Kind

define = Family("Comparisons")


def comparable(*args: Expr) -> tuple[Expr, ...]:
    """In one type: that of the columns, where the constants fit it exactly."""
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


def _comparison(name: str) -> Callable[..., Expr]:
    def typed(*args: Expr) -> Expr:
        if all(lengths := [as_microseconds(arg) for arg in args]):
            args = tuple(filter(None, lengths))
        rows = [arg.args[1::2] for arg in args if isinstance(arg, Call) and arg.function == "named_struct"]
        if name in ("=", "in") and len(rows) == len(args) and len(set(map(len, rows))) == 1:
            # (a, b) IN ((1, 2), ...) goes by position, and within a row null equals null.
            same = (map(partial(call, "<=>"), rows[0], row) for row in rows[1:])
            return call("or", *(call("and", *fields) for fields in same))
        return Call(name, comparable(*args), BOOLEAN)

    return typed


def _equal(site: CallContext) -> Tree:
    if site.on == "oracle" and site.name == "=" and Literal("", STRING) in site.args:
        # Oracle stores no empty string, so this is false for any text, and null for none.
        other = site.args[site.args[0] == Literal("", STRING)]
        return site.sql("LENGTH(:other) = 0", other=other)
    return equality(site, operands(site))


def _order(site: CallContext) -> Tree:
    a, b = operands(site)
    if isinstance(site["a"], Literal):
        b = site.dialect.collation.in_order(b, site["b"])
    else:
        a = site.dialect.collation.in_order(a, site["a"])
    return site.sql(f":a {site.name} :b", a=a, b=b)


def _between(value: Expr, low: Expr, high: Expr) -> Expr:
    if is_volatile(value):  # two comparisons would draw two values
        return Call("spark:between", (value, low, high), BOOLEAN)
    return call("and", call(">=", value, low), call("<=", value, high))


def _same(site: CallContext) -> Tree | Expr:
    if not any(map(is_nullable, site.args)):
        return call("=", *site.args)  # which can be hashed in a join
    templates = {"mysql": ":a <=> :b", "sqlite": ":a IS :b", "oracle": "DECODE(:a, :b, 1, 0) = 1"}
    a, b = operands(site)
    return site.sql(templates.get(site.on, ":a IS NOT DISTINCT FROM :b"), a=a, b=b)


define(
    "=(a: any, b: any) -> boolean",
    "Whether the two are equal. Text is compared exactly.",
    example="s = s",
    aliases="==",
    typed=_comparison("="),
    sql=_equal,
    oracle=_equal,
    spark=":a = :b",
)
define(
    "<>(a: any, b: any) -> boolean",
    "Whether the two differ.",
    example="s <> s",
    aliases="!=",
    typed=lambda a, b: call("not", call("=", a, b)),
    spark=":a <> :b",
)
for _name, _words in {"<": "less than", "<=": "at most", ">": "greater than", ">=": "at least"}.items():
    define(
        f"{_name}(a: any, b: any) -> boolean",
        f"Whether a is {_words} b. Text is ordered by code point.",
        example="s {} s",
        typed=_comparison(_name),
        sql=_order,
        oracle=_order,
        spark=f":a {_name} :b",
    )
define(
    "<=>(a: any, b: any) -> boolean",
    "Whether the two are equal or both null. Also written IS NOT DISTINCT FROM.",
    example="s <=> s",
    aliases="equal_null",
    typed=_comparison("<=>"),
    nulls="never",
    sql=_same,
    oracle=_same,
    spark=":a <=> :b",
)
define(
    "in(value: any, *items: any) -> boolean",
    "Whether the value is one of the items; null if it is none and an item is null.",
    example="s IN ('a', 'b')",
    typed=_comparison("in"),
    nulls="own",
    sql=_equal,
    oracle=_equal,
    spark=":value IN (:items)",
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
    sql=lambda site: site.sql(":value IS NULL", value=as_stored(site, site["value"])),
    oracle=":value IS NULL",
    spark=":value IS NULL",
)
define(
    "isnotnull(value: any) -> boolean",
    "Whether the value is not null. Also written IS NOT NULL.",
    example="s IS NOT NULL",
    nulls="never",
    sql=lambda site: site.sql(":value IS NOT NULL", value=as_stored(site, site["value"])),
    oracle=":value IS NOT NULL",
    spark=":value IS NOT NULL",
)
define(
    "isnan(value: double) -> boolean",
    "Whether the value is NaN; false for null.",
    nulls="never",
    duckdb="coalesce(isnan(:value), FALSE)",
    postgres="coalesce(:value = 'NaN', FALSE)",
    sql="COALESCE(:value <> :value, FALSE)",
)
