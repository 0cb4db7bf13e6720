"""Functions of doubles. Where Spark gives NaN, infinity or null, the engines raise or give something else."""

from collections.abc import Callable

from planner.expressions.coercion import Unlisted, literal
from planner.expressions.nodes import Call, Expr
from planner.functions.bounds import never_negative
from planner.functions.entry import Family, Rewrite, Unsupported, call, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import DOUBLE

define = Family("Mathematics")

NAN, INFINITY = (f"CAST('{word}' AS DOUBLE PRECISION)" for word in ("NaN", "Infinity"))
_NO_NAN = "it has no NaN or infinity, which Spark can give here"


def needs_math(site: CallContext) -> None:
    require(site.on != "sqlite" or "math" in site.dialect.traits, "it was built without its mathematical functions")


def _portable(template: str) -> Callable[[CallContext], str]:
    def form(site: CallContext) -> str:
        needs_math(site)
        return template

    return form


def _root(site: CallContext) -> str:
    needs_math(site)
    if never_negative(site["value"]):
        return "SQRT(:value)"
    require(site.on in ("duckdb", "postgres"), _NO_NAN, "sqrt(abs(x))")
    return f"CASE WHEN :value < 0 THEN {NAN} ELSE SQRT(:value) END"


def _power(site: CallContext) -> str:
    needs_math(site)
    exponent = site.known("exponent")
    is_small = exponent is not None and 0 <= exponent <= 8
    if is_small and (exponent == int(exponent) or never_negative(site["base"])):
        return "POWER(:base, :exponent)"
    require(site.on in ("duckdb", "postgres"), _NO_NAN, "a constant exponent from 0 to 8")
    undefined = f"WHEN abs(:base) = 1 AND NOT abs(:exponent) < {INFINITY} THEN {NAN}"  # C says 1, Java NaN
    if site.on == "duckdb":
        return f"CASE {undefined} ELSE POWER(:base, :exponent) END"
    size = f"CASE WHEN :base <> 0 AND abs(:base) + abs(:exponent) < {INFINITY} THEN :exponent * ln(abs(:base)) END"
    sign = "CASE WHEN :base < 0 AND :exponent / 2 <> trunc(:exponent / 2) THEN -1 ELSE 1 END"
    return f"""CASE {undefined} WHEN :base < 0 AND :exponent <> trunc(:exponent)
        THEN CASE WHEN :base > -{INFINITY} THEN {NAN} ELSE POWER(-:base, :exponent) END
        WHEN :base = 0 AND :exponent < 0 THEN {INFINITY} WHEN {size} > 709.782712893384 THEN {sign} * {INFINITY}
        WHEN {size} < -745 THEN 0 ELSE POWER(:base, :exponent) END"""


def _typed_log(first: Expr, value: Expr | None = None) -> Expr:
    return call("ln", first) if value is None else Call("log", (first, value), DOUBLE)


def _log(site: CallContext) -> Expr:
    require(site.known("base") not in (None, 1), "its base must be a constant other than 1", "ln(x) / ln(base)")
    return site.spark("ln(value) / nullif(ln(base), 0)")


def _sign(site: CallContext) -> Tree:
    value = site["value"]
    value = (
        value.args[0]
        if isinstance(value, Call) and value.function == "cast" and value.args[0].type.is_numeric
        else value
    )
    nan = f"WHEN :x = {NAN} THEN {NAN} " if value.type.is_floating and site.on in ("duckdb", "postgres") else ""
    return site.sql(f"CASE {nan}WHEN :x > 0 THEN 1 WHEN :x < 0 THEN -1 WHEN :x = 0 THEN 0 END", x=value)


def _unseeded(name: str) -> Callable[..., Expr]:
    def typed(*seed: Expr) -> Expr:
        if seed:
            raise Unlisted("only Spark has its own sequence for a seed")
        return Call(name, (), DOUBLE)

    return typed


define("sqrt(value: double) -> double", "The square root; NaN below zero.", sql=_root)
define("cbrt(value: double) -> double", "The cube root.", duckdb="cbrt(:value)", postgres="cbrt(:value)")
define(
    "power(base: double, exponent: double) -> double",
    "The base raised to the exponent.",
    example="power(x, 2)",
    aliases="pow",
    sql=_power,
)
define(
    "exp(value: double) -> double",
    "e raised to the value.",
    duckdb="exp(:value)",
    postgres=f"CASE WHEN :value > 709.782712893384 THEN :value * {INFINITY} "
    "WHEN :value < -745 THEN 0 ELSE exp(:value) END",
    sqlite=_portable("exp(:value)"),
    mysql=Unsupported(_NO_NAN),
)
for _name, _words, _template in (
    ("ln", "natural logarithm", "LN(:value)"),
    ("log10", "logarithm to base 10", "LOG10(:value)"),
    ("log2", "logarithm to base 2", "LN(:value) / 0.6931471805599453e0"),
):
    define(
        f"{_name}(value: double) -> double",
        f"The {_words}; null unless the value is above zero.",
        nulls="also otherwise",
        sql=_portable(f"CASE WHEN :value > 0 THEN {_template} END"),
    )
define(
    "log(base: double, value?: double) -> double",
    "The logarithm to the base. With one argument, the natural logarithm.",
    example="log(2, x)",
    typed=_typed_log,
    nulls="also otherwise",
    sql=_log,
)
define("sign(value: double) -> double", "-1, 0 or 1.", aliases="signum", sql=_sign)
for _name, _words in {"sin": "sine", "cos": "cosine", "tan": "tangent"}.items():
    _finite = f"CASE WHEN abs(:value) >= {INFINITY} THEN {NAN} ELSE {_name}(:value) END"
    define(
        f"{_name}(value: double) -> double",
        f"The {_words} of an angle in radians.",
        sql=_portable(f"{_name}(:value)"),
        duckdb=_finite,
        postgres=_finite,
    )
for _name, _words in {"asin": "sine", "acos": "cosine"}.items():
    _bounded = f"CASE WHEN abs(:value) > 1 THEN {NAN} ELSE {_name}(:value) END"
    define(
        f"{_name}(value: double) -> double",
        f"The angle with this {_words}; NaN outside -1 to 1.",
        sql=Unsupported(_NO_NAN),
        duckdb=_bounded,
        postgres=_bounded,
    )
define("atan(value: double) -> double", "The angle with this tangent.", sql=_portable("ATAN(:value)"))
define("atan2(y: double, x: double) -> double", "The angle of a point.", sql=_portable("ATAN2(:y + 0, :x + 0)"))
define("tanh(value: double) -> double", "The hyperbolic tangent.", duckdb="tanh(:value)", postgres="tanh(:value)")
define("degrees(value: double) -> double", "Radians as degrees.", sql=Rewrite("value * 57.29577951308232e0"))
define("radians(value: double) -> double", "Degrees as radians.", sql=Rewrite("value * 0.017453292519943295e0"))
define("pi() -> double", "The number π.", typed=lambda: literal(3.141592653589793))
define("e() -> double", "Euler's number.", typed=lambda: literal(2.718281828459045))
define(
    "rand(seed?: any) -> double",
    "A random number from 0 up to 1.",
    aliases="random",
    typed=_unseeded("rand"),
    nulls="never",
    sql="random()",
    mysql="RAND()",
    sqlite="(random() & 9007199254740991) / 9007199254740992.0",
)
define(
    "uuid() -> string",
    "A random UUID.",
    partial=True,
    nulls="never",
    duckdb="CAST(uuid() AS TEXT)",
    postgres="CAST(gen_random_uuid() AS TEXT)",
    mysql=Unsupported("its UUIDs are made from the time, not at random"),
)
