"""These define functions by others, in Spark's SQL. Each holds wherever its parts do, so it has no probe of its own."""

from collections.abc import Callable
from itertools import chain

from planner.expressions.build import call as typed_call
from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions import FUNCTIONS
from planner.sql.forms import CallContext, Form, require
from planner.sql.standard import rewritten
from planner.sql.standard.dates import unit_of
from planner.types import TIMESTAMP, TIMESTAMP_NTZ

_MOST_LISTED = 20  # The definitions over a list grow with its square.
_FIRST_DAYS = {
    "year": "add_months(trunc(day, 'month'), 1 - month(day))",
    "quarter": "add_months(trunc(day, 'month'), -((month(day) - 1) % 3))",
    "month": "date_add(day, 1 - day(day))",
    "week": "date_add(day, -weekday(day))",
}
_SECONDS_OF_DAY = {
    "hour": "hour(moment) * 3600",
    "minute": "hour(moment) * 3600 + minute(moment) * 60",
    "second": "hour(moment) * 3600 + minute(moment) * 60 + second(moment)",
}
_MULTIPLES = {"YEAR": ("MONTH", 12), "QUARTER": ("MONTH", 3), "WEEK": ("DAY", 7)}


def _in(call: CallContext) -> Expr:
    value, *items = call.args
    return typed_call("or", *(typed_call("=", value, item) for item in items))


def _extreme(call: CallContext) -> Expr:
    """Each value is taken if it is not null and no later one beats it."""
    values = [value for value in call.args if value != Literal(None, value.type)] or [call.args[0]]
    require(len(values) <= _MOST_LISTED, "it has too many arguments")
    text = f"other IS NULL OR value {'>=' if call.name == 'greatest' else '<='} other"

    def wins(at: int) -> Expr:
        others = (call.spark(text, value=values[at], other=other) for other in values[at + 1 :])
        return typed_call("and", typed_call("isnotnull", values[at]), *others)

    branches = chain.from_iterable((wins(at), value) for at, value in enumerate(values[:-1]))
    return typed_call("case", *branches, values[-1]) if len(values) > 1 else values[0]


def _concat_ws(call: CallContext) -> Expr:
    parts = call.args[1:]
    require(not any(part.type.is_nested for part in parts), "it has no arrays")
    require(0 < len(parts) <= _MOST_LISTED, "it has too many arguments")
    pieces = [call.spark("coalesce(part, '')", part=parts[0])]
    for at, part in enumerate(parts[1:], 1):
        follows = typed_call("or", *(typed_call("isnotnull", earlier) for earlier in parts[:at]))
        pieces.append(call.spark("coalesce(if(follows, separator, '') || part, '')", follows=follows, part=part))
    return call.spark("if(separator IS NOT NULL, joined, NULL)", joined=typed_call("concat", *pieces))


def _right(call: CallContext) -> Expr:
    if (count := call.known("count")) is not None:
        return call.spark("substring(text, greatest(length(text) - kept, 0) + 1)", kept=literal(max(count, 0)))
    return call.spark("substring(text, if(count > length(text), 1, length(text) - if(count < 0, 0, count) + 1))")


def _trunc(call: CallContext) -> Expr:
    return call.spark(_FIRST_DAYS[unit]) if (unit := unit_of(call)) in _FIRST_DAYS else literal(None, call.type)


def _date_trunc(call: CallContext) -> Expr:
    unit = unit_of(call)
    if unit in _SECONDS_OF_DAY:
        midnight = call.spark("cast(date(moment) AS timestamp_ntz)")
        return call.spark(f"timestamp(timestampadd(SECOND, {_SECONDS_OF_DAY[unit]}, midnight))", midnight=midnight)
    require(unit == "day" or unit in _FIRST_DAYS, f"it cannot cut a time to the {unit}")
    return cast(call.spark("date(moment)" if unit == "day" else "trunc(moment, unit)"), TIMESTAMP)


def _timestampadd(call: CallContext) -> Expr:
    unit, count, moment = call.args
    if moment.type == TIMESTAMP:
        return cast(Call("timestampadd", (unit, count, cast(moment, TIMESTAMP_NTZ)), TIMESTAMP_NTZ), TIMESTAMP)
    require(call.constant("unit") in _MULTIPLES, "it does not move a time by this unit as Spark does")
    smaller, times = _MULTIPLES[call.constant("unit")]
    return call.spark(f"timestampadd({smaller}, count * {times}, moment)")


def _spark(text: str) -> Callable[[CallContext], Expr]:
    return lambda call: call.spark(text)


_DEFINITIONS: dict[str, Form] = {
    "in": _in,
    "<=>": _spark("(a IS NULL AND b IS NULL) OR (a IS NOT NULL AND b IS NOT NULL AND a = b)"),
    "nullif": _spark("if(value = other, NULL, value)"),
    "greatest": _extreme,
    "least": _extreme,
    "^": _spark("(a | b) & ~(a & b)"),
    "concat_ws": _concat_ws,
    "left": _spark("substring(text, 1, count)"),
    "right": _right,
    "ilike": lambda call: call.spark("lower(text) LIKE lowered", lowered=literal(call.constant("pattern").lower())),
    "date_sub": _spark("date_add(day, -days)"),
    "last_day": _spark("date_add(add_months(trunc(day, 'month'), 1), -1)"),
    "quarter": _spark("int((month(day) + 2) div 3)"),
    "dayofweek": _spark("(datediff(day, DATE '1970-01-04') + 7000000) % 7 + 1"),
    "weekday": _spark("(datediff(day, DATE '1970-01-05') + 7000000) % 7"),
    "dayofyear": _spark("datediff(day, trunc(day, 'year')) + 1"),
    "weekofyear": _spark("int((dayofyear(date_add(day, 3 - weekday(day))) + 6) div 7)"),
    "trunc": _trunc,
    "date_trunc": _date_trunc,
    "timestampadd": _timestampadd,
    "unix_seconds": _spark(f"datediff(moment, DATE '1970-01-01') * 86400L + ({_SECONDS_OF_DAY['second']})"),
}


def definition_of(function: str) -> Form | None:
    """Returns one of these definitions, or else the catalogue's own."""
    return _DEFINITIONS.get(function) or (rewritten if FUNCTIONS[function].rewrite else None)
