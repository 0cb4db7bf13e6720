"""This module defines the functions of doubles."""

from planner.expressions.coercion import Unlisted, literal
from planner.expressions.nodes import Call, Expr
from planner.functions.entry import Family, call
from planner.sql.forms import CallContext, require
from planner.types import DOUBLE

define = Family("Mathematics")


def _typed_log(first: Expr, value: Expr | None = None) -> Expr:
    return call("ln", first) if value is None else Call("log", (first, value), DOUBLE)


def _log(context: CallContext) -> Expr:
    require(context.known("base") not in (None, 1), "its base must be a constant other than 1", "ln(x) / ln(base)")
    return context.spark("ln(value) / nullif(ln(base), 0)")


def _typed_rand(*seed: Expr) -> Expr:
    if seed:
        raise Unlisted("only Spark has its own sequence for a seed")
    return Call("rand", (), DOUBLE)


define("sqrt(value: double) -> double", "The square root; NaN below zero.")
define("cbrt(value: double) -> double", "The cube root.")
define(
    "power(base: double, exponent: double) -> double",
    "The base raised to the exponent.",
    example="power(x, 2)",
    aliases="pow",
)
define("exp(value: double) -> double", "e raised to the value.")
for _name, _words in {
    "ln": "natural logarithm",
    "log10": "logarithm to base 10",
    "log2": "logarithm to base 2",
}.items():
    define(
        f"{_name}(value: double) -> double",
        f"The {_words}; null unless the value is above zero.",
        nulls="also otherwise",
    )
define(
    "log(base: double, value?: double) -> double",
    "The logarithm to the base. With one argument, the natural logarithm.",
    example="log(2, x)",
    typed=_typed_log,
    nulls="also otherwise",
    rewrite=_log,
)
define("sign(value: double) -> double", "-1, 0 or 1.", aliases="signum")
for _name, _words in {"sin": "sine", "cos": "cosine", "tan": "tangent"}.items():
    define(f"{_name}(value: double) -> double", f"The {_words} of an angle in radians.")
for _name, _words in {"asin": "sine", "acos": "cosine"}.items():
    define(f"{_name}(value: double) -> double", f"The angle with this {_words}; NaN outside -1 to 1.")
define("atan(value: double) -> double", "The angle with this tangent.")
define("atan2(y: double, x: double) -> double", "The angle of a point.")
define("tanh(value: double) -> double", "The hyperbolic tangent.")
define("degrees(value: double) -> double", "Radians as degrees.", rewrite="value * 57.29577951308232e0")
define("radians(value: double) -> double", "Degrees as radians.", rewrite="value * 0.017453292519943295e0")
define("pi() -> double", "The number π.", typed=lambda: literal(3.141592653589793))
define("e() -> double", "Euler's number.", typed=lambda: literal(2.718281828459045))
define(
    "rand(seed?: any) -> double", "A random number from 0 up to 1.", aliases="random", typed=_typed_rand, nulls="never"
)
define("uuid() -> string", "A random UUID.", overloaded=True, nulls="never")
