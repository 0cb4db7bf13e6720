"""Comparisons, written so that a column's index still serves."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from sqlglot import exp

from planner.columns.column import NativeType
from planner.diagnostics import Problem
from planner.expressions.coercion import as_flag, cast, common_type, is_exact, is_widening, unified
from planner.expressions.nodes import Call, Expr, Literal, Ref
from planner.functions.behaviour import can_raise, is_nullable, is_volatile
from planner.functions.date_arithmetic import as_microseconds
from planner.functions.entry import Family, call, require
from planner.sql.expressions import collation
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.stored import stored_number
from planner.sql.expressions.templates import Tree
from planner.sql.expressions.values import constant
from planner.types import BOOLEAN, DATE, STRING, Kind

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


def loosely(site: CallContext, expr: Expr) -> Tree:
    """Without the casts that change no value, and that the engine does better without."""
    if isinstance(expr, Literal):
        return constant(expr, site.dialect, loose=True)
    if isinstance(expr, Call) and expr.function == "cast":
        source = expr.args[0].type
        is_later = source.is_temporal and expr.type.is_temporal and expr.type != DATE
        if (is_exact(source) and is_widening(source, expr.type)) or (is_later and site.on in ("postgres", "mysql")):
            return loosely(site, expr.args[0])
    return site.renderer.tree(expr)


def _compared(site: CallContext, expr: Expr) -> Tree:
    tree = loosely(site, expr)
    if site.on == "duckdb" and expr.type.is_integral and can_raise(expr) and isinstance(tree, exp.Binary | exp.Cast):
        return site.sql("GREATEST(:it)", it=tree)  # or it would solve `a + 1 > 5` for a, and miss the overflow
    return tree


def _operands(site: CallContext) -> list[Tree]:
    require(not site.args[0].type.is_nested, "it compares the nulls inside arrays and structs in another way")
    beyond = any(isinstance(arg, Literal) and not fits_timestamp(arg.value) for arg in site.args)
    operands = [stored_number(site.renderer, arg) or _compared(site, arg) for arg in site.args]
    return [
        site.typed(tree, arg.type) if beyond and is_mysql_timestamp(arg, site) else tree
        for arg, tree in zip(site.args, operands, strict=True)
    ]


def is_mysql_timestamp(expr: Expr, site: CallContext) -> bool:
    """Such a column raises when it is compared with a time that it could not hold."""
    native = collation.stored_as(expr, site.dialect)
    return native is not None and (site.on, native.name) == ("mysql", "timestamp")


def fits_timestamp(value: object) -> bool:
    return not isinstance(value, datetime) or datetime(1970, 1, 1, 0, 0, 1) <= value.replace(tzinfo=None) < datetime(
        2038, 1, 19
    )


def _equality(site: CallContext, operands: list[Tree]) -> Tree:
    if site.name == "in":
        size = 1000 if site.on == "oracle" else len(operands)
        lists = [operands[at : at + size] for at in range(1, len(operands), size)]
        return site.chain("OR", [site.sql(":a IN (:items)", a=operands[0], items=items) for items in lists])
    return site.sql(":a = :b", a=operands[0], b=operands[1])


def _equal(site: CallContext) -> Tree:
    if site.on == "oracle" and site.name == "=" and Literal("", STRING) in site.args:
        # Oracle stores no empty string, so this is false for any text, and null for none.
        other = site.args[site.args[0] == Literal("", STRING)]
        return site.sql("LENGTH(:other) = 0", other=other)
    return _equality(site, _operands(site))


def indexed(site: CallContext) -> Tree | None:
    """An equality of text in the column's own collation, which its index serves, and then the exact one if need be."""
    if site.name not in ("=", "in") or site.args[0].type != STRING:
        return None
    subjects = site.args[: 2 if site.name == "=" else 1]
    for at, subject in enumerate(subjects):
        native = collation.stored_as(subject, site.dialect)
        if not (isinstance(subject, Ref) and native):
            continue
        others = (*site.args[:at], *site.args[at + 1 :])
        if site.on == "postgres" and (bare := _uncast(site, native)):
            return _equality(site, bare)
        if not collation.is_recollated(subject, site.dialect):
            continue
        if all(collation.meets_natively(native, other, site.dialect) for other in others):
            operands = [_as_stored(site, arg) for arg in site.args]
        elif adopted := [*filter(None, (collation.adopted(site.tree(o), native, site.dialect) for o in others))]:
            operands = [_as_stored(site, subject), *adopted]
        else:
            continue
        exact = all(stored.exact_text for arg in site.args if (stored := collation.stored_as(arg, site.dialect)))
        own = _equality(site, operands)
        return own if exact else site.sql(":own AND :exact", own=own, exact=site.node)
    return None


def _as_stored(site: CallContext, expr: Expr) -> Tree:
    return site.renderer.column_sql(expr.column).copy() if isinstance(expr, Ref) else site.tree(expr)


def _uncast(site: CallContext, native: NativeType) -> list[Tree] | None:
    """The operands in the column's own type, where each of them is of it."""
    operands = []
    for arg in site.args:
        theirs = collation.stored_as(arg, site.dialect)
        if theirs and (theirs.name, theirs.collation) == (native.name, native.collation):
            operands.append(collation.uncast(_as_stored(site, arg), theirs))
        else:
            fits = isinstance(arg, Literal) and arg.value is not None and collation.can_hold(native, arg.value)
            operands.append(site.tree(arg) if fits else None)
    return [*filter(None, operands)] if all(operands) else None


def _order(site: CallContext) -> Tree:
    a, b = _operands(site)
    if isinstance(site["a"], Literal):
        b = collation.in_order(b, site["b"], site.dialect)
    else:
        a = collation.in_order(a, site["a"], site.dialect)
    return site.sql(f":a {site.name} :b", a=a, b=b)


def _between(value: Expr, low: Expr, high: Expr) -> Expr:
    if is_volatile(value):  # two comparisons would draw two values
        return Call("spark:between", (value, low, high), BOOLEAN)
    return call("and", call(">=", value, low), call("<=", value, high))


def _same(site: CallContext) -> Tree | Expr:
    if not any(map(is_nullable, site.args)):
        return call("=", *site.args)  # which can be hashed in a join
    templates = {"mysql": ":a <=> :b", "sqlite": ":a IS :b", "oracle": "DECODE(:a, :b, 1, 0) = 1"}
    a, b = _operands(site)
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
    sql=lambda site: site.sql(":value IS NULL", value=_as_stored(site, site["value"])),
    oracle=":value IS NULL",
    spark=":value IS NULL",
)
define(
    "isnotnull(value: any) -> boolean",
    "Whether the value is not null. Also written IS NOT NULL.",
    example="s IS NOT NULL",
    nulls="never",
    sql=lambda site: site.sql(":value IS NOT NULL", value=_as_stored(site, site["value"])),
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
