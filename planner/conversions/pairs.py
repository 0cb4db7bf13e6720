"""This module lists what may be written to what. A pair that is not here is refused before any row moves."""

from enum import StrEnum

from planner.diagnostics import Problem
from planner.sql.meanings import Meaning, TypeTrait, has_trait
from planner.sql.native_types import AnyColumn, meaning_of
from planner.types import Kind, quoted


class TypeFamily(StrEnum):
    """The families of Spark's own types. A type that is carried as text goes by its meaning instead."""

    TEXT = "text"
    INTEGER = "integer"
    FRACTION = "fraction"
    BOOLEAN = "boolean"
    MOMENT = "moment"
    DURATION = "duration"
    BYTES = "bytes"
    NESTED = "nested"
    BIT_FIELD = "bit field"  # It is a row of bits that is read as a number.


_TEXTS: set[TypeFamily | Meaning] = {TypeFamily.TEXT, Meaning.LABEL}
_NUMBERS: set[TypeFamily | Meaning] = {
    TypeFamily.INTEGER,
    TypeFamily.FRACTION,
    TypeFamily.BOOLEAN,
    TypeFamily.BIT_FIELD,
    Meaning.NUMBER,
}
_DOCUMENTS: set[TypeFamily | Meaning] = {Meaning.JSON, Meaning.JSON_TEXT}
_PRINTABLE: set[TypeFamily | Meaning] = {*TypeFamily, *Meaning} - {TypeFamily.BYTES}

# For each kind of target, these are the kinds of source that it takes. The values are checked as well.
_TAKES: dict[TypeFamily | Meaning, set[TypeFamily | Meaning]] = {
    TypeFamily.TEXT: {*_PRINTABLE},
    TypeFamily.INTEGER: {*_TEXTS, *_NUMBERS, *_DOCUMENTS, TypeFamily.DURATION},
    TypeFamily.FRACTION: {*_TEXTS, *_NUMBERS, *_DOCUMENTS},
    TypeFamily.BOOLEAN: {*_TEXTS, *(_NUMBERS - {TypeFamily.FRACTION}), *_DOCUMENTS, Meaning.BITS},
    TypeFamily.BIT_FIELD: {*_TEXTS, *_NUMBERS, Meaning.BITS},
    TypeFamily.MOMENT: {*_TEXTS, TypeFamily.MOMENT, Meaning.CANONICAL},
    TypeFamily.DURATION: {*_TEXTS, TypeFamily.DURATION},
    TypeFamily.BYTES: {*_TEXTS, *_DOCUMENTS, TypeFamily.BYTES},
    TypeFamily.NESTED: {TypeFamily.NESTED},
    Meaning.NUMBER: {*_TEXTS, *_NUMBERS, *_DOCUMENTS},
    Meaning.TIME: {*_TEXTS, Meaning.TIME, Meaning.INTERVAL},
    Meaning.INTERVAL: {*_TEXTS, Meaning.TIME, Meaning.INTERVAL, TypeFamily.DURATION},
    Meaning.UUID: {*_TEXTS, Meaning.UUID},
    Meaning.ADDRESS: {*_TEXTS, Meaning.ADDRESS},
    Meaning.BITS: {*_TEXTS, Meaning.BITS, TypeFamily.BIT_FIELD, TypeFamily.BOOLEAN},
    Meaning.JSON: {*_TEXTS, *_NUMBERS, *_DOCUMENTS, TypeFamily.NESTED},
    Meaning.JSON_TEXT: {*_TEXTS, *_NUMBERS, *_DOCUMENTS, TypeFamily.NESTED},
    Meaning.LABEL: _PRINTABLE - {TypeFamily.NESTED, TypeFamily.DURATION},
    Meaning.CANONICAL: {*_TEXTS, Meaning.CANONICAL, Meaning.OPAQUE, TypeFamily.MOMENT, TypeFamily.DURATION},
    Meaning.OPAQUE: _PRINTABLE - {TypeFamily.DURATION},
}


def kind_of(column: AnyColumn) -> TypeFamily | Meaning:
    type = column.type
    if meaning := meaning_of(column):
        return meaning
    if type.is_numeric:
        is_bits = has_trait(column.native, TypeTrait.BIT_FIELD)
        return TypeFamily.BIT_FIELD if is_bits else TypeFamily.INTEGER if type.is_integral else TypeFamily.FRACTION
    if type.is_temporal or type.is_nested:
        return TypeFamily.NESTED if type.is_nested else TypeFamily.MOMENT
    simple = {
        Kind.STRING: TypeFamily.TEXT,
        Kind.VOID: TypeFamily.TEXT,
        Kind.BOOLEAN: TypeFamily.BOOLEAN,
        Kind.BINARY: TypeFamily.BYTES,
    }
    return simple.get(type.kind, TypeFamily.DURATION)


def require_pair(source: AnyColumn, target: AnyColumn) -> None:
    if source.type.kind is not Kind.VOID and kind_of(source) not in _TAKES[kind_of(target)]:
        raise unlisted_pair(source, target)
    if source.type.is_temporal and target.native and target.native.name.startswith("macaddr"):
        raise unlisted_pair(source, target)  # A date of all zeros would be read as an address.


def unlisted_pair(source: AnyColumn, target: AnyColumn) -> Problem:
    fix = "Convert it in an expression."
    if meaning_of(source):
        fix = f"Convert it in an expression. To write its text, cast it: cast({quoted(source.name)} AS string)."
    return Problem(f"{describe(source)} cannot be written as {describe(target)}", fix)


def describe(column: AnyColumn) -> str:
    return column.native.declaration if column.native else str(column.type)
