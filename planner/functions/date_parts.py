"""Taking dates and timestamps apart, cutting them short, and putting them together."""

from contextlib import suppress
from datetime import date
from decimal import Decimal

from planner.expressions.coercion import Unlisted, cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.date_arithmetic import DAYS, in_calendar
from planner.functions.entry import Family, Rewrite, call, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, DATE, TIMESTAMP, decimal

define = Family("Dates and times")

_MICROSECONDS = (-(2**58), 2**58)  # from 1970 to any time in the years 1 to 9999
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
_CUTS = {"yyyy": "year", "yy": "year", "mm": "month", "mon": "month", "dd": "day"}
_DATE_CUTS = ("year", "quarter", "month", "week")
_CLOCK_CUTS = {"day": 10, "hour": 13, "minute": 16, "second": 19, "millisecond": 23, "microsecond": 26}

for _name, _aliases, _help, _within, _sqlite in (
    ("year", "", "The year.", (0, 9999), "substr(:day, 1, 4)"),
    ("quarter", "", "The quarter, from 1 to 4.", (1, 4), "(substr(:day, 6, 2) + 2) / 3"),
    ("month", "", "The month, from 1 to 12.", (1, 12), "substr(:day, 6, 2)"),
    ("day", "dayofmonth", "The day of the month.", (1, 31), "substr(:day, 9, 2)"),
):
    _extract = f"EXTRACT({_name} FROM :day)"
    define(
        f"{_name}(day: date) -> int",
        _help,
        aliases=_aliases,
        within=_within,
        sql=_extract,
        sqlite=_sqlite,
        oracle="CEIL(EXTRACT(month FROM :day) / 3)" if _name == "quarter" else _extract,
    )
define(
    "dayofweek(day: date) -> int",
    "The day of the week, from 1 for Sunday.",
    within=(1, 7),
    sql="EXTRACT(dow FROM :day) + 1",
    mysql="DAYOFWEEK(:day)",
    sqlite="strftime('%w', :day) + 1",
)
define(
    "weekday(day: date) -> int",
    "The day of the week, from 0 for Monday.",
    within=(0, 6),
    sql=Rewrite("(dayofweek(day) + 5) % 7"),
)
define(
    "dayofyear(day: date) -> int",
    "The day of the year, from 1.",
    within=(1, 366),
    sql="EXTRACT(doy FROM :day)",
    mysql="DAYOFYEAR(:day)",
    sqlite="strftime('%j', :day)",
)
define(
    "weekofyear(day: date) -> int",
    "The ISO week: weeks start on Monday, and the first holds January 4.",
    within=(1, 53),
    sql="EXTRACT(week FROM :day)",
    mysql="WEEK(:day, 3)",
    sqlite="(strftime('%j', :day, '-3 days', 'weekday 4') + 6) / 7",
)
for _name, _last, _at in (("hour", 23, 12), ("minute", 59, 15), ("second", 59, 18)):
    _extract = f"EXTRACT({_name} FROM :moment)"
    _whole = f"FLOOR({_extract})" if _name == "second" else _extract
    define(
        f"{_name}(moment: time) -> int",
        f"The {_name}, from 0 to {_last}.",
        within=(0, _last),
        sql=_extract,
        postgres=_whole,
        sqlite=f"substr(:moment, {_at}, 2)",
        oracle=_whole,
    )


def _typed_part(field: Expr, value: Expr) -> Expr:
    name = str(getattr(field, "value", "")).lower()
    if value.type.is_temporal:
        if function := next((function for function, names in _PARTS.items() if name in names.split()), None):
            return call(function, value)
        if name in ("dayofweek_iso", "dow_iso"):
            return call("+", call("weekday", value), literal(1))
        if name == "yearofweek":  # the year of the week's Thursday
            return call("year", call("date_add", value, call("-", literal(3), call("weekday", value))))
        if name in ("second", "s", "sec", "seconds", "secs"):
            return Call("date_part", (literal("second"), value), decimal(8, 6))
    raise Unlisted(f"there is no part '{name}' of {value.type}")


def _seconds(site: CallContext) -> Expr:
    micros = cast(site.spark("pmod(unix_micros(value), 60000000)"), decimal(8))
    return cast(call("*", micros, literal(Decimal("0.000001"))), site.type)


def _cut(site: CallContext) -> str:
    unit: str = site.constant("unit").lower()
    return _CUTS.get(unit, unit)


def _trunc(site: CallContext) -> Tree | Expr:
    unit = _cut(site)
    if unit not in _DATE_CUTS:
        return literal(None, DATE)
    if site.on in ("duckdb", "postgres"):
        return site.sql(f"date_trunc('{unit}', CAST(:day AS TIMESTAMP))")
    if site.on == "oracle":
        return site.sql("TRUNC(:day, :unit)", unit=dict(zip(_DATE_CUTS, ("YYYY", "Q", "MM", "IW"), strict=True))[unit])
    if unit == "quarter":
        return site.spark("add_months(trunc(day, 'month'), -((month(day) - 1) % 3))")
    if site.on == "sqlite":
        return site.sql("date(:day, '-6 days', 'weekday 1')" if unit == "week" else f"date(:day, 'start of {unit}')")
    days_in = {"year": "dayofyear(day) - 1", "month": "day(day) - 1", "week": "weekday(day)"}
    return site.spark(f"date_sub(day, {days_in[unit]})")


def _date_trunc(site: CallContext) -> Tree | Expr:
    unit = _cut(site)
    if unit not in (*_DATE_CUTS, *_CLOCK_CUTS):
        return literal(None, TIMESTAMP)
    if site.on in ("duckdb", "postgres"):
        return site.sql(f"date_trunc('{unit}', :moment)")
    if unit in _DATE_CUTS:
        return cast(site.spark("trunc(moment, unit)"), TIMESTAMP)
    kept = _CLOCK_CUTS[unit]
    rest = "0000-00-00 00:00:00.000000"[kept:]
    if site.on == "sqlite":
        return site.sql(f"substr(:moment, 1, {kept}) || '{rest}'")
    return site.sql(f"CONCAT(LEFT(DATE_FORMAT(:moment, '%Y-%m-%d %H:%i:%s.%f'), {kept}), '{rest}')")


def _typed_make_date(*parts: Expr) -> Expr:
    if all(isinstance(part, Literal) for part in parts):
        with suppress(ValueError, TypeError):
            return literal(date(*(getattr(part, "value", 0) for part in parts)))
    return Call("make_date", parts, DATE)


def _make_date(site: CallContext) -> Tree:
    if site.on == "duckdb":
        return site.sql("make_date(:year, :month, :day)")
    firsts = {
        "postgres": "make_date(:year, :month, 1)",
        "mysql": "CAST(CONCAT(LPAD(:year, 4, '0'), '-', :month, '-01') AS DATE)",
        "sqlite": "date(printf('%04d-%02d-01', :year, :month))",
    }
    first = site.expr(site.sql(firsts[site.on]), DATE)
    return site.sql(
        """CASE WHEN :year IS NULL OR :month IS NULL OR :day IS NULL THEN NULL
        WHEN CASE WHEN :year BETWEEN 1 AND 9999 AND :month BETWEEN 1 AND 12 THEN :day BETWEEN 1 AND :days END THEN :date
        ELSE FAIL('no such date in the years 1 to 9999') END""",
        days=site.spark("day(last_day(first))", first=first),
        date=site.spark("date_add(first, day - 1)", first=first),
    )


def _floored(size: int) -> Rewrite:
    return Rewrite(f"(unix_micros(moment) - pmod(unix_micros(moment), {size})) div {size}")


def _from_micros(site: CallContext) -> Tree:
    if site.on == "sqlite":
        fraction = site.spark("pmod(micros, 1000000)")
        moment = "datetime((:micros - :fraction) / 1000000, 'unixepoch') || printf('.%06d', :fraction)"
        return in_calendar(site, site.sql(moment, fraction=fraction))
    epoch = "CAST('1970-01-01' AS TIMESTAMP)"
    templates = {
        "duckdb": "make_timestamp(:micros)",
        "postgres": f"{epoch} + CAST(:micros || ' microseconds' AS INTERVAL)",
        "mysql": "CAST('1970-01-01' AS DATETIME(6)) + INTERVAL (:micros) MICROSECOND",
    }
    return site.sql(templates[site.on])


def _from_seconds(site: CallContext) -> Expr:
    require(site["seconds"].type.is_integral, "it takes whole seconds only")
    return site.spark("timestamp_micros(cast(seconds AS bigint) * 1000000)")


define(
    "date_part(field: string, value: any) -> varies",
    "One part, such as 'YEAR' or 'DOW'. Also written extract(YEAR FROM value). Seconds have their fraction.",
    example="extract(YEAR FROM day)",
    aliases="datepart extract",
    typed=_typed_part,
    sql=_seconds,
)
define(
    "trunc(day: date, unit: string) -> date",
    "The first day of the 'YEAR', 'QUARTER', 'MONTH' or 'WEEK'.",
    nulls="also otherwise",
    sql=_trunc,
    oracle=_trunc,
)
define(
    "date_trunc(unit: string, moment: time) -> timestamp",
    "The start of the 'YEAR', 'QUARTER', 'MONTH', 'WEEK', 'DAY', 'HOUR', 'MINUTE' or 'SECOND'.",
    nulls="also otherwise",
    sql=_date_trunc,
)
define(
    "make_date(year: int, month: int, day: int) -> date",
    "The date with these parts.",
    example="make_date(n, 1, 31)",
    typed=_typed_make_date,
    raises=True,
    sql=_make_date,
)
define(
    "unix_micros(moment: time) -> bigint",
    "The microseconds since 1970.",
    within=_MICROSECONDS,
    duckdb="epoch_us(:moment)",
    postgres="CAST(EXTRACT(epoch FROM date_trunc('second', :moment)) AS BIGINT) * 1000000"
    " + CAST(to_char(:moment, 'US') AS INT)",
    mysql="TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', :moment)",
    sqlite="strftime('%s', substr(:moment, 1, 19)) * 1000000 + substr(:moment, 21)",
    spark="unix_micros(CAST(:moment AS TIMESTAMP))",
)
for _name, _words, _size in (("unix_seconds", "seconds", 10**6), ("unix_millis", "milliseconds", 1000)):
    define(
        f"{_name}(moment: time) -> bigint",
        f"The whole {_words} since 1970.",
        within=(_MICROSECONDS[0] // _size, _MICROSECONDS[1] // _size),
        sql=_floored(_size),
        spark=f"{_name}(CAST(:moment AS TIMESTAMP))",
    )
define(
    "unix_date(day: date) -> int", "The days since 1970.", within=DAYS, sql=Rewrite("datediff(day, DATE '1970-01-01')")
)
define(
    "date_from_unix_date(days: int) -> date",
    "The date that many days after 1970 began.",
    sql=Rewrite("DATE '1970-01-01' + days"),
)
define(
    "timestamp_micros(micros: integral) -> timestamp",
    "The timestamp that many microseconds after 1970 began.",
    typed=lambda micros: Call("timestamp_micros", (cast(micros, BIGINT),), TIMESTAMP),
    sql=_from_micros,
)
define(
    "timestamp_millis(millis: integral) -> timestamp",
    "The timestamp that many milliseconds after 1970 began.",
    raises=True,
    sql=Rewrite("timestamp_micros(cast(millis AS bigint) * 1000)"),
)
define(
    "timestamp_seconds(seconds: numeric) -> timestamp",
    "The timestamp that many seconds after 1970 began.",
    example="timestamp_seconds(n)",
    raises=True,
    nulls="also otherwise",
    sql=_from_seconds,
)
