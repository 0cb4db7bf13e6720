"""Standard forms of the aggregates. Most are window functions too."""

from collections.abc import Callable, Sequence

from sqlglot import exp

from planner.expressions import build
from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import AggregateCall, Call, Expr, Frame, SortKey, WindowCall
from planner.functions.aggregates import sum_type
from planner.sql.forms import CallContext, Forms, Refusal, Tree, each, require
from planner.types import BIGINT, DOUBLE, decimal

SPREADS = "stddev_samp stddev_pop var_samp var_pop"
_UNORDERED = "it does not keep a window's order in a list"


def is_distinct(call: CallContext) -> bool:
    return isinstance(call.node, AggregateCall) and call.node.distinct


def refuse_distinct(call: CallContext) -> None:
    require(not is_distinct(call), "it takes no DISTINCT here")


def frame_of(call: CallContext) -> Frame | None:
    """Returns the frame of a window function, even an implicit one. An aggregate has none."""
    node = call.node
    return node.frame or Frame("range", None, 0 if node.order else None) if isinstance(node, WindowCall) else None


def refuse_sliding(call: CallContext) -> None:
    """This check serves an engine that moves a frame of doubles by subtracting the values that leave it."""
    frame, type = frame_of(call), call.args[0].type
    loses_digits = frame and frame.start is not None and (type.is_floating or (call.name, type) == ("avg", BIGINT))
    require(not loses_digits, "it subtracts the doubles that leave a frame, which loses digits")


def refuse_quadratic(call: CallContext, is_slow: bool = False) -> None:
    """This check serves an engine that computes an aggregate anew for each row of a frame that shrinks."""
    frame = frame_of(call)
    shrinks = frame and frame.start is not None and frame.end is None
    require(not (shrinks or is_slow), "it would read the whole frame again for each row, which takes quadratic time")


def count(call: CallContext, distinct_rows: Callable[[CallContext, Expr, list[Tree]], Tree] | None = None) -> Tree:
    """`distinct_rows` counts by several values. It is given the condition that none is null, and their keys."""
    if not call.args:
        return call.aggregate("COUNT(:all)", all=exp.Star())
    if len(call.args) == 1:
        value = call.renderer.grouped(call.args[0]) if is_distinct(call) else call.args[0]
        return call.aggregate("COUNT(:value)", value=value)
    whole = build.call("and", *(build.call("isnotnull", arg) for arg in call.args))
    if not is_distinct(call):
        return call.aggregate("COUNT(CASE WHEN :whole THEN 1 END)", whole=whole)
    if distinct_rows is None:
        raise Refusal("it does not count by several values as Spark does")
    return distinct_rows(call, whole, [call.renderer.grouped(arg) for arg in call.args])


def count_row_values(call: CallContext, whole: Expr, keys: list[Tree]) -> Tree:
    return call.aggregate("COUNT(CASE WHEN :whole THEN ROW(:keys) END)", whole=whole, keys=keys)


def total(call: CallContext, is_cast: bool = True) -> Tree:
    if call.type == DOUBLE:
        return call.aggregate("SUM(:value)", value=cast(call["value"], DOUBLE))
    tree = call.aggregate("SUM(:value)")
    return call.typed(tree) if is_cast else tree


def average(call: CallContext, takes_integers: bool = False) -> Tree | Expr:
    """With `takes_integers`, the engine's own mean of integers has all the digits of a double."""
    value = call["value"]
    if call.type == DOUBLE:
        value = value if takes_integers and value.type.is_integral else cast(value, DOUBLE)
        return call.typed(call.aggregate("AVG(:value)", value=value))
    dividend, rows = call.sibling("sum", sum_type(value.type), value), call.sibling("count", BIGINT, value)
    return Call("/", (dividend, cast(build.call("nullif", rows, literal(0)), decimal(20))), call.type)


def min_or_max(call: CallContext, name: str = "") -> Tree:
    return call.aggregate(f"{name or call.name}(:value)", value=call.renderer.ordered(call["value"]))


def covariance(call: CallContext) -> Tree:
    refuse_distinct(call)
    if call.name != "corr":
        return call.aggregate(f"{call.name}(:x, :y)")
    rows, xx, yy, xy = (call.aggregate(f"regr_{part}(:y, :x)") for part in ("count", "sxx", "syy", "sxy"))
    template = "CASE WHEN :rows < 2 THEN NULL WHEN :xx * :yy = 0 THEN NULL ELSE :xy / sqrt(:xx * :yy) END"
    return call.sql(template, rows=rows, xx=xx, yy=yy, xy=xy)


def collect(call: CallContext, empty: str) -> Tree:
    """Returns `collect_list` or `collect_set`, given the engine's spelling of an empty array."""
    require(isinstance(call.node, AggregateCall), _UNORDERED)
    unique = "DISTINCT " * (call.name == "collect_set" or is_distinct(call))
    template = f"coalesce(array_agg({unique}:value) FILTER (WHERE :value IS NOT NULL), :empty)"
    return call.sql(template, empty=call.typed(call.sql(empty)), value=call.typed(call["value"], call["value"].type))


def listagg_parts(call: CallContext, keys: Sequence[SortKey] = ()) -> tuple[exp.Expr, Tree, list[exp.Ordered]]:
    """Returns the value, the separator and the order of `listagg`. The keys replace the call's own."""
    node = call.node
    if not isinstance(node, AggregateCall):
        raise Refusal(_UNORDERED)
    order = [ordered for key in keys or node.order for ordered in call.renderer.ordering(key)]
    is_by_value = all(key.expr == call["value"] for key in node.order)
    require(is_by_value or not node.distinct, "it orders distinct text only by itself")
    value = call.renderer.ordered(call["value"])
    return exp.Distinct(expressions=[value]) if node.distinct else value, call.tree(call["separator"]), order


def listagg(call: CallContext, name: str = "string_agg") -> Tree:
    value, separator, order = listagg_parts(call)
    last = exp.Order(this=separator, expressions=order) if order else separator
    return exp.Anonymous(this=name, expressions=[value, last])


FORMS: Forms = {
    "count": count,
    "count_if": "COUNT(CASE WHEN :condition THEN 1 END)",
    "sum": total,
    "avg": average,
    **each("min max", min_or_max),
    **each(f"bit_and bit_or bit_xor {SPREADS}", "{name}(:value)"),
    **each("corr covar_samp covar_pop", covariance),
    "listagg": listagg,
}
