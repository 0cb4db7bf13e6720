"""This module defines the aggregates. Each is a window function too."""

from planner.diagnostics import Problem
from planner.expressions.coercion import Unlisted, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family
from planner.types import BIGINT, BOOLEAN, DOUBLE, MAX_PRECISION, STRING, DataType, Kind, array, decimal

define = Family("Aggregates", "aggregate")


def sum_type(type: DataType) -> DataType:
    if type.kind is Kind.DECIMAL:
        return decimal(min(type.precision + 10, MAX_PRECISION), type.scale)
    return BIGINT if type.is_integral else DOUBLE


def _typed_average(value: Expr) -> Expr:
    type = value.type
    if type.kind is not Kind.DECIMAL:
        return Call("avg", (value,), DOUBLE)
    return Call("avg", (value,), decimal(min(type.precision + 4, MAX_PRECISION), min(type.scale + 4, MAX_PRECISION)))


define(
    "count(*values?: any) -> bigint",
    "The number of rows, with *, or of values that are not null.",
    example="count(*)",
    nulls="never",
    within=(0, 2**48),
)
define(
    "count_if(condition: boolean) -> bigint",
    "The number of rows where the condition is true.",
    nulls="never",
    within=(0, 2**48),
)
define(
    "sum(value: numeric) -> varies",
    "The total; null if there are no values.",
    typed=lambda value: Call("sum", (value,), sum_type(value.type)),
    raises=lambda node: node.args[0].type == BIGINT or node.type.precision == MAX_PRECISION,
)
define(
    "avg(value: numeric) -> varies",
    "The mean: a decimal with four more places for a decimal, otherwise a double.",
    aliases="mean",
    typed=_typed_average,
    raises=lambda node: node.type.precision == MAX_PRECISION,
)
define("min(value: any) -> same", "The least value.")
define("max(value: any) -> same", "The greatest value.")
define(
    "bool_and(condition: boolean) -> boolean",
    "Whether all values are true.",
    aliases="every",
    rewrite=lambda context: context.sibling("min", BOOLEAN, *context.args),
)
define(
    "bool_or(condition: boolean) -> boolean",
    "Whether any value is true.",
    aliases="any some",
    rewrite=lambda context: context.sibling("max", BOOLEAN, *context.args),
)


for _name in ("and", "or", "xor"):
    define(f"bit_{_name}(value: integral) -> same", f"The bitwise {_name.upper()} of the values.")


for _name, _word in {"max": "greatest", "min": "least"}.items():
    define(
        f"{_name}_by(value: any, key: any) -> same",
        f"The value in the row with the {_word} key.",
        example="{}(s, n)",
        overloaded=True,
    )


for _name, _unique in {"collect_list": False, "collect_set": True}.items():
    define(
        f"{_name}(value: any) -> varies",
        f"An array of the {'distinct ' * _unique}values that are not null, in no set order.",
        aliases="" if _unique else "array_agg",
        typed=lambda value, name=_name: Call(name, (value,), array(value.type)),
        nulls="never",
    )


def _typed_listagg(value: Expr, separator: Expr) -> Expr:
    if not isinstance(separator, Literal):
        raise Problem("the separator of listagg must be a constant")
    return Call("listagg", (value, literal(separator.value or "")), STRING)


define(
    "listagg(value: string, separator: string = '') -> string",
    "The values joined into one text. WITHIN GROUP (ORDER BY ...) sets their order.",
    example="listagg(s, ', ') WITHIN GROUP (ORDER BY s)",
    aliases="string_agg",
    typed=_typed_listagg,
)


def _typed_percentile(value: Expr, fraction: Expr) -> Expr:
    share = fraction.value if isinstance(fraction, Literal) else None
    if not value.type.is_numeric or share is None or not 0 <= share <= 1:
        raise Unlisted("percentile takes a number and a constant from 0 to 1")
    return Call("percentile", (value, fraction), DOUBLE)


for _name, _aliases, _help in (
    ("stddev_samp", "stddev std", "The standard deviation of a sample."),
    ("stddev_pop", "", "The standard deviation of a population."),
    ("var_samp", "variance", "The variance of a sample."),
    ("var_pop", "", "The variance of a population."),
):
    define(f"{_name}(value: double) -> double", _help, aliases=_aliases)
for _name, _help in {
    "corr": "Pearson's correlation.",
    "covar_samp": "The covariance of a sample.",
    "covar_pop": "The covariance of a population.",
}.items():
    define(f"{_name}(x: double, y: double) -> double", _help)
define(
    "percentile(value: numeric, fraction: double) -> double",
    "The exact percentile, between the two nearest values. Also written percentile_cont(f) WITHIN GROUP (ORDER BY x).",
    example="percentile(x, 0.9)",
    typed=_typed_percentile,
    overloaded=True,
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
    overloaded=True,
)
