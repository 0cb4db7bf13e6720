"""This module defines the functions that move dates and timestamps, and that measure between them."""

import calendar
import re
from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from planner.diagnostics import Problem, suggest
from planner.expressions.coercion import Unlisted, cast, literal, unheld
from planner.expressions.nodes import Call, Expr, Literal, Ref
from planner.functions.entry import Family, call
from planner.sql.forms import CallContext, require
from planner.types import (
    BIGINT,
    DATE,
    DAY_INTERVAL,
    INT,
    MONTH_INTERVAL,
    STRING,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    VOID,
    DataType,
)

define = Family("Dates and times")

MONTHS = {"YEAR": 12, "QUARTER": 3, "MONTH": 1}
MICROSECONDS = {
    "WEEK": 604_800_000_000,
    "DAY": 86_400_000_000,
    "HOUR": 3_600_000_000,
    "MINUTE": 60_000_000,
    "SECOND": 1_000_000,
    "MILLISECOND": 1000,
    "MICROSECOND": 1,
}
DAYS = (-3_700_000, 3_700_000)  # These bound the days between any two dates of the years 1 to 9999.
_AMOUNT = re.compile(r"\s*([+-]?\d+(?:\.\d{1,6}(?=\s+second))?)\s+([a-z]+?)s?\b\s*", re.I)


def _amounts(interval: Expr) -> list[tuple[Decimal, str]]:
    """Returns the amounts and units of `INTERVAL 1 DAY 2 HOURS`, or nothing for any other expression."""
    if not (isinstance(interval, Call) and interval.function == "interval"):
        return []
    words = getattr(interval.args[0], "value", "")
    amounts = [(Decimal(number), unit.upper()) for number, unit in _AMOUNT.findall(words)]
    known = all(unit != "QUARTER" and unit in MONTHS | MICROSECONDS for _, unit in amounts)
    return amounts if known and not _AMOUNT.sub("", words) else []


def length_of(interval: Expr) -> int | None:
    """Returns the length of a constant interval, in months or in microseconds."""
    amounts, sizes = _amounts(interval), MONTHS if interval.type == MONTH_INTERVAL else MICROSECONDS
    return int(sum(amount * sizes[unit] for amount, unit in amounts)) if amounts else None


def as_microseconds(interval: Expr) -> Expr | None:
    """Returns a constant interval, or the time between two others, as a number that every engine can compare."""
    if isinstance(interval, Call) and interval.function == "elapsed":
        return call("timestampdiff", literal("MICROSECOND"), *reversed(interval.args))
    length = length_of(interval) if interval.type == DAY_INTERVAL else None
    return None if length is None else literal(length, BIGINT)


def _typed_interval(words: Expr) -> Expr:
    text = str(getattr(words, "value", ""))
    units = {unit.upper() for unit in re.findall(r"([a-z]+?)s?\b", text, re.I)} - {"TO"}
    if unknown := units - {*MONTHS, *MICROSECONDS}:
        raise Problem(
            f"'{unknown.pop().lower()}' is no unit of an interval",
            "Use years, months, weeks, days, hours, minutes or seconds.",
        )
    if not units or (units & MONTHS.keys() and units - MONTHS.keys()):
        raise Problem("an interval is either years and months, or days and less", "Add the two one after the other.")
    return Call("interval", (words,), MONTH_INTERVAL if units & MONTHS.keys() else DAY_INTERVAL)


def shifted(operator: str, a: Expr, b: Expr) -> Expr:
    """Returns a typed `+` or `-` of which an operand is a date, a timestamp or an interval."""
    a, b = unheld(a), unheld(b)
    if operator == "+" and b.type.is_temporal and not a.type.is_temporal:
        a, b = b, a
    if operator in "+-" and a.type.is_temporal:
        if a.type == DATE and b.type.is_integral:
            return call("date_add" if operator == "+" else "date_sub", a, b)
        if moved := _by_interval(a, b, 1 if operator == "+" else -1):
            return moved
        if operator == "-" and b.type.is_temporal:
            return Call("elapsed", (a, b), DAY_INTERVAL)
    if a.type.is_temporal and b.type.is_numeric:
        raise Problem(f"{operator} does not take {a.type} and {b.type}", "Add an interval, such as INTERVAL 1 DAY.")
    raise Unlisted(f"{operator} does not take {a.type} and {b.type}")


def interval_as_number(interval: Expr, type: DataType) -> Expr:
    """Returns an interval in its last unit, as a cast counts it. A column's type does not tell which unit that is."""
    if isinstance(interval, Call) and interval.function == "elapsed" and all(a.type == DATE for a in interval.args):
        return call("datediff", *interval.args)
    if isinstance(interval, Call) and interval.function == "elapsed" and type.is_integral:
        return call("timestampdiff", literal("SECOND"), *reversed(interval.args))
    if isinstance(interval, Ref):
        raise Problem("the unit of this interval is not known here", "Use datediff or timestampdiff on the two times.")
    return interval


def _by_interval(moment: Expr, interval: Expr, sign: int) -> Expr | None:
    times: Expr = literal(1, BIGINT)
    if isinstance(interval, Call) and interval.function == "spark:*":  # As in n * INTERVAL 1 DAY.
        interval, times = sorted(interval.args, key=lambda arg: arg.type.is_numeric)
    if not (amounts := _amounts(interval)) or not times.type.is_integral:
        return None
    sizes = MONTHS if interval.type == MONTH_INTERVAL else MICROSECONDS
    total = sign * (length_of(interval) or 0)
    unit = "MONTH" if sizes is MONTHS else next(u for u in list(sizes)[1:] if total % sizes[u] == 0)
    count: Expr = literal(total // sizes[unit])
    is_plain = times == literal(1, BIGINT)
    count = count if is_plain else call("*", cast(times, BIGINT), count)
    if moment.type == DATE and sizes is MONTHS:
        return call("add_months", moment, count)
    if moment.type == DATE and is_plain and all(unit in ("DAY", "WEEK") for _, unit in amounts):
        return call("date_add", moment, cast(count, INT))
    return call("timestampadd", literal(unit), count, moment)


def _typed_days(sign: int, day: Expr, days: Expr) -> Expr:
    days = cast(days, INT)
    if isinstance(days, Literal) and days.value is not None:
        if isinstance(day, Literal) and day.value and 0 < day.value.toordinal() + sign * days.value < 3_652_060:
            return literal(day.value + timedelta(sign * days.value))
        return Call("date_add", (day, literal(sign * days.value, INT)), DATE)
    return Call("date_add" if sign > 0 else "date_sub", (day, days), DATE)


def _typed_months(day: Expr, months: Expr) -> Expr:
    if isinstance(day, Literal) and isinstance(months, Literal) and None not in (day.value, months.value):
        year, month = divmod(day.value.year * 12 + day.value.month - 1 + months.value, 12)
        if 1 <= year <= 9999:
            return literal(date(year, month + 1, min(day.value.day, calendar.monthrange(year, month + 1)[1])))
    return Call("add_months", (day, months), DATE)


def time_unit(unit: Expr) -> Literal:
    name = str(getattr(unit, "value", "")).upper().replace("DAYOFYEAR", "DAY")
    if name not in MONTHS | MICROSECONDS:
        raise Problem(f"'{name}' is not a unit of time", suggest(name, [*MONTHS, *MICROSECONDS], "units"))
    return literal(name)


def _typed_timestampadd(unit: Expr, count: Expr, moment: Expr) -> Expr:
    if not moment.type.is_temporal and moment.type not in (STRING, VOID):
        raise Problem(f"timestampadd moves a timestamp, not {moment.type}")
    moment = moment if moment.type == TIMESTAMP_NTZ else cast(moment, TIMESTAMP)
    return Call("timestampadd", (time_unit(unit), count, moment), moment.type)


def _timestampdiff(context: CallContext) -> Expr:
    unit = context.constant("unit")
    if unit in MICROSECONDS:
        return context.spark("(unix_micros(finish) - unix_micros(start)) div size", size=literal(MICROSECONDS[unit]))
    # As java.time counts: the last day is whole only once its time has come, and a month once its day has.
    times = {f"{name}_time": context.spark(f"pmod(unix_micros({name}), 86400000000)") for name in ("start", "finish")}
    day = context.spark(
        """date_add(finish, CASE WHEN date(finish) > date(start) AND finish_time < start_time THEN -1
        WHEN date(finish) < date(start) AND finish_time > start_time THEN 1 ELSE 0 END)""",
        **times,
    )
    months = "((year(last) - year(start)) * 12 + month(last) - month(start)) * 32 + day(last) - day(start)"
    return context.spark(f"({months}) div size", last=day, size=literal(32 * MONTHS[unit]))


def _months_between(context: CallContext) -> Expr:
    months = context.spark("(year(finish) - year(start)) * 12 + month(finish) - month(start)")
    seconds = (
        "(day(finish) - day(start)) * 86400 + pmod(unix_seconds(finish), 86400) - pmod(unix_seconds(start), 86400)"
    )
    exact = context.spark(f"months + ({seconds}) / 2678400", months=months)
    whole = "day(finish) = day(start) OR (date(finish) = last_day(finish) AND date(start) = last_day(start))"
    rounded = "floor(exact * 1e8 + 0.5) / 1e8" if context.constant("rounded") else "exact"
    return context.spark(f"if({whole}, months, {rounded})", months=months, exact=exact)


def _next_day(context: CallContext) -> Expr:
    names = [day.lower() for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")]
    given = context.constant("weekday").lower()
    numbers = [at for at, name in enumerate(names) if given in (name, name[:2], name[:3])]
    require(numbers, "its weekday is not one")
    return context.spark("date_add(day, 7 - pmod(weekday(day) - target, 7))", target=literal(numbers[0]))


define(
    "interval(words: string) -> varies",
    "INTERVAL 3 DAYS, INTERVAL 1 YEAR 6 MONTHS: a length of time to add to a date or a timestamp.",
    example="day + INTERVAL 3 DAYS",
    typed=_typed_interval,
)
for _name, _aliases, _sign in (("date_add", "dateadd", 1), ("date_sub", "", -1)):
    define(
        f"{_name}(day: date, days: integral) -> date",
        f"The date that many days {'later' if _sign > 0 else 'earlier'}.",
        aliases=_aliases,
        typed=partial(_typed_days, _sign),
    )
define(
    "add_months(day: date, months: int) -> date",
    "The date that many months later, or the last of that month if it is shorter.",
    typed=_typed_months,
)
define(
    "timestampadd(unit: string, count: bigint, moment: any) -> varies",
    "The timestamp that many units later, as in timestampadd(HOUR, 3, ts).",
    example="timestampadd(HOUR, n, ts)",
    typed=_typed_timestampadd,
)
define(
    "datediff(finish: date, start: date) -> int",
    "The days from the start to the finish.",
    aliases="date_diff",
    within=DAYS,
)
define(
    "elapsed(finish: any, start: any) -> varies",
    "finish - start, of dates or timestamps: an interval.",
    example="ts - day",
    typed=lambda finish, start: shifted("-", finish, start),
)
define(
    "timestampdiff(unit: string, start: time, finish: time) -> bigint",
    "The whole units from the start to the finish, as in timestampdiff(HOUR, a, b).",
    example="timestampdiff(DAY, day, ts)",
    typed=lambda unit, start, finish: Call("timestampdiff", (time_unit(unit), start, finish), BIGINT),
    within=(-(2**59), 2**59),
    rewrite=_timestampdiff,
)
define(
    "months_between(finish: time, start: time, rounded: boolean = true) -> double",
    "The months from the start to the finish. A part of one counts in 31sts.",
    rewrite=_months_between,
)
define("last_day(day: date) -> date", "The last day of the month.")
define(
    "next_day(day: date, weekday: string) -> date",
    "The first later date that is this day of the week, such as 'Mon'.",
    example="next_day(day, 'Mon')",
    raises=True,
    rewrite=_next_day,
)
