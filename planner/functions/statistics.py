"""Statistical aggregates, all computed in doubles."""

from collections.abc import Callable

from sqlglot import exp

from planner.expressions.coercion import Unlisted, cast, is_exact, literal
from planner.expressions.nodes import AggregateCall, Call, Expr, Literal
from planner.functions.aggregates import refuse_quadratic, refuse_sliding
from planner.functions.entry import Family, require
from planner.functions.mathematics import NAN
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import DOUBLE

define = Family("Aggregates", "aggregate")


def _is_finite(value: Expr) -> bool:
    return isinstance(value, Call) and value.function == "cast" and is_exact(value.args[0].type)


def _spread(name: str) -> Callable[[CallContext], Tree]:
    def form(site: CallContext) -> Tree:
        require(site.on != "mysql" or not getattr(site.node, "distinct", False), "it takes no DISTINCT here")
        refuse_sliding(site)
        refuse_quadratic(site)
        if site.on != "duckdb" or _is_finite(site["value"]):
            return site.gather(f"{name}(:value)")
        return site.sql(  # it raises at NaN and infinity
            f"CASE WHEN :odd AND :count > {int('samp' in name)} THEN {NAN} ELSE :spread END",
            odd=site.gather("bool_or(NOT isfinite(:value))"),
            count=site.gather("count(:value)"),
            spread=site.gather(f"{name}(CASE WHEN isfinite(:value) THEN :value END)"),
        )

    return form


def _paired(site: CallContext) -> Tree:
    require(not getattr(site.node, "distinct", False), "it takes no DISTINCT here")
    refuse_quadratic(site)
    name = site.name
    if name != "corr":
        return site.gather(f"{name}(:x, :y)")
    count, xx, yy, xy = (site.gather(f"{part}(:y, :x)") for part in ("regr_count", "regr_sxx", "regr_syy", "regr_sxy"))
    if site.on == "duckdb":
        require(all(map(_is_finite, site.args)), "it raises at NaN, which a double may be", "a cast to a decimal")
    template = "CASE WHEN :count < 2 THEN NULL WHEN :xx * :yy = 0 THEN NULL ELSE :xy / sqrt(:xx * :yy) END"
    return site.sql(template, count=count, xx=xx, yy=yy, xy=xy)


def _typed_percentile(value: Expr, fraction: Expr) -> Expr:
    if (
        not value.type.is_numeric
        or not isinstance(fraction, Literal)
        or fraction.value is None
        or not 0 <= fraction.value <= 1
    ):
        raise Unlisted("percentile takes a number and a constant from 0 to 1")
    return Call("percentile", (value, fraction), DOUBLE)


def _percentile(site: CallContext) -> Tree:
    require(not getattr(site.node, "distinct", False), "it takes no DISTINCT here")
    value = cast(site["value"], DOUBLE)
    if site.on == "duckdb":
        return site.gather("quantile_cont(:value, :fraction)", value=value)
    require(isinstance(site.node, AggregateCall), "its percentiles are no window functions")
    order = exp.Order(expressions=[exp.Ordered(this=site.tree(value), nulls_first=False)])
    return exp.WithinGroup(this=site.sql("percentile_cont(:fraction)"), expression=order)


for _name, _aliases, _help in (
    ("stddev_samp", "stddev std", "The standard deviation of a sample."),
    ("stddev_pop", "", "The standard deviation of a population."),
    ("var_samp", "variance", "The variance of a sample."),
    ("var_pop", "", "The variance of a population."),
):
    _form = _spread(_name)
    define(f"{_name}(value: double) -> double", _help, aliases=_aliases, duckdb=_form, postgres=_form, mysql=_form)
for _name, _help in {
    "corr": "Pearson's correlation.",
    "covar_samp": "The covariance of a sample.",
    "covar_pop": "The covariance of a population.",
}.items():
    define(f"{_name}(x: double, y: double) -> double", _help, duckdb=_paired, postgres=_paired)
define(
    "percentile(value: numeric, fraction: double) -> double",
    "The exact percentile, between the two nearest values. Also written percentile_cont(f) WITHIN GROUP (ORDER BY x).",
    example="percentile(x, 0.9)",
    typed=_typed_percentile,
    partial=True,
    duckdb=_percentile,
    postgres=_percentile,
)
define(
    "median(value: numeric) -> double",
    "The middle value, or the mean of the middle two.",
    typed=lambda value: _typed_percentile(value, literal(0.5)),
)
define(
    "approx_count_distinct(value: any) -> bigint",
    "Spark's estimate of the distinct values.",
    nulls="never",
    partial=True,
)
