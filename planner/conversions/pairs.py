"""The allow-list of what may be written to what. A pair that is not here is refused before any row moves."""

from enum import StrEnum

from planner.diagnostics import Problem
from planner.dialects.native import meaning_of
from planner.sql.meanings import Meaning
from planner.sql.native_types import AnyColumn
from planner.types import Kind, quoted


class Family(StrEnum):
    """The families of Spark's own types. A type that is carried as text goes by its meaning instead."""

    TEXT = "text"
    INTEGER = "integer"
    FRACTION = "fraction"
    BOOLEAN = "boolean"
    MOMENT = "moment"
    DURATION = "duration"
    BYTES = "bytes"
    NESTED = "nested"
    BIT_FIELD = "bit field"  # MySQL's BIT is read as a number.


_TEXTS: set[Family | Meaning] = {Family.TEXT, Meaning.LABEL}
_NUMBERS: set[Family | Meaning] = {Family.INTEGER, Family.FRACTION, Family.BOOLEAN, Family.BIT_FIELD, Meaning.NUMBER}
_DOCUMENTS: set[Family | Meaning] = {Meaning.JSON, Meaning.JSON_TEXT}
_PRINTABLE: set[Family | Meaning] = {*Family, *Meaning} - {Family.BYTES}

# For each kind of target, these are the kinds of source that it takes. The values are checked as well.
_TAKES: dict[Family | Meaning, set[Family | Meaning]] = {
    Family.TEXT: {*_PRINTABLE},
    Family.INTEGER: {*_TEXTS, *_NUMBERS, *_DOCUMENTS, Family.DURATION},
    Family.FRACTION: {*_TEXTS, *_NUMBERS, *_DOCUMENTS},
    Family.BOOLEAN: {*_TEXTS, *(_NUMBERS - {Family.FRACTION}), *_DOCUMENTS, Meaning.BITS},
    Family.BIT_FIELD: {*_TEXTS, *_NUMBERS, Meaning.BITS},
    Family.MOMENT: {*_TEXTS, Family.MOMENT, Meaning.CANONICAL},
    Family.DURATION: {*_TEXTS, Family.DURATION},
    Family.BYTES: {*_TEXTS, *_DOCUMENTS, Family.BYTES},
    Family.NESTED: {Family.NESTED},
    Meaning.NUMBER: {*_TEXTS, *_NUMBERS, *_DOCUMENTS},
    Meaning.TIME: {*_TEXTS, Meaning.TIME, Meaning.INTERVAL},
    Meaning.INTERVAL: {*_TEXTS, Meaning.TIME, Meaning.INTERVAL, Family.DURATION},
    Meaning.UUID: {*_TEXTS, Meaning.UUID},
    Meaning.ADDRESS: {*_TEXTS, Meaning.ADDRESS},
    Meaning.BITS: {*_TEXTS, Meaning.BITS, Family.BIT_FIELD, Family.BOOLEAN},
    Meaning.JSON: {*_TEXTS, *_NUMBERS, *_DOCUMENTS, Family.NESTED},
    Meaning.JSON_TEXT: {*_TEXTS, *_NUMBERS, *_DOCUMENTS, Family.NESTED},
    Meaning.LABEL: _PRINTABLE - {Family.NESTED, Family.DURATION},
    Meaning.CANONICAL: {*_TEXTS, Meaning.CANONICAL, Meaning.OPAQUE, Family.MOMENT, Family.DURATION},
    Meaning.OPAQUE: _PRINTABLE - {Family.DURATION},
}


def kind_of(column: AnyColumn) -> Family | Meaning:
    type = column.type
    if meaning := meaning_of(column):
        return meaning
    if type.is_numeric:
        is_bits = column.native is not None and (column.native.engine, column.native.name) == ("mysql", "bit")
        return Family.BIT_FIELD if is_bits else Family.INTEGER if type.is_integral else Family.FRACTION
    if type.is_temporal or type.is_nested:
        return Family.NESTED if type.is_nested else Family.MOMENT
    simple = {Kind.STRING: Family.TEXT, Kind.VOID: Family.TEXT, Kind.BOOLEAN: Family.BOOLEAN, Kind.BINARY: Family.BYTES}
    return simple.get(type.kind, Family.DURATION)


def require_pair(source: AnyColumn, target: AnyColumn) -> None:
    if source.type.kind is not Kind.VOID and kind_of(source) not in _TAKES[kind_of(target)]:
        raise unlisted_pair(source, target)
    if source.type.is_temporal and target.native and target.native.name.startswith("macaddr"):
        raise unlisted_pair(source, target)  # PostgreSQL would read MariaDB's zero date as an address.


def unlisted_pair(source: AnyColumn, target: AnyColumn) -> Problem:
    fix = "Convert it in an expression."
    if meaning_of(source):
        fix = f"Convert it in an expression. To write its text, cast it: cast({quoted(source.name)} AS string)."
    return Problem(f"{describe(source)} cannot be written as {describe(target)}", fix)


def describe(column: AnyColumn) -> str:
    return column.native.declaration if column.native else str(column.type)
