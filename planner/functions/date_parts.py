"""This module defines the functions that take dates and timestamps apart, cut them short and put them together."""

from contextlib import suppress
from datetime import date
from decimal import Decimal

from planner.expressions.coercion import Unlisted, cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.date_arithmetic import DAYS
from planner.functions.entry import Family, call
from planner.sql.forms import CallContext, require
from planner.types import BIGINT, DATE, TIMESTAMP, decimal

define = Family("Dates and times")

_MICROSECONDS = (-(2**58), 2**58)  # These bound the time from 1970 to any in the years 1 to 9999.
_PARTS = {
    "year": "year y years yr yrs",
    "quarter": "quarter qtr",
    "month": "month mon mons months",
    "weekofyear": "week w weeks",
    "day": "day d days",
    "dayofweek": "dayofweek dow",
    "dayofyear": "doy",
    "hour": "hour h hours hr hrs",
    "minute": "minute m min mins minutes",
}

for _name, _aliases, _help, _within in (
    ("year", "", "The year.", (0, 9999)),
    ("quarter", "", "The quarter, from 1 to 4.", (1, 4)),
    ("month", "", "The month, from 1 to 12.", (1, 12)),
    ("day", "dayofmonth", "The day of the month.", (1, 31)),
):
    define(f"{_name}(day: date) -> int", _help, aliases=_aliases, within=_within)
define("dayofweek(day: date) -> int", "The day of the week, from 1 for Sunday.", within=(1, 7))
define(
    "weekday(day: date) -> int",
    "The day of the week, from 0 for Monday.",
    within=(0, 6),
    rewrite="(dayofweek(day) + 5) % 7",
)
define("dayofyear(day: date) -> int", "The day of the year, from 1.", within=(1, 366))
define(
    "weekofyear(day: date) -> int",
    "The ISO week: weeks start on Monday, and the first holds January 4.",
    within=(1, 53),
)
for _name, _last in {"hour": 23, "minute": 59, "second": 59}.items():
    define(f"{_name}(moment: time) -> int", f"The {_name}, from 0 to {_last}.", within=(0, _last))


def _typed_part(field: Expr, value: Expr) -> Expr:
    name = str(getattr(field, "value", "")).lower()
    if value.type.is_temporal:
        if function := next((function for function, names in _PARTS.items() if name in names.split()), None):
            return call(function, value)
        if name in ("dayofweek_iso", "dow_iso"):
            return call("+", call("weekday", value), literal(1))
        if name == "yearofweek":  # This is the year of the week's Thursday.
            return call("year", call("date_add", value, call("-", literal(3), call("weekday", value))))
        if name in ("second", "s", "sec", "seconds", "secs"):
            return Call("date_part", (literal("second"), value), decimal(8, 6))
    raise Unlisted(f"there is no part '{name}' of {value.type}")


def _seconds(context: CallContext) -> Expr:
    micros = cast(context.spark("pmod(unix_micros(value), 60000000)"), decimal(8))
    return cast(call("*", micros, literal(Decimal("0.000001"))), context.type)


def _typed_make_date(*parts: Expr) -> Expr:
    if all(isinstance(part, Literal) for part in parts):
        with suppress(ValueError, TypeError):
            return literal(date(*(getattr(part, "value", 0) for part in parts)))
    return Call("make_date", parts, DATE)


def _from_seconds(context: CallContext) -> Expr:
    require(context["seconds"].type.is_integral, "it takes whole seconds only")
    return context.spark("timestamp_micros(cast(seconds AS bigint) * 1000000)")


define(
    "date_part(field: string, value: any) -> varies",
    "One part, such as 'YEAR' or 'DOW'. Also written extract(YEAR FROM value). Seconds have their fraction.",
    example="extract(YEAR FROM day)",
    aliases="datepart extract",
    typed=_typed_part,
    rewrite=_seconds,
)
define(
    "trunc(day: date, unit: string) -> date",
    "The first day of the 'YEAR', 'QUARTER', 'MONTH' or 'WEEK'.",
    nulls="also otherwise",
)
define(
    "date_trunc(unit: string, moment: time) -> timestamp",
    "The start of the 'YEAR', 'QUARTER', 'MONTH', 'WEEK', 'DAY', 'HOUR', 'MINUTE' or 'SECOND'.",
    nulls="also otherwise",
)
define(
    "make_date(year: int, month: int, day: int) -> date",
    "The date with these parts.",
    example="make_date(n, 1, 31)",
    typed=_typed_make_date,
    raises=True,
)
define("unix_micros(moment: time) -> bigint", "The microseconds since 1970.", within=_MICROSECONDS)
for _name, _words, _size in (("unix_seconds", "seconds", 10**6), ("unix_millis", "milliseconds", 1000)):
    define(
        f"{_name}(moment: time) -> bigint",
        f"The whole {_words} since 1970.",
        within=(_MICROSECONDS[0] // _size, _MICROSECONDS[1] // _size),
        rewrite=f"(unix_micros(moment) - pmod(unix_micros(moment), {_size})) div {_size}",
    )
define("unix_date(day: date) -> int", "The days since 1970.", within=DAYS, rewrite="datediff(day, DATE '1970-01-01')")
define(
    "date_from_unix_date(days: int) -> date",
    "The date that many days after 1970 began.",
    rewrite="DATE '1970-01-01' + days",
)
define(
    "timestamp_micros(micros: integral) -> timestamp",
    "The timestamp that many microseconds after 1970 began.",
    typed=lambda micros: Call("timestamp_micros", (cast(micros, BIGINT),), TIMESTAMP),
)
define(
    "timestamp_millis(millis: integral) -> timestamp",
    "The timestamp that many milliseconds after 1970 began.",
    raises=True,
    rewrite="timestamp_micros(cast(millis AS bigint) * 1000)",
)
define(
    "timestamp_seconds(seconds: numeric) -> timestamp",
    "The timestamp that many seconds after 1970 began.",
    example="timestamp_seconds(n)",
    raises=True,
    nulls="also otherwise",
    rewrite=_from_seconds,
)
