"""SQLite's forms of the aggregates and the window functions."""

from functools import partial

from sqlglot import exp

from planner.sql.forms import CallContext, Forms, Tree, guarded, require
from planner.sql.standard import rewrites, standard
from planner.sql.standard.aggregates import average, is_distinct, listagg, refuse_sliding, total
from planner.sql.standard.windows import NAVIGATIONS, RANKINGS
from planner.types import Kind
from workbench.connectors.sqlite.dialect.types import NUMBER_DIGITS


def _sum(call: CallContext) -> Tree:
    """Decimals are summed as 64-bit integers, which raise if they overflow. A long decimal is then given as text."""
    if call.type.kind is not Kind.DECIMAL:
        return total(call, is_cast=False)
    scale = call.type.scale
    units = call.aggregate(f"SUM(CAST(ROUND(:value * 1e{scale}) AS INTEGER))")
    if call.type.precision <= NUMBER_DIGITS:
        return call.sql(f":total / 1e{scale}", total=units)
    fraction = f" || printf('.%0{scale}d', abs(:total) % {10**scale})" * (scale > 0)
    return call.sql(f"CASE WHEN :total < 0 THEN '-' ELSE '' END || (abs(:total) / {10**scale}){fraction}", total=units)


def _listagg(call: CallContext) -> Tree:
    tree = listagg(call, "group_concat")
    require(not is_distinct(call), "it takes no separator with DISTINCT")
    is_ordered = isinstance(tree.expressions[-1], exp.Order)
    require(
        not is_ordered or call.dialect.version >= (3, 44), "it cannot order inside an aggregate before version 3.44"
    )
    return tree


FORMS: Forms = {
    **standard(f"count count_if min max {RANKINGS} {NAVIGATIONS}"),
    **rewrites("bool_and bool_or"),
    **guarded(refuse_sliding, {"sum": _sum, "avg": partial(average, takes_integers=True)}),
    "listagg": _listagg,
}
