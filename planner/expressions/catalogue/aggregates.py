"""Aggregates. Each is a window function too."""

from collections.abc import Callable

from sqlglot import exp

from planner.diagnostics import Problem
from planner.expressions.catalogue.decimals import sqlite_sum
from planner.expressions.catalogue.entry import Family, No, call, require
from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import AggregateCall, Call, Expr, Literal, SortKey, WindowCall
from planner.expressions.sql.site import Site
from planner.expressions.sql.templates import Tree
from planner.types import BIGINT, BOOLEAN, DOUBLE, MAX_PRECISION, STRING, DataType, Kind, array, decimal

define = Family("Aggregates", "aggregate")


def _count(site: Site) -> Tree:
    if not site.args:
        return (
            site.sql("count(:all)", all=exp.Star())
            if site.on == "spark"
            else site.gather("COUNT(:all)", all=exp.Star())
        )
    if site.on == "spark":
        return site.sql("count(:args)")
    is_distinct = isinstance(site.node, AggregateCall) and site.node.distinct
    if len(site.args) > 1:
        return _count_rows(site, is_distinct)
    return site.gather("COUNT(:value)", value=site.renderer.grouped(site.args[0]) if is_distinct else site.args[0])


def _count_rows(site: Site, is_distinct: bool) -> Tree:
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


def refuse_sliding(site: Site) -> None:
    slides = isinstance(site.node, WindowCall) and site.node.frame and site.node.frame.start is not None
    subtracts = site.on == "sqlite" or site.mariadb
    require(not (slides and subtracts), "it subtracts the doubles that leave a frame, which loses digits")


def _sum(site: Site) -> Tree:
    if site.type == DOUBLE:
        refuse_sliding(site)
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


def _average(site: Site) -> Tree | Expr:
    value = site["value"]
    if site.type == DOUBLE:
        exact = value.type.is_integral and site.on in ("duckdb", "postgres", "sqlite")
        if value.type.is_floating or value.type == BIGINT:
            refuse_sliding(site)
        return site.typed(site.gather("AVG(:value)", value=value if exact else cast(value, DOUBLE)))
    total, count = site.sibling("sum", sum_type(value.type), value), site.sibling("count", BIGINT, value)
    return Call("/", (total, cast(call("nullif", count, literal(0)), decimal(20))), site.type)


def _average_on_spark(site: Site) -> Expr | str:
    """Its optimizer would average a short decimal as a double, and so round some halves the other way."""
    type = site["value"].type
    if type.kind is not Kind.DECIMAL or type.precision > 11:
        return "avg(:value)"
    return cast(
        site.sibling("avg", decimal(16, site.type.scale), cast(site["value"], decimal(12, type.scale))), site.type
    )


def _extreme(site: Site) -> Tree:
    name = site.name.upper()
    if site.on == "postgres":
        require(site.type.kind is not Kind.BINARY or site.engine.version >= (18,), f"it has no {name} of bytes")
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
for _name in ("and", "or", "xor"):
    define(
        f"bit_{_name}(value: integral) -> same",
        f"The bitwise {_name.upper()} of the values.",
        duckdb=f"bit_{_name}(:value)",
        postgres=f"bit_{_name}(:value)",
        mysql=No("its bit aggregates are unsigned, and not null for no rows"),
    )


def _by(name: str) -> Callable[[Site], Tree]:
    def form(site: Site) -> Tree:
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


def _collect(distinct: bool) -> Callable[[Site], Tree]:
    def form(site: Site) -> Tree:
        require(isinstance(site.node, AggregateCall), "it does not keep a window's order in a list")
        unique = "DISTINCT " * (distinct or getattr(site.node, "distinct", False))
        empty = site.typed(site.sql("[]" if site.on == "duckdb" else "'{}'"))
        gathered = f"array_agg({unique}:value) FILTER (WHERE :value IS NOT NULL)"
        return site.sql(
            f"coalesce({gathered}, :empty)", empty=empty, value=site.typed(site["value"], site["value"].type)
        )

    return form


for _name, _unique in {"collect_list": False, "collect_set": True}.items():
    define(
        f"{_name}(value: any) -> varies",
        f"An array of the {'distinct ' * _unique}values that are not null, in no set order.",
        aliases="" if _unique else "array_agg",
        typed=lambda value, name=_name: Call(name, (value,), array(value.type)),
        nulls="never",
        duckdb=_collect(_unique),
        postgres=_collect(_unique),
    )


def _typed_listagg(value: Expr, separator: Expr) -> Expr:
    if not isinstance(separator, Literal):
        raise Problem("the separator of listagg must be a constant")
    return Call("listagg", (value, literal(separator.value or "")), STRING)


def _listagg(site: Site) -> Tree:
    node = site.node
    require(not isinstance(node, WindowCall), "it does not keep a window's order in a list")
    assert isinstance(node, AggregateCall)
    keys = list(node.order)
    if site.on == "mysql" and not node.distinct:  # where GROUP_CONCAT orders a null as if it were 0
        nulls = [SortKey(call("isnull", key.expr), key.nulls_first, not key.nulls_first) for key in keys]
        keys = [key for pair in zip(nulls, keys, strict=True) for key in pair]
    order = [ordered for key in keys for ordered in site.renderer.ordering(key)]
    if node.distinct:
        require(all(key.expr == site["value"] for key in node.order), "it orders distinct text only by itself")
    value: exp.Expr = site.renderer.ordered(site["value"])
    value = exp.Distinct(expressions=[value]) if node.distinct else value
    separator = site.tree(site["separator"])
    if site.on == "mysql":
        return exp.GroupConcat(this=exp.Order(this=value, expressions=order) if order else value, separator=separator)
    if site.on == "sqlite":
        require(not node.distinct, "it takes no separator with DISTINCT")
        require(not order or site.engine.version >= (3, 44), "it cannot order inside an aggregate before version 3.44")
    last = exp.Order(this=separator, expressions=order) if order else separator
    return exp.Anonymous(this="group_concat" if site.on == "sqlite" else "string_agg", expressions=[value, last])


define(
    "listagg(value: string, separator: string = '') -> string",
    "The values joined into one text. WITHIN GROUP (ORDER BY ...) sets their order.",
    example="listagg(s, ', ') WITHIN GROUP (ORDER BY s)",
    aliases="string_agg",
    typed=_typed_listagg,
    sql=_listagg,
)
