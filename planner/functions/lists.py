"""Aggregates that list a group's values, as an array or as one text."""

from collections.abc import Callable

from sqlglot import exp

from planner.diagnostics import Problem
from planner.expressions.build import aggregate
from planner.expressions.coercion import literal
from planner.expressions.nodes import AggregateCall, Call, Expr, Literal, SortKey
from planner.functions.entry import Family, call, require
from planner.sql.dialect import Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import STRING, array

define = Family("Aggregates", "aggregate")

_UNORDERED = "it does not keep a window's order in a list"


def _collect(distinct: bool) -> Callable[[CallContext], Tree]:
    def form(site: CallContext) -> Tree:
        require(isinstance(site.node, AggregateCall), _UNORDERED)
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


def _listagg(site: CallContext) -> Tree:
    node = site.node
    if not isinstance(node, AggregateCall):
        raise Refusal(_UNORDERED)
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
        require(not order or site.dialect.version >= (3, 44), "it cannot order inside an aggregate before version 3.44")
    last = exp.Order(this=separator, expressions=order) if order else separator
    return exp.Anonymous(this="group_concat" if site.on == "sqlite" else "string_agg", expressions=[value, last])


def _listagg_on_spark(site: CallContext) -> Expr | str:
    """Beside a DISTINCT aggregate its own WITHIN GROUP crashes its optimizer, so the values are sorted as an array."""
    node = site.node
    if not (isinstance(node, AggregateCall) and node.order):
        return "listagg(:value, :separator)"
    fields, steps = list[Expr]((literal("item"), site["value"])), []
    for at, key in enumerate(node.order):
        fields += [literal(f"key{at}"), key.expr]
        a, b, null, less = f"a.key{at}", f"b.key{at}", -1 if key.nulls_first else 1, 1 if key.descending else -1
        ordered = f"WHEN {a} IS NULL THEN {null} WHEN {b} IS NULL THEN {-null} WHEN {a} < {b} THEN {less} ELSE {-less}"
        steps.append(f"CASE WHEN {a} <=> {b} THEN NULL {ordered} END")
    items = f"transform(array_sort(:rows, (a, b) -> coalesce({', '.join(steps)}, 0)), a -> a.item)"
    items = f"array_distinct({items})" if node.distinct else items
    joined = site.sql(
        f"CASE WHEN :count > 0 THEN array_join({items}, :separator) END",
        rows=aggregate("collect_list", call("named_struct", *fields), where=node.where),
        count=aggregate("count", site["value"], where=node.where),
    )
    return site.expr(joined, STRING)


define(
    "listagg(value: string, separator: string = '') -> string",
    "The values joined into one text. WITHIN GROUP (ORDER BY ...) sets their order.",
    example="listagg(s, ', ') WITHIN GROUP (ORDER BY s)",
    aliases="string_agg",
    typed=_typed_listagg,
    sql=_listagg,
    spark=_listagg_on_spark,
)
