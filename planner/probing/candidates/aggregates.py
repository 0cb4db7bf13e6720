"""Candidates for the aggregates and the window functions."""

from dataclasses import replace
from functools import partial

from planner.expressions.coercion import cast
from planner.expressions.nodes import Expr
from planner.probing.candidates.templates import Candidates, for_each, typed
from planner.sql.forms import CallContext, Form, Rendering, Tree, apply, require
from planner.sql.standard import STANDARD
from planner.sql.standard.aggregates import SPREADS, refuse_distinct
from planner.sql.standard.windows import RANKINGS, NavigationIgnoringNulls
from planner.types import BIGINT, MAX_PRECISION, Kind, decimal


def _nullable(form: Form) -> Form:
    """Returns a form whose values are cast first. Some systems give 0 for no rows, unless the type can hold a null."""

    def over_casts(call: CallContext) -> Rendering:
        first, *rest = call.args
        value = call.expr(call.typed(first, first.type), first.type)
        return apply(form, call.renderer.context(replace(call.node, args=(value, *rest))))

    return over_casts


def _sum(call: CallContext) -> Tree:
    return call.typed(call.aggregate("SUM(:value)", value=cast(call["value"], call.type)))


def _sum_in_decimals(call: CallContext) -> Expr:
    """This form serves a system whose sum of integers wraps around."""
    require(call.type == BIGINT, "this form is for integers")
    wide = decimal(MAX_PRECISION)
    return cast(call.expr(call.aggregate("SUM(:value)", value=cast(call["value"], wide)), wide), BIGINT)


def _extreme_with_nan(call: CallContext) -> Tree:
    """Spark's greatest double is NaN, which other systems skip."""
    require(call.type.kind is Kind.DOUBLE, "this form is for doubles")
    numbers = call.aggregate(f"{call.name}(CASE WHEN :value = :value THEN :value END)")
    nans = call.aggregate("MAX(CASE WHEN :value <> :value THEN :value END)")
    return call.sql("COALESCE(:all)", all=[nans, numbers] if call.name == "max" else [numbers, nans])


def _of_enough_rows(call: CallContext, name: str = "") -> Tree:
    """Spark gives null where there are too few rows, and other systems give NaN."""
    refuse_distinct(call)
    arguments = ":value" if len(call.args) == 1 else ":x, :y"
    rows = call.aggregate("COUNT(:value)" if len(call.args) == 1 else "COUNT(:x + :y)")
    least = 1 if call.name.endswith("_pop") else 2
    result = call.aggregate(f"{name or call.name.upper()}({arguments})")
    return call.sql(f"CASE WHEN :rows >= {least} THEN :result END", rows=rows, result=result)


_OTHER_NAMES = {"stddev_samp": "STDEV", "stddev_pop": "STDEVP", "var_samp": "VAR", "var_pop": "VARP"}

_OF_VALUES: Candidates = {
    "sum": [_sum, _sum_in_decimals],
    "avg": [typed(STANDARD["avg"])],
    **for_each("min max", typed(STANDARD["min"]), _extreme_with_nan),
    **{name: [_of_enough_rows, partial(_of_enough_rows, name=_OTHER_NAMES[name])] for name in SPREADS.split()},
    **for_each("covar_samp covar_pop", _of_enough_rows),
    **{name: [typed(form)] for name, form in NavigationIgnoringNulls().forms().items() if name != "any_value"},
}
CANDIDATES: Candidates = {
    **{name: [STANDARD[name]] for name in ("count", "count_if", *RANKINGS.split())},
    **{name: [*forms, *map(_nullable, forms)] for name, forms in _OF_VALUES.items()},
}
