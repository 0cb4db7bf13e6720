"""This module tests an arriving value against the limits that a native type has and its Spark type lacks."""

from collections.abc import Iterator
from datetime import datetime

from planner.columns.column import Column, NativeType
from planner.conversions import text_checks
from planner.conversions.pairs import TypeFamily, kind_of
from planner.expressions.build import call, cast, literal
from planner.expressions.coercion import is_exact
from planner.expressions.logic import all_of
from planner.expressions.nodes import Expr, Ref
from planner.facts import TableColumn
from planner.sql.meanings import Meaning, TypeTrait, has_trait
from planner.sql.native_types import AnyColumn
from planner.types import BIGINT, TIMESTAMP, Kind

MICROSECONDS = 6


def past_native_limits(source: Column, value: Expr, target: TableColumn) -> Iterator[Expr | None]:
    """Yields tests of `value`, which has the target's Spark type. The database refuses what they let through."""
    native, kind = target.native, kind_of(target)
    own = source.native if value == Ref(source) else None
    if native is None or source.type.kind is Kind.VOID:
        return
    if own and (own.engine, own.declaration) == (native.engine, native.declaration):
        return
    if isinstance(kind, Meaning):
        yield from _of_carried_type(source, value, kind, native)
    elif kind in (TypeFamily.TEXT, TypeFamily.BYTES) and native.length:
        yield from _of_length(value, own, native)
    elif bounds := native.bounds if is_exact(value.type) else None:
        given = source.native.bounds if source.native and is_exact(source.type) else None
        if not (given and bounds[0] <= given[0] and given[1] <= bounds[1]):
            yield call("not", call("between", value, *map(literal, bounds)))
    elif TypeTrait.YEAR in native.traits:
        yield all_of([call("<>", value, literal(0)), call("not", call("between", value, literal(1901), literal(2155)))])
    elif value.type.is_floating and native.scale is not None and not (own and own.scale == native.scale):
        yield call("<>", cast(call("round", value, literal(native.scale)), value.type), value)
    elif value.type.kind in (Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ) and native.precision is not None:
        digits = 0 if source.type.kind is Kind.DATE else second_digits(source) if source.type.is_temporal else 6
        if digits > native.precision:
            yield _has_finer_seconds(value, source, native.precision)


def second_digits(column: AnyColumn) -> int:
    """Returns how many digits of a second a timestamp column keeps."""
    precision = column.native.precision if column.native else None
    return MICROSECONDS if precision is None else min(precision, MICROSECONDS)


def bit_count(native: NativeType) -> int:
    return int(native.declaration.removeprefix("bit(").removesuffix(")"))


def _has_finer_seconds(moment: Expr, source: Column, digits: int) -> Expr:
    micros = call("unix_micros", cast(moment, TIMESTAMP))
    is_finer = call("<>", call("%", micros, literal(10 ** (MICROSECONDS - digits))), literal(0, BIGINT))
    if not has_trait(source.native, TypeTrait.INFINITE_TIMES):
        return is_finer
    # The microseconds of infinity cannot be counted.
    ends = (cast(literal(end), moment.type) for end in (datetime.min, datetime.max))
    return call("if", call("not", call("between", moment, *ends)), literal(True), is_finer)


def _of_length(value: Expr, own: NativeType | None, native: NativeType) -> Iterator[Expr]:
    length, limit = call("length", value), native.length or 0
    is_padded, is_text = TypeTrait.PADDED in native.traits, value.type.kind is not Kind.BINARY
    if is_padded and not is_text:
        yield call("<>", length, literal(limit))
    elif not (own and own.length and own.length <= limit):
        yield call(">", length, literal(limit))
    if is_padded and is_text and not has_trait(own, TypeTrait.PADDED):
        # The blanks that end a value survive at best where they are all of its padding.
        is_short = literal(True) if TypeTrait.DROPS_BLANKS in native.traits else call("<", length, literal(limit))
        yield all_of([call("like", value, literal("% ")), is_short])


def _of_carried_type(source: Column, text: Expr, meaning: Meaning, native: NativeType) -> Iterator[Expr | None]:
    given = kind_of(source)
    is_free_text = given in (TypeFamily.TEXT, Meaning.LABEL, Meaning.JSON, Meaning.JSON_TEXT)
    places, own_places = _places(native), _places_of(source)
    is_finer = places is not None and (own_places is None or own_places > places)
    is_number = given is Meaning.NUMBER or source.type.is_floating or has_trait(source.native, TypeTrait.HOLDS_NAN)
    may_be_infinite = is_number and not has_trait(source.native, TypeTrait.FINITE)
    if meaning in (Meaning.JSON, Meaning.JSON_TEXT) and may_be_infinite:
        yield text_checks.is_not_finite(text)
    if meaning is Meaning.NUMBER:
        if TypeTrait.HOLDS_NAN not in native.traits and (may_be_infinite or is_free_text):  # It could store 0.
            yield text_checks.is_not_finite(text)
        yield text_checks.is_no_number(text) if is_free_text else None
        yield text_checks.has_more_places(text, places) if is_finer and places is not None else None
        return
    if is_finer and places is not None:
        yield text_checks.has_digit_after(text, places)
    if meaning is Meaning.TIME and given is not Meaning.TIME:
        yield text_checks.is_no_time(text, native)
    elif meaning is Meaning.BITS and is_free_text:
        yield text_checks.is_no_bit_string(text)
    elif meaning is Meaning.ADDRESS and is_free_text:
        yield text_checks.is_no_address(text)
    elif meaning is Meaning.LABEL and native.labels is not None:
        yield text_checks.is_no_label(text, native.labels, is_set=native.name == "set")
    elif meaning is Meaning.CANONICAL or (meaning is Meaning.INTERVAL and is_free_text):
        yield text_checks.loses_a_part(text, native)


def _places(native: NativeType) -> int | None:
    """Returns how many digits after the point a wide decimal, a time or an interval keeps."""
    return native.precision if native.scale is None else native.scale


def _places_of(source: Column) -> int | None:
    if is_exact(source.type) or source.type.kind is Kind.BOOLEAN:
        return source.type.scale
    return _places(source.native) if source.native and isinstance(kind_of(source), Meaning) else None
