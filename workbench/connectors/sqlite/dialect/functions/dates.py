"""SQLite's forms of the functions of dates and timestamps, which it keeps as text."""

from functools import partial

from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import Expr
from planner.functions.date_arithmetic import MICROSECONDS, MONTHS
from planner.sql.forms import CallContext, Forms, Tree, Unsupported, each, require
from planner.sql.standard import rewrites, standard
from planner.sql.standard.date_formats import READERS, STRFTIME_NUMBERS, DateFormatter
from planner.sql.standard.dates import DERIVED, date_trunc, make_date, trunc
from planner.types import TIMESTAMP_NTZ
from workbench.connectors.sqlite.dialect.functions.operators import NO_REGEX

_FIRST_DAYS = {"week": "date(:day, '-6 days', 'weekday 1')"}
_FIRST_DAYS |= {unit: f"date(:day, 'start of {unit}')" for unit in ("year", "month")}


def _in_calendar(call: CallContext, template: str, **holes: Expr) -> Tree:
    """Fills a template, and raises where SQLite gives null, as it does past the year 9999."""
    moved = call.sql(template, **holes)
    given = [call.sql(":it IS NOT NULL", it=arg) for arg in call.args if not getattr(arg, "value", None)]
    checked = "COALESCE(:moved, CASE WHEN :given THEN FAIL('a date is outside the years 1 to 9999') END)"
    return call.sql(checked, moved=moved, given=call.chain("AND", given or [call.tree(True)]))


def _add_months(call: CallContext) -> Tree:
    """SQLite's own months run over from January 31 into March."""
    same_day = "date(:day, 'start of month', :months || ' months', (substr(:day, 9, 2) - 1) || ' days')"
    last_day = "date(:day, 'start of month', (:months + 1) || ' months', '-1 day')"
    return _in_calendar(call, f"min({same_day}, {last_day})")


def _timestampadd(call: CallContext) -> Tree:
    unit, clock = call.constant("unit"), cast(call["moment"], TIMESTAMP_NTZ)
    if unit in MONTHS:
        day = call.spark("add_months(moment, count * size)", size=literal(MONTHS[unit]))
        return call.sql(":day || substr(:clock, 11)", day=day, clock=clock)
    require(MICROSECONDS[unit] >= 1_000_000, "it moves a time by whole seconds only")
    seconds = f"(:count * {MICROSECONDS[unit] // 1_000_000}) || ' seconds'"
    return _in_calendar(call, f"datetime(substr(:clock, 1, 19), {seconds}) || substr(:clock, 20)", clock=clock)


def _from_micros(call: CallContext) -> Tree:
    moment = "datetime((:micros - :fraction) / 1000000, 'unixepoch') || printf('.%06d', :fraction)"
    return _in_calendar(call, moment, fraction=call.spark("pmod(micros, 1000000)"))


FORMS: Forms = {
    **standard("elapsed"),
    **rewrites(f"from_utc_timestamp to_utc_timestamp {DERIVED}"),
    "date_add": partial(_in_calendar, template="date(:day, (:days) || ' days')"),
    "date_sub": partial(_in_calendar, template="date(:day, (-:days) || ' days')"),
    "add_months": _add_months,
    "timestampadd": _timestampadd,
    "datediff": "julianday(:finish) - julianday(:start)",
    "last_day": """CASE WHEN :day >= '9999-12' THEN '9999-12-31'
        ELSE date(:day, 'start of month', '+1 month', '-1 day') END""",
    "year": "substr(:day, 1, 4)",
    "quarter": "(substr(:day, 6, 2) + 2) / 3",
    "month": "substr(:day, 6, 2)",
    "day": "substr(:day, 9, 2)",
    "dayofweek": "strftime('%w', :day) + 1",
    "dayofyear": "strftime('%j', :day)",
    "weekofyear": "(strftime('%j', :day, '-3 days', 'weekday 4') + 6) / 7",
    "hour": "substr(:moment, 12, 2)",
    "minute": "substr(:moment, 15, 2)",
    "second": "substr(:moment, 18, 2)",
    "trunc": partial(trunc, templates=_FIRST_DAYS),
    "date_trunc": partial(date_trunc, as_text="substr(:moment, 1, {kept}) || '{rest}'"),
    "make_date": partial(make_date, first_day="date(printf('%04d-%02d-01', :year, :month))"),
    "unix_micros": "strftime('%s', substr(:moment, 1, 19)) * 1000000 + substr(:moment, 21)",
    "timestamp_micros": _from_micros,
    "date_format": DateFormatter("strftime(:pattern, substr(:moment, 1, 19))", STRFTIME_NUMBERS),
    **each(READERS, Unsupported(NO_REGEX)),
}
