"""Standard forms of rounding, of number formats and of functions of doubles.

Where Spark gives NaN, infinity or null, engines raise or give something else. Spark also rounds a double as it is
printed, so that 2.675 becomes 2.68.
"""

from decimal import Decimal
from functools import partial

from planner.expressions import build
from planner.expressions.coercion import as_decimal, cast, is_exact, literal, whole_digits
from planner.expressions.nodes import Call, Expr
from planner.functions.bounds import never_negative
from planner.sql.forms import CallContext, Forms, Tree, Unsupported, each, require
from planner.types import BIGINT, DOUBLE, MAX_PRECISION, STRING, decimal

NAN, INFINITY = (f"CAST('{word}' AS DOUBLE PRECISION)" for word in ("NaN", "Infinity"))
NO_NAN = "it has no NaN or infinity, which Spark can give here"
UNDEFINED_POWER = f"WHEN abs(:base) = 1 AND NOT abs(:exponent) < {INFINITY} THEN {NAN}"  # C gives 1, and Java NaN.


def _root(call: CallContext, general: str = "") -> str:
    if never_negative(call["value"]):
        return "SQRT(:value)"
    require(general, NO_NAN, "sqrt(abs(x))")
    return general


def power(call: CallContext, general: str = "") -> str:
    """The template `general` serves the arguments for which the result may be NaN or infinite."""
    exponent = call.known("exponent")
    if exponent is not None and 0 <= exponent <= 8 and (exponent == int(exponent) or never_negative(call["base"])):
        return "POWER(:base, :exponent)"
    require(general, NO_NAN, "a constant exponent from 0 to 8")
    return general


def _sign(call: CallContext, has_nan: bool = False) -> Tree:
    value = call["value"]
    if isinstance(value, Call) and value.function == "cast" and value.args[0].type.is_numeric:
        value = value.args[0]
    nan = f"WHEN :x = {NAN} THEN {NAN} " * (has_nan and value.type.is_floating)
    return call.sql(f"CASE {nan}WHEN :x > 0 THEN 1 WHEN :x < 0 THEN -1 WHEN :x = 0 THEN 0 END", x=value)


def rounded(call: CallContext, double: str = "{}") -> Tree | Expr:
    """Returns `round` or `bround`. The format `double` makes a double of a number such as 1e2."""
    value, places = call["value"], call.constant("places")
    require(abs(places) <= 18, "it rounds to at most 18 places")
    if value.type.is_floating:
        return _rounded_double(call, places, double.format(f"1e{abs(places)}"))
    if places >= value.type.scale or (places >= 0 and call.name == "round"):
        return cast(value, call.type)
    if call.name == "bround":  # A half after an even digit goes toward zero.
        half = Decimal(5).scaleb(-places - 1)
        inward = "round(if(value < 0, value + half, value - half), places)"
        text = f"if(abs(value % period) = half, {inward}, round(value, places))"
        return cast(call.spark(text, half=literal(half), period=literal(half * 4)), call.type)
    if value.type.is_integral and value.type != BIGINT:
        text = "(cast(value AS bigint) + if(value < 0, -half, half)) div unit * unit"
        return cast(call.spark(text, half=literal(10**-places // 2), unit=literal(10**-places)), call.type)
    wide = decimal(min(MAX_PRECISION, as_decimal(value.type).precision + 1), value.type.scale)
    tens = call.sql(f"ROUND(:x, {places})", x=call.typed(value, wide))
    whole = decimal(min(MAX_PRECISION, whole_digits(wide) + 1))
    return cast(call.expr(call.typed(tens, whole), whole), call.type)


def _rounded_double(call: CallContext, places: int, unit: str) -> Tree:
    """The half between two results comes from one correct division, so it is the double that prints as that half."""
    require(call.type == DOUBLE, f"it rounds a {call.type} otherwise than Spark")
    up, down = (f" * {unit}", f" / {unit}") if places > 0 else (f" / {unit}", f" * {unit}") if places else ("", "")
    whole = f"FLOOR(ABS(:value){up})"
    half = f"({whole} + 0.5){down}"
    goes_up = f"ABS(:value) >= {half}"
    if call.name == "bround":
        goes_up = f"ABS(:value) > {half} OR (ABS(:value) = {half} AND FLOOR({whole} / 2) * 2 <> {whole})"
    size = f"({whole} + CASE WHEN {goes_up} THEN 1 ELSE 0 END){down}"
    signed = f"CASE WHEN :value < 0 THEN -1 ELSE 1 END * {size} + 0"  # Adding zero turns -0.0 into 0.0.
    return call.sql(f"CASE WHEN ABS(:value) < 4e{15 - places} THEN {signed} ELSE :value END")


def _floor_or_ceil(call: CallContext, has_nan: bool = False) -> Tree | Expr:
    tree = call.sql(f"{call.name}(:value)")
    if call.type != BIGINT:
        return call.typed(tree)
    return call.spark("cast(nanvl(whole, 0) AS bigint)" if has_nan else "bigint(whole)", whole=call.expr(tree, DOUBLE))


def format_number(call: CallContext, with_commas: str) -> Expr:
    """The template `with_commas` prints the `:whole` part with commas between its thousands."""
    value, places = call["value"], call.constant("places")
    require(is_exact(value.type), "it rounds a double otherwise than Java", "a cast to a decimal")
    require(0 <= places <= 18 and value.type.precision - value.type.scale + places < 38, "it would need over 38 digits")
    size = call.spark(f"abs(bround({'cast(value AS decimal(20))' if value.type.is_integral else 'value'}, places))")
    digits = call.expr(call.sql(with_commas, whole=build.call("floor", size)), STRING)
    padded = cast(size, decimal(size.type.precision - size.type.scale + places, places))
    fraction = " || right(string(padded), places + 1)" * (places > 0)
    return call.spark(f"if(value < 0, '-', '') || digits{fraction}", digits=digits, padded=padded)


FORMS: Forms = {
    "sqrt": _root,
    "power": power,
    **each("cbrt exp sin cos tan atan tanh", "{name}(:value)"),
    **each("asin acos", Unsupported(NO_NAN)),
    "atan2": "ATAN2(:y + 0, :x + 0)",
    **each("ln log10", "CASE WHEN :value > 0 THEN {name}(:value) END"),
    "log2": "CASE WHEN :value > 0 THEN LN(:value) / 0.6931471805599453e0 END",
    "sign": _sign,
    "rand": "random()",
    **each("round bround", rounded),
    **each("floor ceil", _floor_or_ceil),
    **each(
        "to_char to_number try_to_number", Unsupported("its number formats are not Spark's", "format_number, or a cast")
    ),
}
# These variants serve engines whose doubles can be NaN or infinite.
WITH_NAN: Forms = {
    "sqrt": partial(_root, general=f"CASE WHEN :value < 0 THEN {NAN} ELSE SQRT(:value) END"),
    **each("sin cos tan", f"CASE WHEN abs(:value) >= {INFINITY} THEN {NAN} ELSE {{name}}(:value) END"),
    **each("asin acos", f"CASE WHEN abs(:value) > 1 THEN {NAN} ELSE {{name}}(:value) END"),
    "sign": partial(_sign, has_nan=True),
    **each("floor ceil", partial(_floor_or_ceil, has_nan=True)),
}
