"""Candidates for the functions of dates and timestamps."""

from functools import partial

from planner.functions.date_formats import TEMPLATE_NUMBERS
from planner.probing.candidates.templates import Candidates, Translated, for_each, typed
from planner.sql.forms import CallContext, Form, Tree, require
from planner.sql.standard import STANDARD
from planner.sql.standard.date_formats import STRFTIME_NUMBERS, DateFormatter, to_char_pattern
from planner.sql.standard.dates import unit_of
from planner.types import BIGINT, STRING, TIMESTAMP_NTZ

_MOVES = (
    ":start + :count * INTERVAL '1' {unit}",
    ":start + INTERVAL :count {unit}",
    "DATEADD({unit}, :count, :start)",
)
_NUMBERS = {letters: code for letters, code in STRFTIME_NUMBERS.items() if letters != "DDD"}


def _moved(call: CallContext, template: str, unit: str = "") -> Tree:
    start, count = (call["day"], call.args[1]) if unit else (call["moment"], call["count"])
    require(unit or start.type == TIMESTAMP_NTZ, "an instant is moved as its clock reading")
    return call.typed(call.sql(template.format(unit=unit or call.constant("unit")), start=start, count=count))


def _moves(unit: str = "") -> list[Form]:
    return [partial(_moved, template=template, unit=unit) for template in _MOVES]


def _truncated(call: CallContext) -> Tree:
    value = call["day" if "day" in call else "moment"]
    return call.sql("DATE_TRUNC(:unit, :value)", unit=unit_of(call), value=value)


def _microseconds(call: CallContext, fraction: str) -> Tree:
    """Returns the microseconds since 1970, given a template for those within the second."""
    digits = call.typed(call.sql(fraction, text=call.typed(call["moment"], STRING)), BIGINT)
    return call.sql(":seconds * 1000000 + :digits", seconds=call.spark("unix_seconds(moment)"), digits=digits)


_FRACTIONS = ("SUBSTR(:text, 21, 6)", "EXTRACT(MICROSECOND FROM :moment) % 1000000", "DATEPART(MICROSECOND, :moment)")

CANDIDATES: Candidates = {
    "date_add": [*_moves("DAY"), ":day + :days"],
    "add_months": [*_moves("MONTH"), "ADD_MONTHS(:day, :months)"],
    "timestampadd": _moves(),
    "datediff": [Translated("datediff(:finish, :start)"), ":finish - :start", "DATE_DIFF('day', :start, :finish)"],
    "last_day": [Translated("last_day(:day)")],
    **for_each("year quarter month day", "EXTRACT({name} FROM :day)", Translated("{name}(:day)")),
    **for_each("hour minute second", "FLOOR(EXTRACT({name} FROM :moment))", "DATEPART({name}, :moment)"),
    "dayofyear": [STANDARD["dayofyear"], "DAYOFYEAR(:day)"],
    "weekofyear": [Translated("weekofyear(:day)"), STANDARD["weekofyear"]],
    **for_each("trunc date_trunc", typed(_truncated)),
    "unix_micros": [partial(_microseconds, fraction=fraction) for fraction in _FRACTIONS],
    "date_format": [
        DateFormatter("DATE_FORMAT(:moment, :pattern)", _NUMBERS | {"mm": "%i"}),
        DateFormatter("TO_CHAR(:moment, :pattern)", TEMPLATE_NUMBERS, to_char_pattern),
        DateFormatter("STRFTIME(:moment, :pattern)", _NUMBERS),
    ],
}
