"""Standard forms of the functions that compute on, compare and order values that are carried as text."""

from collections.abc import Callable

from planner.expressions.coercion import whole_digits
from planner.sql.expressions.failures import column_in_reason
from planner.sql.expressions.stored import uncast_number
from planner.sql.forms import CallContext, Forms, Tree, each
from planner.sql.regex import matches
from planner.types import decimal

# The first have standard forms, and the second rewrites. Some of each need regular expressions.
CONVERSIONS = "carried:decimal carried:try_decimal carried:clock carried:seconds carried:places"
KEYS = "carried:unpadded carried:number_order carried:json carried:host carried:lower_hex"


def as_decimal(
    call: CallContext,
    has_pattern: Callable[[CallContext, Tree, str], Tree] = matches,
    failure: Callable[[str], str] = "FAIL('{}')".format,
) -> Tree:
    """Returns the number if it is exact in the call's type. Otherwise it raises, or gives null if it is lenient."""
    type, whole = call.type, whole_digits(call.type)
    value = uncast_number(call.renderer, call["value"])
    if value is not None:
        fits = call.sql(f"ABS(:x) < 1{'0' * whole} AND :x = ROUND(:x, {type.scale})", x=value)
    else:
        value = call.tree(call["value"])
        fits = has_pattern(call, value, f"-?0*[0-9]{{0,{whole}}}(?:[.][0-9]{{0,{type.scale}}}0*)?")
    holes = {"fits": fits, "x": value, "y": call.typed(value.copy())}
    if "name" not in call:
        return call.sql("CASE WHEN :fits THEN :y END", **holes)
    reason = f"{column_in_reason(call.constant('name'))} has a value that is no {type}; declare its type under `schema`"
    return call.sql(f"CASE WHEN :fits THEN :y WHEN :x IS NOT NULL THEN {failure(reason)} END", **holes)


def _seconds(call: CallContext) -> Tree:
    """Databases print `1 year 2 mons -3 days +04:05:06`, and count a month as 30 days when they compare intervals."""

    def number(pattern: str) -> Tree:
        found = call.spark(f"regexp_extract(value, '{pattern}', 1)")
        return call.typed(call.sql("COALESCE(NULLIF(:found, ''), '0')", found=found), decimal(18, 6))

    years, months, days = (number(f"(-?[0-9]+) {unit}") for unit in ("year", "mon", "day"))
    hours, minutes, seconds = map(number, ("([0-9]+):", ":([0-9]+):", ":([0-9.]+)$"))
    sign = call.spark("CASE WHEN value RLIKE '-[0-9]+:' THEN -1 WHEN value IS NOT NULL THEN 1 END")
    parts = {"y": years, "m": months, "d": days, "h": hours, "n": minutes, "s": seconds}
    wide = {name: call.typed(part, decimal(20, 6)) for name, part in parts.items()}
    template = ":y * 31104000 + :m * 2592000 + :d * 86400 + :sign * (:h * 3600 + :n * 60 + :s)"
    return call.typed(call.sql(template, sign=sign, **wide))


def _places(call: CallContext) -> Tree:
    mantissa = call.spark("regexp_replace(value, '[eE].*|[^0-9.]', '')")
    digits = call.spark("nullif(length(rtrim('0', replace(m, '.', ''))), 0)", m=mantissa)
    whole = call.spark("length(regexp_extract(value, '^[^0-9.]*([0-9]*)', 1))")
    written = call.spark("regexp_extract(value, '[eE][+]?(-?[0-9]{1,5})', 1)")
    exponent = call.typed(call.sql("COALESCE(NULLIF(:written, ''), '0')", written=written))
    return call.sql(":digits - :whole - :exponent", digits=digits, whole=whole, exponent=exponent)


FORMS: Forms = {
    **each("carried:decimal carried:try_decimal", as_decimal),
    "carried:clock": lambda call: call.typed(call.spark("replace(value, ':', '')")),
    "carried:seconds": _seconds,
    "carried:places": _places,
    "carried:printed": lambda call: call.typed(call["value"]),
}
