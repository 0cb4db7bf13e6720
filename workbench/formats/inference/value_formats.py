"""This module lists the formats in which a value can be written. Their patterns mean the same to Python and RE2."""

import re
from dataclasses import dataclass, replace
from functools import cache

from sqlglot import exp

from planner.formats import FileFormat
from planner.types import BINARY, DataType, Kind
from workbench.formats.inference.dates import DATE_FORMATS, SHORT_DATE_FORMATS, DateFormat
from workbench.formats.inference.numbers import NUMBER_FORMATS, NumberFormat
from workbench.formats.sql import Node, call, cast


@dataclass(frozen=True, slots=True, eq=False)
class ValueFormat:
    name: str
    kind: Kind  # DECIMAL stands for every number.
    pattern: str
    number_format: NumberFormat | None = None
    date_format: DateFormat | None = None

    @property
    def is_plain(self) -> bool:
        """Returns whether DuckDB's own parser reads this format."""
        if self.number_format:
            return not self.number_format.grouped
        return self.date_format.is_iso if self.date_format else self.name == "boolean"

    def convert(self, text: Node, type: DataType) -> Node:
        if self.number_format:
            return cast(self.number_format.plain_sql(text), type)
        if self.date_format:
            return cast(self.date_format.plain_sql(text, self.kind), type)
        if type == BINARY:
            return call("from_base64", text)
        return exp.In(this=call("lower", text), expressions=[exp.convert(word) for word in _TRUE])


_UTC = r"(?:Z| UTC|\+00(?::?00)?)"
_TRUE = ("true", "t", "yes", "y", "1")
_BOOLEAN = ValueFormat("boolean", Kind.BOOLEAN, "[Tt]rue|TRUE|[Ff]alse|FALSE")
_YES_OR_NO = ValueFormat("yes or no", Kind.BOOLEAN, "[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[TtFfYyNn01]")
_BASE64 = ValueFormat("base64", Kind.BINARY, "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")


@cache
def value_formats(format: FileFormat, declared: DataType | None = None) -> tuple[ValueFormat, ...]:
    """Returns the formats that a column may be written in, the plainest first."""
    if declared is None:
        clocks = _dates(format, Kind.DATE, Kind.TIMESTAMP_NTZ, short=format.date_order is not None)
        return (*_numbers(format, declared=False), _BOOLEAN, *clocks, _dated(DATE_FORMATS[0], Kind.TIMESTAMP))
    if declared.is_numeric:
        return _numbers(format, declared=True)
    clocks = _dates(format, Kind.TIMESTAMP_NTZ, short=True)
    match declared.kind:
        case Kind.BOOLEAN:
            return (_BOOLEAN, _YES_OR_NO)
        case Kind.BINARY:
            return (_BASE64,)
        case Kind.DATE:
            date_formats = [value_format.date_format for value_format in clocks if value_format.date_format]
            return tuple(
                ValueFormat(f"{each.name} date", Kind.DATE, each.midnight(), date_format=each) for each in date_formats
            )
        case Kind.TIMESTAMP_NTZ:  # A time in UTC has the same reading here.
            in_utc = rf"(?:{clocks[0].pattern})|(?:{DATE_FORMATS[0].pattern(Kind.TIMESTAMP, zone=_UTC)})"
            return (replace(clocks[0], pattern=in_utc), *clocks[1:])
        case Kind.TIMESTAMP:  # A clock reading without a zone is one in UTC, as in Spark.
            zoned = _dated(DATE_FORMATS[0], Kind.TIMESTAMP)
            either = f"{zoned.pattern}|{clocks[0].pattern}"
            return (ValueFormat(zoned.name, zoned.kind, either, date_format=zoned.date_format), *clocks[1:])
    return ()


@cache
def as_certain(value_format: ValueFormat) -> ValueFormat:
    """Returns the variant for values that their file marks as numbers."""
    number_format = value_format.number_format and replace(value_format.number_format, certain=True)
    return (
        replace(value_format, number_format=number_format, pattern=number_format.pattern())
        if number_format
        else value_format
    )


@cache
def named(name: str) -> ValueFormat:
    date_formats = (*DATE_FORMATS, *SHORT_DATE_FORMATS)
    dated = (_dated(each, kind) for each in date_formats for kind in (Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP))
    numbers = _numbers(FileFormat(currency=tuple(name.split("\n")[1:])), declared=False)
    known = (*numbers, _BOOLEAN, _YES_OR_NO, _BASE64, *dated)
    return next(value_format for value_format in known if value_format.name == name)


@cache
def matcher(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _numbers(format: FileFormat, declared: bool) -> tuple[ValueFormat, ...]:
    mark = format.decimal or {",": ".", ".": ","}.get(format.thousands or "")
    thousands = None if format.thousands == mark else format.thousands
    number_formats = (
        replace(each, thousands=thousands, currency=format.currency) if each.grouped else each
        for each in NUMBER_FORMATS
        if mark in (None, each.mark)
    )
    return tuple(ValueFormat(each.name, Kind.DECIMAL, each.pattern(declared=declared), each) for each in number_formats)


def _dates(format: FileFormat, *kinds: Kind, short: bool) -> tuple[ValueFormat, ...]:
    date_formats = (*DATE_FORMATS, *SHORT_DATE_FORMATS) if short else DATE_FORMATS
    return tuple(
        _dated(date_format, kind)
        for date_format in date_formats
        for kind in kinds
        if date_format.certain
        or format.date_order == date_format.order
        or (not format.date_order and _is_usual(date_format))
    )


def _is_usual(date_format: DateFormat) -> bool:
    return date_format.name not in ("month first, dots", "year first, short")


@cache
def _dated(date_format: DateFormat, kind: Kind) -> ValueFormat:
    return ValueFormat(f"{date_format.name} {kind}", kind, date_format.pattern(kind), date_format=date_format)
