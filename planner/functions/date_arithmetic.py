"""Moving dates and timestamps, and measuring between them."""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal

from sqlglot import exp

from planner.diagnostics import Problem, suggest
from planner.expressions.coercion import Unlisted, cast, literal, unheld
from planner.expressions.nodes import Call, Expr, Literal, Ref
from planner.functions.entry import Family, Unsupported, call, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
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
DAYS = (-3_700_000, 3_700_000)  # between any two dates of the years 1 to 9999
_AMOUNT = re.compile(r"\s*([+-]?\d+(?:\.\d{1,6}(?=\s+second))?)\s+([a-z]+?)s?\b\s*", re.I)


def _amounts(interval: Expr) -> list[tuple[Decimal, str]]:
    """Of `INTERVAL 1 DAY 2 HOURS`. Nothing for any other expression."""
    if not (isinstance(interval, Call) and interval.function == "interval"):
        return []
    words = getattr(interval.args[0], "value", "")
    amounts = [(Decimal(number), unit.upper()) for number, unit in _AMOUNT.findall(words)]
    known = all(unit != "QUARTER" and unit in MONTHS | MICROSECONDS for _, unit in amounts)
    return amounts if known and not _AMOUNT.sub("", words) else []


def length_of(interval: Expr) -> int | None:
    """Of a constant interval, in months or in microseconds."""
    amounts, sizes = _amounts(interval), MONTHS if interval.type == MONTH_INTERVAL else MICROSECONDS
    return int(sum(amount * sizes[unit] for amount, unit in amounts)) if amounts else None


def as_microseconds(interval: Expr) -> Expr | None:
    """Of a constant, or of the time between two others. As numbers, every engine can compare them."""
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


def _interval_on_spark(site: CallContext) -> Tree:
    words = site.constant("words")
    if fields := re.fullmatch(r"(.*?) ([a-z]+(?: to [a-z]+)?)", words, re.I) if not _amounts(site.node) else None:
        return exp.Interval(this=exp.Literal.string(fields[1]), unit=exp.Var(this=fields[2].upper()))
    return exp.Paren(this=exp.Interval(this=exp.Literal.string(words)))


def shifted(operator: str, a: Expr, b: Expr) -> Expr:
    """`+` or `-` with a date, a timestamp or an interval."""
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
    """For a cast, which counts in the interval's last unit. A column's type does not tell which that is."""
    if isinstance(interval, Call) and interval.function == "elapsed" and all(a.type == DATE for a in interval.args):
        return call("datediff", *interval.args)
    if isinstance(interval, Call) and interval.function == "elapsed" and type.is_integral:
        return call("timestampdiff", literal("SECOND"), *reversed(interval.args))
    if isinstance(interval, Ref):
        raise Problem("the unit of this interval is not known here", "Use datediff or timestampdiff on the two times.")
    return interval


def _by_interval(moment: Expr, interval: Expr, sign: int) -> Expr | None:
    times: Expr = literal(1, BIGINT)
    if isinstance(interval, Call) and interval.function == "spark:*":  # n * INTERVAL 1 DAY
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


def _typed_days(sign: int) -> Callable[[Expr, Expr], Expr]:
    def typed(day: Expr, days: Expr) -> Expr:
        days = cast(days, INT)
        if isinstance(days, Literal) and days.value is not None:
            if isinstance(day, Literal) and day.value and 0 < day.value.toordinal() + sign * days.value < 3_652_060:
                return literal(day.value + timedelta(sign * days.value))
            return Call("date_add", (day, literal(sign * days.value, INT)), DATE)
        return Call("date_add" if sign > 0 else "date_sub", (day, days), DATE)

    return typed


def _typed_months(day: Expr, months: Expr) -> Expr:
    if isinstance(day, Literal) and isinstance(months, Literal) and None not in (day.value, months.value):
        year, month = divmod(day.value.year * 12 + day.value.month - 1 + months.value, 12)
        if 1 <= year <= 9999:
            return literal(date(year, month + 1, min(day.value.day, calendar.monthrange(year, month + 1)[1])))
    return Call("add_months", (day, months), DATE)


def in_calendar(site: CallContext, tree: Tree) -> Tree:
    """MySQL and SQLite give null past the year 9999."""
    given = site.chain(
        "AND",
        [site.sql(":it IS NOT NULL", it=arg) for arg in site.args if not getattr(arg, "value", None)]
        or [site.tree(True)],
    )
    template = "COALESCE(:moved, CASE WHEN :given THEN FAIL('a date is outside the years 1 to 9999') END)"
    return site.sql(template, moved=tree, given=given)


def _days(site: CallContext) -> Tree:
    sign = "+" if site.name == "date_add" else "-"
    if site.on == "sqlite":
        return in_calendar(site, site.sql(f"date(:day, ({sign.strip('+')}:days) || ' days')"))
    return site.sql(f":day {sign} INTERVAL (:days) DAY" if site.on == "mysql" else f":day {sign} :days")


def _months_on_sqlite(site: CallContext) -> Tree:
    """Its own months run over from January 31 into March."""
    same_day = "date(:day, 'start of month', :months || ' months', (substr(:day, 9, 2) - 1) || ' days')"
    last_day = "date(:day, 'start of month', (:months + 1) || ' months', '-1 day')"
    return in_calendar(site, site.sql(f"min({same_day}, {last_day})"))


def _unit(unit: Expr) -> Expr:
    name = str(getattr(unit, "value", "")).upper().replace("DAYOFYEAR", "DAY")
    if name not in MONTHS | MICROSECONDS:
        raise Problem(f"'{name}' is not a unit of time", suggest(name, [*MONTHS, *MICROSECONDS], "units"))
    return literal(name)


def _typed_timestampadd(unit: Expr, count: Expr, moment: Expr) -> Expr:
    if not moment.type.is_temporal and moment.type not in (STRING, VOID):
        raise Problem(f"timestampadd moves a timestamp, not {moment.type}")
    moment = moment if moment.type == TIMESTAMP_NTZ else cast(moment, TIMESTAMP)
    return Call("timestampadd", (_unit(unit), count, moment), moment.type)


def _timestampadd(site: CallContext) -> Tree:
    unit, clock = site.constant("unit"), cast(site["moment"], TIMESTAMP_NTZ)
    if site.on == "sqlite" and unit in MONTHS:
        day = site.spark("add_months(moment, count * size)", size=literal(MONTHS[unit]))
        return site.sql(":day || substr(:clock, 11)", day=day, clock=clock)
    if site.on == "sqlite":
        require(MICROSECONDS[unit] >= 1_000_000, "it moves a time by whole seconds only")
        seconds = f"(:count * {MICROSECONDS[unit] // 1_000_000}) || ' seconds'"
        return in_calendar(
            site, site.sql(f"datetime(substr(:clock, 1, 19), {seconds}) || substr(:clock, 20)", clock=clock)
        )
    size, base = (MONTHS[unit], "MONTH") if unit in MONTHS else (MICROSECONDS[unit], "MICROSECOND")
    if site.on == "mysql":
        amount = f"(:count * {size}) {base}" if unit == "MILLISECOND" else f"(:count) {unit}"
        return site.typed(site.sql(f":clock + INTERVAL {amount}", clock=clock))
    step = f"{size} {base}" if unit in ("QUARTER", "MILLISECOND") else f"1 {unit}"
    return site.typed(site.sql(f":clock + :count * CAST('{step.lower()}' AS INTERVAL)", clock=clock))


def _timestampdiff(site: CallContext) -> Expr:
    unit = site.constant("unit")
    if unit in MICROSECONDS:
        return site.spark("(unix_micros(finish) - unix_micros(start)) div size", size=literal(MICROSECONDS[unit]))
    # As java.time counts: the last day is whole only once its time has come, and a month once its day has.
    times = {f"{name}_time": site.spark(f"pmod(unix_micros({name}), 86400000000)") for name in ("start", "finish")}
    day = site.spark(
        """date_add(finish, CASE WHEN date(finish) > date(start) AND finish_time < start_time THEN -1
        WHEN date(finish) < date(start) AND finish_time > start_time THEN 1 ELSE 0 END)""",
        **times,
    )
    months = "((year(last) - year(start)) * 12 + month(last) - month(start)) * 32 + day(last) - day(start)"
    return site.spark(f"({months}) div size", last=day, size=literal(32 * MONTHS[unit]))


def _months_between(site: CallContext) -> Expr:
    months = site.spark("(year(finish) - year(start)) * 12 + month(finish) - month(start)")
    seconds = (
        "(day(finish) - day(start)) * 86400 + pmod(unix_seconds(finish), 86400) - pmod(unix_seconds(start), 86400)"
    )
    exact = site.spark(f"months + ({seconds}) / 2678400", months=months)
    whole = "day(finish) = day(start) OR (date(finish) = last_day(finish) AND date(start) = last_day(start))"
    rounded = "floor(exact * 1e8 + 0.5) / 1e8" if site.constant("rounded") else "exact"
    return site.spark(f"if({whole}, months, {rounded})", months=months, exact=exact)


def _with_unit(site: CallContext) -> Tree:
    return site.sql(
        f"{site.name}(:unit, :rest)",
        unit=exp.Var(this=getattr(_unit(site["unit"]), "value", "")),
        rest=site.args[1:],
    )


def _next_day(site: CallContext) -> Expr:
    names = [day.lower() for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")]
    given = site.constant("weekday").lower()
    numbers = [at for at, name in enumerate(names) if given in (name, name[:2], name[:3])]
    require(numbers, "its weekday is not one")
    return site.spark("date_add(day, 7 - pmod(weekday(day) - target, 7))", target=literal(numbers[0]))


define(
    "interval(words: string) -> varies",
    "INTERVAL 3 DAYS, INTERVAL 1 YEAR 6 MONTHS: a length of time to add to a date or a timestamp.",
    example="day + INTERVAL 3 DAYS",
    typed=_typed_interval,
    spark=_interval_on_spark,
)
for _name, _aliases, _sign in (("date_add", "dateadd", 1), ("date_sub", "", -1)):
    define(
        f"{_name}(day: date, days: integral) -> date",
        f"The date that many days {'later' if _sign > 0 else 'earlier'}.",
        aliases=_aliases,
        typed=_typed_days(_sign),
        sql=_days,
        oracle=_days,
    )
define(
    "add_months(day: date, months: int) -> date",
    "The date that many months later, or the last of that month if it is shorter.",
    typed=_typed_months,
    duckdb=":day + to_months(:months)",
    postgres=":day + make_interval(0, :months)",
    mysql=":day + INTERVAL (:months) MONTH",
    sqlite=_months_on_sqlite,
    oracle=Unsupported("its ADD_MONTHS moves the last day of a month to the last day of another"),
)
define(
    "timestampadd(unit: string, count: bigint, moment: any) -> varies",
    "The timestamp that many units later, as in timestampadd(HOUR, 3, ts).",
    example="timestampadd(HOUR, n, ts)",
    typed=_typed_timestampadd,
    sql=_timestampadd,
    spark=_with_unit,
)
define(
    "datediff(finish: date, start: date) -> int",
    "The days from the start to the finish.",
    aliases="date_diff",
    within=DAYS,
    sql=":finish - :start",
    mysql="DATEDIFF(:finish, :start)",
    sqlite="julianday(:finish) - julianday(:start)",
    oracle=":finish - :start",
)
define(
    "elapsed(finish: any, start: any) -> varies",
    "finish - start, of dates or timestamps: an interval.",
    example="ts - day",
    typed=lambda finish, start: shifted("-", finish, start),
    sql=Unsupported("it has no intervals that behave as Spark's", "datediff(a, b) or timestampdiff(SECOND, b, a)"),
    spark=":finish - :start",
)
define(
    "timestampdiff(unit: string, start: time, finish: time) -> bigint",
    "The whole units from the start to the finish, as in timestampdiff(HOUR, a, b).",
    example="timestampdiff(DAY, day, ts)",
    typed=lambda unit, start, finish: Call("timestampdiff", (_unit(unit), start, finish), BIGINT),
    within=(-(2**59), 2**59),
    sql=_timestampdiff,
    spark=_with_unit,
)
define(
    "months_between(finish: time, start: time, rounded: boolean = true) -> double",
    "The months from the start to the finish. A part of one counts in 31sts.",
    sql=_months_between,
)
define(
    "last_day(day: date) -> date",
    "The last day of the month.",
    sql="LAST_DAY(:day)",
    postgres="date_trunc('month', CAST(:day AS TIMESTAMP)) + CAST('1 month -1 day' AS INTERVAL)",
    sqlite="CASE WHEN :day >= '9999-12' THEN '9999-12-31' ELSE date(:day, 'start of month', '+1 month', '-1 day') END",
    oracle="LAST_DAY(:day)",
)
define(
    "next_day(day: date, weekday: string) -> date",
    "The first later date that is this day of the week, such as 'Mon'.",
    example="next_day(day, 'Mon')",
    raises=True,
    sql=_next_day,
)
