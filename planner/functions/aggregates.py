"""Aggregates. Each is a window function too."""

from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import AggregateCall, Call, Expr, Frame, SortKey, WindowCall
from planner.functions.decimals import sqlite_sum
from planner.functions.entry import Family, Unsupported, call, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, BOOLEAN, DOUBLE, MAX_PRECISION, DataType, Kind, decimal

define = Family("Aggregates", "aggregate")


def _count(site: CallContext) -> Tree:
    if site.on == "spark":
        return site.sql("count(:args)", args=site.args or exp.Star())
    if not site.args:
        return site.gather("COUNT(:all)", all=exp.Star())
    is_distinct = isinstance(site.node, AggregateCall) and site.node.distinct
    if len(site.args) > 1:
        return _count_rows(site, is_distinct)
    return site.gather("COUNT(:value)", value=site.renderer.grouped(site.args[0]) if is_distinct else site.args[0])


def _count_rows(site: CallContext, is_distinct: bool) -> Tree:
    """Of several values, none of which may be null."""
    whole = call("and", *(call("isnotnull", arg) for arg in site.args))
    if not is_distinct:
        return site.gather("COUNT(CASE WHEN :whole THEN 1 END)", whole=whole)
    require(site.on in ("duckdb", "postgres", "mysql"), "it does not count by several values as Spark does")
    keys = [site.renderer.grouped(arg) for arg in site.args]
    if site.on == "mysql":
        return site.sql("COUNT(:keys)", keys=exp.Distinct(expressions=keys))
    return site.gather("COUNT(CASE WHEN :whole THEN ROW(:keys) END)", whole=whole, keys=keys)


def sum_type(type: DataType) -> DataType:
    if type.kind is Kind.DECIMAL:
        return decimal(min(type.precision + 10, MAX_PRECISION), type.scale)
    return BIGINT if type.is_integral else DOUBLE


def refuse_sliding(site: CallContext) -> None:
    slides = isinstance(site.node, WindowCall) and site.node.frame and site.node.frame.start is not None
    subtracts = site.on == "sqlite" or site.mariadb
    require(not (slides and subtracts), "it subtracts the doubles that leave a frame, which loses digits")


def refuse_quadratic(site: CallContext, keeps_totals: bool = False) -> None:
    """Over some frames an engine computes an aggregate anew for each row. It does better by a sum or a mean."""
    if not isinstance(site.node, WindowCall):
        return
    frame = site.node.frame or Frame("range", None, 0 if site.node.order else None)
    shrinks, grows = frame.start is not None and frame.end is None, frame.start is None and frame.end is not None
    is_slow = shrinks and site.on in ("postgres", "mysql")
    if site.on == "mysql" and not keeps_totals:
        is_slow |= frame.start is None if site.mariadb else grows and frame != Frame("rows", None, 0)
    require(not is_slow, "it would read the whole frame again for each row, which takes quadratic time")


def _sum(site: CallContext) -> Tree:
    if site.type == DOUBLE:
        refuse_sliding(site)
        refuse_quadratic(site, keeps_totals=True)
        return site.gather("SUM(:value)", value=cast(site["value"], DOUBLE))
    if site.on == "sqlite" and site.type.kind is Kind.DECIMAL:
        return sqlite_sum(site)
    total = site.gather("SUM(:value)")
    if site.on == "mysql" and site.type == BIGINT:  # its sum is a decimal, which DIV narrows with a check
        return site.sql(":total DIV 1", total=total)
    return site.typed(total) if site.on in ("duckdb", "postgres", "oracle") else total


def _typed_average(value: Expr) -> Expr:
    type = value.type
    if type.kind is not Kind.DECIMAL:
        return Call("avg", (value,), DOUBLE)
    return Call("avg", (value,), decimal(min(type.precision + 4, MAX_PRECISION), min(type.scale + 4, MAX_PRECISION)))


def _average(site: CallContext) -> Tree | Expr:
    value = site["value"]
    if site.type == DOUBLE:
        exact = value.type.is_integral and site.on in ("duckdb", "postgres", "sqlite")
        if value.type.is_floating or value.type == BIGINT:
            refuse_sliding(site)
        if not exact:
            refuse_quadratic(site, keeps_totals=True)
        return site.typed(site.gather("AVG(:value)", value=value if exact else cast(value, DOUBLE)))
    total, count = site.sibling("sum", sum_type(value.type), value), site.sibling("count", BIGINT, value)
    return Call("/", (total, cast(call("nullif", count, literal(0)), decimal(20))), site.type)


def _average_on_spark(site: CallContext) -> Expr | str:
    """Its optimizer would average a short decimal as a double, and so round some halves the other way."""
    type = site["value"].type
    if type.kind is not Kind.DECIMAL or type.precision > 11:
        return "avg(:value)"
    return cast(
        site.sibling("avg", decimal(16, site.type.scale), cast(site["value"], decimal(12, type.scale))), site.type
    )


def _extreme(site: CallContext) -> Tree | Expr:
    name, node = site.name.upper(), site.node
    if site.mariadb and isinstance(node, WindowCall) and not (node.order or node.frame):
        order = (SortKey(site["value"], descending=name == "MAX", nulls_first=False),)
        return replace(node, function="first", args=(site["value"], literal(False)), order=order)
    refuse_quadratic(site)
    if site.on == "postgres":
        require(site.type.kind is not Kind.BINARY or site.dialect.version >= (18,), f"it has no {name} of bytes")
        name = {"MIN": "bool_and", "MAX": "bool_or"}[name] if site.type == BOOLEAN else name
    return site.gather(f"{name}(:value)", value=site.renderer.ordered(site["value"]))


define(
    "count(*values?: any) -> bigint",
    "The number of rows, with *, or of values that are not null.",
    example="count(*)",
    nulls="never",
    within=(0, 2**48),
    sql=_count,
    oracle=_count,
    spark=_count,
)
define(
    "count_if(condition: boolean) -> bigint",
    "The number of rows where the condition is true.",
    nulls="never",
    within=(0, 2**48),
    sql=lambda site: site.gather("COUNT(CASE WHEN :condition THEN 1 END)"),
    oracle=lambda site: site.gather("COUNT(CASE WHEN :condition THEN 1 END)"),
)
define(
    "sum(value: numeric) -> varies",
    "The total; null if there are no values.",
    typed=lambda value: Call("sum", (value,), sum_type(value.type)),
    raises=lambda node: node.args[0].type == BIGINT or node.type.precision == MAX_PRECISION,
    sql=_sum,
    oracle=_sum,
)
define(
    "avg(value: numeric) -> varies",
    "The mean: a decimal with four more places for a decimal, otherwise a double.",
    aliases="mean",
    typed=_typed_average,
    raises=lambda node: node.type.precision == MAX_PRECISION,
    sql=_average,
    oracle=_average,
    spark=_average_on_spark,
)
define("min(value: any) -> same", "The least value.", sql=_extreme, oracle=_extreme)
define("max(value: any) -> same", "The greatest value.", sql=_extreme, oracle=_extreme)
define(
    "bool_and(condition: boolean) -> boolean",
    "Whether all values are true.",
    aliases="every",
    sql=lambda site: site.sibling("min", BOOLEAN, *site.args),
)
define(
    "bool_or(condition: boolean) -> boolean",
    "Whether any value is true.",
    aliases="any some",
    sql=lambda site: site.sibling("max", BOOLEAN, *site.args),
)


def _bitwise(site: CallContext) -> str:
    refuse_quadratic(site)
    return f"{site.name}(:value)"


for _name in ("and", "or", "xor"):
    define(
        f"bit_{_name}(value: integral) -> same",
        f"The bitwise {_name.upper()} of the values.",
        duckdb=_bitwise,
        postgres=_bitwise,
        mysql=Unsupported("its bit aggregates are unsigned, and not null for no rows"),
    )


def _by(name: str) -> Callable[[CallContext], Tree]:
    def form(site: CallContext) -> Tree:
        key = site.renderer.ordered(site["key"])
        if site.on == "duckdb":
            return site.gather(f"arg_{name}_null(:value, :key)", key=key)
        require(isinstance(site.node, AggregateCall), "it cannot order inside a window function")
        require(not site.type.is_nested, "it has no arrays of arrays")
        order = "DESC" if name == "max" else "ASC"
        return site.sql(
            f"(array_agg(:value ORDER BY :key {order}) FILTER (WHERE :key IS NOT NULL))[1]",
            key=key,
            value=site.typed(site["value"]),
        )

    return form


for _name, _word in {"max": "greatest", "min": "least"}.items():
    define(
        f"{_name}_by(value: any, key: any) -> same",
        f"The value in the row with the {_word} key.",
        example="{}(s, n)",
        partial=True,
        duckdb=_by(_name),
        postgres=_by(_name),
    )
