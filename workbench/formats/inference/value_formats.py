"""The ways in which a value can be written. Their patterns mean the same to Python and to RE2."""

import re
from dataclasses import dataclass, replace
from functools import cache

from sqlglot import exp

from planner.formats import FileFormat
from planner.types import BINARY, DataType, Kind
from workbench.formats.inference.dates import CALENDARS, SHORT_CALENDARS, DateFormat
from workbench.formats.inference.numbers import NOTATIONS, NumberFormat
from workbench.formats.sql import Node, call, cast


@dataclass(frozen=True, slots=True, eq=False)
class ValueFormat:
    name: str
    kind: Kind  # DECIMAL stands for every number
    pattern: str
    notation: NumberFormat | None = None
    calendar: DateFormat | None = None

    @property
    def is_plain(self) -> bool:
        """DuckDB's own parser reads it."""
        if self.notation:
            return not self.notation.grouped
        return self.calendar.is_iso if self.calendar else self.name == "boolean"

    def convert(self, text: Node, type: DataType) -> Node:
        if self.notation:
            return cast(self.notation.plain_sql(text), type)
        if self.calendar:
            return cast(self.calendar.plain_sql(text, self.kind), type)
        if type == BINARY:
            return call("from_base64", text)
        return exp.In(this=call("lower", text), expressions=[exp.convert(word) for word in _TRUE])


_UTC = r"(?:Z| UTC|\+00(?::?00)?)"
_TRUE = ("true", "t", "yes", "y", "1")
_BOOLEAN = ValueFormat("boolean", Kind.BOOLEAN, "[Tt]rue|TRUE|[Ff]alse|FALSE")
_YES_OR_NO = ValueFormat("yes or no", Kind.BOOLEAN, "[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[TtFfYyNn01]")
_BASE64 = ValueFormat("base64", Kind.BINARY, "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")


@cache
def spellings(format: FileFormat, declared: DataType | None = None) -> tuple[ValueFormat, ...]:
    """What a column may be written in, the plainest first."""
    if declared is None:
        clocks = _calendars(format, Kind.DATE, Kind.TIMESTAMP_NTZ, short=format.date_order is not None)
        return (*_numbers(format, declared=False), _BOOLEAN, *clocks, _dated(CALENDARS[0], Kind.TIMESTAMP))
    if declared.is_numeric:
        return _numbers(format, declared=True)
    clocks = _calendars(format, Kind.TIMESTAMP_NTZ, short=True)
    match declared.kind:
        case Kind.BOOLEAN:
            return (_BOOLEAN, _YES_OR_NO)
        case Kind.BINARY:
            return (_BASE64,)
        case Kind.DATE:
            calendars = [spelling.calendar for spelling in clocks if spelling.calendar]
            return tuple(
                ValueFormat(f"{each.name} date", Kind.DATE, each.midnight(), calendar=each) for each in calendars
            )
        case Kind.TIMESTAMP_NTZ:  # a time in UTC has the same reading here
            in_utc = rf"(?:{clocks[0].pattern})|(?:{CALENDARS[0].pattern(Kind.TIMESTAMP, zone=_UTC)})"
            return (replace(clocks[0], pattern=in_utc), *clocks[1:])
        case Kind.TIMESTAMP:  # a clock reading without a zone is one in UTC, as in Spark
            zoned = _dated(CALENDARS[0], Kind.TIMESTAMP)
            either = f"{zoned.pattern}|{clocks[0].pattern}"
            return (ValueFormat(zoned.name, zoned.kind, either, calendar=zoned.calendar), *clocks[1:])
    return ()


@cache
def as_certain(spelling: ValueFormat) -> ValueFormat:
    """Gives the spelling for values that their format marks as numbers."""
    notation = spelling.notation and replace(spelling.notation, certain=True)
    return replace(spelling, notation=notation, pattern=notation.pattern()) if notation else spelling


@cache
def named(name: str) -> ValueFormat:
    calendars = (*CALENDARS, *SHORT_CALENDARS)
    dated = (_dated(each, kind) for each in calendars for kind in (Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP))
    numbers = _numbers(FileFormat(currency=tuple(name.split("\n")[1:])), declared=False)
    known = (*numbers, _BOOLEAN, _YES_OR_NO, _BASE64, *dated)
    return next(spelling for spelling in known if spelling.name == name)


@cache
def matcher(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _numbers(format: FileFormat, declared: bool) -> tuple[ValueFormat, ...]:
    mark = format.decimal or {",": ".", ".": ","}.get(format.thousands or "")
    thousands = None if format.thousands == mark else format.thousands
    notations = (
        replace(each, thousands=thousands, currency=format.currency) if each.grouped else each
        for each in NOTATIONS
        if mark in (None, each.mark)
    )
    return tuple(ValueFormat(each.name, Kind.DECIMAL, each.pattern(declared=declared), each) for each in notations)


def _calendars(format: FileFormat, *kinds: Kind, short: bool) -> tuple[ValueFormat, ...]:
    calendars = (*CALENDARS, *SHORT_CALENDARS) if short else CALENDARS
    return tuple(
        _dated(calendar, kind)
        for calendar in calendars
        for kind in kinds
        if calendar.certain or format.date_order == calendar.order or (not format.date_order and _is_usual(calendar))
    )


def _is_usual(calendar: DateFormat) -> bool:
    return calendar.name not in ("month first, dots", "year first, short")


@cache
def _dated(calendar: DateFormat, kind: Kind) -> ValueFormat:
    return ValueFormat(f"{calendar.name} {kind}", kind, calendar.pattern(kind), calendar=calendar)
