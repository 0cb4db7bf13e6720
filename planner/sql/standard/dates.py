"""Standard forms that move dates and timestamps, take them apart, cut them short and put them together."""

import re
from collections.abc import Mapping

from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import Expr
from planner.functions.time_zones import OFFSET
from planner.sql.forms import CallContext, Forms, Tree, Unsupported, each, require
from planner.sql.standard import rewritten
from planner.sql.standard.date_formats import READERS, parsed
from planner.sql.standard.text_casts import from_zone
from planner.types import DATE, TIMESTAMP, TIMESTAMP_NTZ

_REGION = re.compile(r"(Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)(/[A-Z][\w-]+)+")
UNIT_ALIASES = {"yyyy": "year", "yy": "year", "mm": "month", "mon": "month", "dd": "day"}
# These give the first day of each period, in Spark SQL.
_FIRST_DAYS = {
    "year": "date_sub(day, dayofyear(day) - 1)",
    "quarter": "add_months(trunc(day, 'month'), -((month(day) - 1) % 3))",
    "month": "date_sub(day, day(day) - 1)",
    "week": "date_sub(day, weekday(day))",
}
# A timestamp's text keeps this many characters when it is cut to each unit.
_KEPT_CHARACTERS = {"day": 10, "hour": 13, "minute": 16, "second": 19, "millisecond": 23, "microsecond": 26}
# These functions of dates are defined by others, and so need nothing more of an engine.
DERIVED = """timestampdiff months_between next_day weekday date_part unix_seconds unix_millis unix_date dayname
    monthname date_from_unix_date timestamp_millis timestamp_seconds unix_timestamp from_unixtime"""


def _timestampadd(call: CallContext) -> Tree:
    unit, clock = call.constant("unit"), cast(call["moment"], TIMESTAMP_NTZ)
    interval = {"QUARTER": "3 month", "MILLISECOND": "1000 microsecond"}.get(unit, f"1 {unit.lower()}")
    return call.typed(call.sql(f":clock + :count * CAST('{interval}' AS INTERVAL)", clock=clock))


def unit_of(call: CallContext) -> str:
    unit: str = call.constant("unit").lower()
    return UNIT_ALIASES.get(unit, unit)


def trunc(call: CallContext, templates: Mapping[str, str] | None = None) -> Expr | str:
    """With `templates`, the engine has no date_trunc. A unit without a template is then computed by other functions."""
    if (unit := unit_of(call)) not in _FIRST_DAYS:
        return literal(None, DATE)
    if templates is None:
        return f"date_trunc('{unit}', CAST(:day AS TIMESTAMP))"
    return templates.get(unit) or call.spark(_FIRST_DAYS[unit])


def date_trunc(call: CallContext, as_text: str = "") -> Expr | str:
    """With `as_text`, the engine has no date_trunc. That template joins the `{kept}` characters and the `{rest}`."""
    if (unit := unit_of(call)) not in (*_FIRST_DAYS, *_KEPT_CHARACTERS):
        return literal(None, TIMESTAMP)
    if not as_text:
        return f"date_trunc('{unit}', :moment)"
    if unit in _FIRST_DAYS:
        return cast(call.spark("trunc(moment, unit)"), TIMESTAMP)
    kept = _KEPT_CHARACTERS[unit]
    return as_text.format(kept=kept, rest="0000-00-00 00:00:00.000000"[kept:])


def make_date(call: CallContext, first_day: str) -> Tree:
    """Returns a date whose parts are checked, given a template for the first day of its month."""
    first = call.expr(call.sql(first_day), DATE)
    return call.sql(
        """CASE WHEN :year IS NULL OR :month IS NULL OR :day IS NULL THEN NULL
        WHEN CASE WHEN :year BETWEEN 1 AND 9999 AND :month BETWEEN 1 AND 12 THEN :day BETWEEN 1 AND :days END THEN :date
        ELSE FAIL('no such date in the years 1 to 9999') END""",
        days=call.spark("day(last_day(first))", first=first),
        date=call.spark("date_add(first, day - 1)", first=first),
    )


def _between_zones(call: CallContext) -> Expr | str:
    if OFFSET.fullmatch(zone := call.constant("zone")):
        return rewritten(call)
    require(_REGION.fullmatch(zone), "it reads this name of a zone in another way", "a name such as 'Europe/Paris'")
    to_local = call.name == "from_utc_timestamp"
    return "timezone(:zone, timezone('UTC', :moment))" if to_local else from_zone(":moment", ":zone")


FORMS: Forms = {
    "date_add": ":day + :days",
    "date_sub": ":day - :days",
    "timestampadd": _timestampadd,
    "datediff": ":finish - :start",
    "elapsed": Unsupported(
        "it has no intervals that behave as Spark's", "datediff(a, b) or timestampdiff(SECOND, b, a)"
    ),
    "last_day": "LAST_DAY(:day)",
    **each("year quarter month day", "EXTRACT({name} FROM :day)"),
    "dayofweek": "EXTRACT(dow FROM :day) + 1",
    "dayofyear": "EXTRACT(doy FROM :day)",
    "weekofyear": "EXTRACT(week FROM :day)",
    **each("hour minute second", "EXTRACT({name} FROM :moment)"),
    "trunc": trunc,
    "date_trunc": date_trunc,
    **each("from_utc_timestamp to_utc_timestamp", _between_zones),
    **each(READERS, parsed),
}
