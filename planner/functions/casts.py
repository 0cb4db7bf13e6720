"""CAST and TRY_CAST. Engines round where Spark cuts, and clamp where it raises, so few of their own casts will do."""

from collections.abc import Callable

from sqlglot import exp

from planner.expressions.coercion import cast, is_exact, is_widening, whole_digits
from planner.expressions.nodes import Call, Expr, Ref
from planner.functions.arithmetic import refuse_folding, within_type
from planner.functions.bounds import may_overflow
from planner.functions.entry import Family, require
from planner.functions.from_text import from_text
from planner.functions.to_text import to_text
from planner.sql.dialect import Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.failures import column_in_reason
from planner.sql.expressions.stored import stored_as
from planner.sql.expressions.templates import Tree
from planner.types import (
    BOOLEAN,
    DATE,
    DOUBLE,
    FLOAT,
    STRING,
    TIMESTAMP,
    VOID,
    DataType,
    Kind,
    decimal,
    integer_range,
    parse_type,
)

define = Family("Casts")


def _can_fail(source: DataType, target: DataType) -> bool:
    if source == VOID or target == STRING or (source.is_temporal and target.is_temporal):
        return False
    if source.is_nested:
        return any(a != b and _can_fail(a, b) for a, b in zip(source.children, target.children, strict=True))
    if source.is_numeric and (target.is_floating or target == BOOLEAN):
        return False
    if source.kind is Kind.DECIMAL and is_exact(target):  # rounding can carry into one more digit
        carry = source.scale > target.scale and target.kind is Kind.DECIMAL
        return not is_widening(decimal(max(1, whole_digits(source) + carry)), target)
    return not is_widening(decimal(1) if source == BOOLEAN else source, target) and target.kind is not Kind.BINARY


def _raises(node: Call) -> bool:
    source = node.args[0].type
    return may_overflow(node) if source.is_integral and node.type.is_integral else _can_fail(source, node.type)


def _convert(site: CallContext) -> Tree | Expr:
    source, target = site["value"].type, site.type
    if source in (VOID, target):
        return site.typed(site["value"])
    if source == STRING:
        return from_text(site)
    if target == STRING:
        return to_text(site)
    if source.is_temporal and target.is_temporal:
        return _between_times(site)
    if source.is_numeric and target.is_numeric:
        return _between_numbers(site)
    if target == BOOLEAN and source.is_numeric:
        return site.sql(":value <> 0")
    if source == BOOLEAN and target.is_numeric:
        return cast(site.spark("CASE WHEN value THEN 1 WHEN NOT value THEN 0 END"), target, _is_lenient(site))
    if source == TIMESTAMP and (target.is_integral or target == DOUBLE):
        seconds = site.spark("unix_seconds(value)" if target.is_integral else "unix_micros(value) / 1e6")
        return cast(seconds, target, _is_lenient(site))
    if target == TIMESTAMP and source.is_integral and not _is_lenient(site):
        return site.spark("timestamp_seconds(value)")
    if source.is_nested and site.on == "duckdb" and _only_widens(source, target):
        return site.typed(site["value"])
    raise Refusal(f"its cast from {source} to {target} is not Spark's")


def _is_lenient(site: CallContext) -> bool:
    return site.name == "try_cast"


def _only_widens(source: DataType, target: DataType) -> bool:
    if source.is_nested:
        return source.names == target.names and all(map(_only_widens, source.children, target.children))
    return source in (VOID, target) or is_widening(source, target) or (source.is_integral and target == DOUBLE)


def _between_times(site: CallContext) -> Tree:
    """The session's zone is UTC, so an instant and its clock reading are the same digits."""
    value = site["value"]
    while (
        isinstance(value, Call) and value.function == "cast" and value.type != DATE and value.args[0].type.is_temporal
    ):
        value = value.args[0]
    if value.type == site.type or (DATE not in (value.type, site.type) and site.on in ("mysql", "sqlite")):
        return site.tree(value)
    if site.on == "sqlite":
        return site.sql("substr(:value, 1, 10)" if site.type == DATE else ":value || ' 00:00:00.000000'", value=value)
    tree = site.tree(value)
    if (
        site.mariadb and isinstance(value, Ref) and stored_as(value, site.dialect)
    ):  # It would give null, and no warning.
        failure = f"FAIL('{column_in_reason(value.column.name)} holds a zero date')"
        template = f"IF(IF(CAST(:x AS CHAR) LIKE '%-00%', {failure}, 0), NULL, :converted)"
        return site.sql(template, x=tree, converted=site.typed(tree.copy()))
    if site.on == "oracle":
        return site.sql("TRUNC(:value)", value=tree) if site.type == DATE else site.typed(tree)
    if (
        value.type == TIMESTAMP
        and isinstance(tree, exp.Cast)
        and isinstance(value, Call)
        and "cast" not in value.function
    ):
        tree = tree.this.copy()  # the clock reading that a form computed: a trip through the time zone is slow
    return site.typed(tree)


def _between_numbers(site: CallContext) -> Tree:
    value, target = site["value"], site.type
    refuse_folding(site)
    if target.is_floating:
        return _to_floating(site)
    if site.on == "oracle":
        require(not value.type.is_floating, "it rounds a double otherwise than Spark")
    if target.is_integral:
        return _to_integer(site)
    if value.type.is_floating:
        return _floating_to_decimal(site)
    return to_decimal(site, site.tree(value), value.type)


def _to_floating(site: CallContext) -> Tree:
    source = site["value"].type
    if site.type == FLOAT:
        require(site.on in ("duckdb", "postgres"), "it has no type that behaves as Spark's float", "a cast to double")
    if source == DOUBLE:  # both raise beyond a float's range
        limits = "WHEN abs(:value) > 3.4028235677973362e38 THEN :huge WHEN abs(:value) <= 7.006492321624085e-46 THEN 0"
        huge = site.sql(":value * CAST('Infinity' AS DOUBLE PRECISION)")
        return site.typed(site.sql(f"CASE {limits} ELSE :value END", huge=huge))
    digits = 15 if site.type == DOUBLE else 7
    if site.on == "duckdb" and source.scale and source.precision > digits:  # its direct cast of so many is a digit off
        exact = site.typed(site.sql("CAST(:value AS TEXT)"))
        if source.scale >= digits:
            return exact
        short = site.typed(site.typed(site["value"], decimal(digits, source.scale)))
        template = f"CASE WHEN abs(:value) < {10 ** (digits - source.scale)} THEN :short ELSE :exact END"
        return site.sql(template, short=short, exact=exact)
    return site.typed(site["value"])


def _fitted(site: CallContext, value: Tree, fits: str, result: Tree) -> Tree:
    if _is_lenient(site):
        return site.sql(f"CASE WHEN {fits} THEN :result END", x=value, result=result)
    overflow = f"FAIL('a value does not fit {site.type}')"
    return site.sql(f"CASE WHEN NOT ({fits}) THEN {overflow} ELSE :result END", x=value, result=result)


def _to_integer(site: CallContext) -> Tree:
    source, tree = site["value"].type, site.tree(site["value"])
    if source.scale or source.is_floating:
        cut = {"mysql": "TRUNCATE(:x, 0)", "sqlite": ":x"}.get(site.on, "TRUNC(:x)")
        whole = site.sql(cut, x=tree)
    else:
        whole = tree
    if not _raises(Call("cast", site.args, site.type)):
        return whole if source.is_integral and site.on not in ("duckdb", "postgres") else site.typed(whole)
    if site.on == "duckdb":
        return site.typed(whole, lenient=_is_lenient(site))
    if not _is_lenient(site) and site.on == "postgres" and site.type.kind is not Kind.TINYINT:
        return site.typed(whole)
    if not _is_lenient(site) and source.is_integral:
        return within_type(site, whole)
    low, high = integer_range(site.type)
    fits = f":x >= {low} AND :x < {high + 1}" if site.type.kind is Kind.BIGINT and source.is_floating else ""
    return _fitted(site, tree, fits or f":x > {low - 1} AND :x < {high + 1}", site.typed(whole))


def to_decimal(site: CallContext, tree: Tree, source: DataType) -> Tree:
    """From an exact number. All these engines round half away from zero, as Spark does."""
    target = site.type
    if site.on == "sqlite":
        result = tree if source.scale <= target.scale else _sqlite_rounded(site, tree, source)
    elif source.kind is Kind.DECIMAL and source.scale == target.scale and is_widening(source, target):
        result = site.typed(tree) if site.on == "duckdb" else tree
    elif site.on == "duckdb":
        if source.scale > target.scale and source.precision > 18:  # twice as fast as the rounding in its cast
            tree = site.sql(f"round(:x, {target.scale})", x=tree)
        return site.typed(tree, lenient=_is_lenient(site))
    else:
        result = site.typed(tree)
    if not _can_fail(source, target) or (site.on in ("postgres", "oracle") and not _is_lenient(site)):
        return result
    limit = f"{'9' * whole_digits(target) or '0'}.{'9' * target.scale}5"
    return _fitted(site, tree, f":x > -{limit} AND :x < {limit}", result)


def _sqlite_rounded(site: CallContext, tree: Tree, source: DataType) -> Tree:
    """Rounded as a whole number of its last places, since the double of a half may lie on either side of it."""
    cut = source.scale - site.type.scale
    return site.sql(f"ROUND(ROUND(:x * 1e{source.scale}) / 1e{cut}) / 1e{site.type.scale}", x=tree)


def _floating_to_decimal(site: CallContext) -> Tree:
    """Spark rounds the shortest text of the double, and gives null for NaN and infinity."""
    value = site.tree(cast(site["value"], DOUBLE))
    if site.on == "sqlite":
        return to_decimal(site, site.tree(site.spark(f"round(value, {site.type.scale})")), decimal(38, site.type.scale))
    if site.on == "mysql":
        return to_decimal(site, value, DOUBLE)
    wide = f"TRY_CAST(CAST(:x AS TEXT) AS DECIMAL(38, {site.type.scale}))"  # its cast wants room for the 1 of 1e-7
    own = "CAST(:x AS TEXT)" if whole_digits(site.type) else f"CASE WHEN abs(:x) < 1 THEN {wide} ELSE 1 END"
    number = own if site.on == "duckdb" else "CAST(CAST(:x AS TEXT) AS DECIMAL)"
    result = to_decimal(site, site.sql(number, x=value), DOUBLE)
    return site.sql("CASE WHEN abs(:x) < CAST('Infinity' AS DOUBLE PRECISION) THEN :result END", x=value, result=result)


def _on_spark(site: CallContext) -> Tree:
    """Inside a lambda the type is unknown, and a second argument carries the target."""
    target = site.args[1].type if len(site.args) > 1 else site.type
    return site.dialect.literals.cast(site.tree(site["value"]), target, _is_lenient(site))


def _named(type: str) -> Callable[[Expr], Expr]:
    return lambda value: cast(value, parse_type(type))


define(
    "cast(value: any) -> varies",
    "cast(value AS type), or value::type. Raises if the value does not convert; cuts a fraction off an integer.",
    example="cast(amount AS int)",
    raises=_raises,
    nulls="also otherwise",
    sql=_convert,
    oracle=_convert,
    spark=_on_spark,
)
define(
    "try_cast(value: any) -> varies",
    "try_cast(value AS type). Null if the value does not convert.",
    example="try_cast(s AS int)",
    nulls="also otherwise",
    sql=_convert,
    spark=_on_spark,
)
for _type in [
    "boolean",
    "tinyint",
    "smallint",
    "int",
    "bigint",
    "float",
    "double",
    "string",
    "binary",
    "date",
    "timestamp",
]:
    define(f"{_type}(value: any) -> {_type}", f"cast(value AS {_type}).", example="{}(s)", typed=_named(_type))
