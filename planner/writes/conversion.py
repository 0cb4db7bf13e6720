"""How a value reaches a column of another type, and when it does not arrive exactly.

Databases round and cut without a word, so each test here is an ordinary expression, computed wherever the rows are.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from planner.columns.column import Column, NativeType
from planner.diagnostics import Problem
from planner.expressions.build import call, cast, literal
from planner.expressions.logic import all_of, any_of
from planner.expressions.nodes import Call, Expr, Literal, Ref
from planner.expressions.sql.open_numbers import settled
from planner.facts import TableColumn
from planner.types import BIGINT, DOUBLE, MAX_PRECISION, STRING, TIMESTAMP, TIMESTAMP_NTZ, DataType, Kind, decimal

_BITS = {Kind.TINYINT: 8, Kind.SMALLINT: 16, Kind.INT: 32, Kind.BIGINT: 64}
_INTEGER_DIGITS = {Kind.TINYINT: 3, Kind.SMALLINT: 5, Kind.INT: 10, Kind.BIGINT: 19}
_FLOAT_DIGITS = {Kind.FLOAT: 6, Kind.DOUBLE: 15}  # that always survive a round trip
_MICROSECONDS = 6


@dataclass(frozen=True, slots=True)
class Conversion:
    value: Expr  # in the target's type; unspecified where it does not fit
    misfit: Expr | None = None  # true where it does not fit


def convert(source: Column, target: TableColumn) -> Conversion:
    found = _to_type(Ref(source), target.type)
    misfits = [found.misfit, _past_native_limit(source, found.value, target.native)]
    is_bounded = target.native is not None and target.native.engine == "postgres" and target.native.scale is not None
    value = settled(found.value) if is_bounded else found.value
    return Conversion(value, any_of(filter(None, misfits)) if any(misfits) else None)


def is_left_to_database(source: DataType, target: DataType) -> bool:
    """Nested values that a database converts exactly, or else refuses, where only Spark could compute the cast."""
    if source.kind is target.kind is Kind.ARRAY:
        (inner,), (wanted,) = source.children, target.children
        return inner.kind is Kind.VOID or (inner.is_integral and wanted.is_integral)
    return source.is_nested and target == STRING


def describe(column: Column | TableColumn) -> str:
    return column.native.declaration if column.native else str(column.type)


def wider_column(source: Column, target: TableColumn) -> Column | None:
    """A column that holds the values of both, if there is one of the same family."""
    old, new = target.type, source.type
    if old.kind is new.kind and old.kind in (Kind.STRING, Kind.BINARY):
        can_grow = target.native and target.native.length
        return Column(target.name, new, native=_sized(source.native)) if can_grow else None
    if old.is_temporal and new.is_temporal and new.kind is not Kind.DATE:
        return Column(target.name, new if old.kind is Kind.DATE else old)
    if _is_exact(old) and _is_exact(new):
        if old.is_integral and new.is_integral:
            return Column(target.name, new)
        scale = max(old.scale, new.scale)
        digits = min(max(_whole_digits(old), _whole_digits(new)) + scale, MAX_PRECISION)
        wide = decimal(digits, scale)
        return Column(target.name, wide) if _whole_digits(wide) >= _whole_digits(old) else None
    if new.is_numeric and old.kind in (Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.FLOAT):
        return Column(target.name, DOUBLE)
    return None


def second_digits(column: Column | TableColumn) -> int:
    """How many digits of a second a timestamp column keeps."""
    precision = column.native.precision if column.native else None
    return _MICROSECONDS if precision is None else min(precision, _MICROSECONDS)


def moment_in(moment: datetime, column: TableColumn) -> Literal:
    """An instant, cut to what the column keeps."""
    moment = moment.astimezone(UTC)
    moment -= timedelta(microseconds=moment.microsecond % 10 ** (_MICROSECONDS - second_digits(column)))
    match column.type.kind:
        case Kind.DATE:
            return Literal(moment.date(), column.type)
        case Kind.TIMESTAMP:
            return Literal(moment, column.type)
        case Kind.TIMESTAMP_NTZ:
            return Literal(moment.replace(tzinfo=None), column.type)
    return Literal(moment.replace(tzinfo=None).isoformat(" ", "microseconds"), STRING)


def _sized(native: NativeType | None) -> NativeType | None:
    return replace(native, name="varchar") if native and native.length and "char" in native.name else None


def _to_type(value: Expr, target: DataType) -> Conversion:
    source = value.type
    if source == target or source.kind is Kind.VOID:
        return Conversion(cast(value, target))
    if target.kind is Kind.STRING and source.kind is not Kind.BINARY:
        return Conversion(Call("spark:to_json", (value,), STRING) if source.is_nested else cast(value, target))
    if source.kind is Kind.STRING and not target.is_nested:
        return _from_text(value, target)
    if _is_exact(source) and _is_exact(target):
        return _between_exact_numbers(value, target)
    if source.is_integral and target.kind is Kind.BOOLEAN:
        return Conversion(cast(value, target), _outside(value, 0, 1))
    if _always_fits(source, target):
        return Conversion(cast(value, target))
    if source.is_numeric and target.is_numeric:
        arrived = cast(value, target, lenient=True)
        return Conversion(arrived, _changed(value, cast(arrived, source, lenient=True)))
    if source.is_temporal and target.is_temporal:
        return Conversion(cast(value, target), _differs(value, cast(cast(value, target), source)))
    if source.is_nested and source.kind is target.kind and source.kind is not Kind.MAP:
        if source.kind is Kind.STRUCT and list(map(str.casefold, source.names)) != list(
            map(str.casefold, target.names)
        ):
            raise Problem(f"the fields of {source} are not those of {target}", "Build the value with named_struct.")
        arrived = cast(value, target, lenient=True)
        return Conversion(arrived, _changed(value, cast(arrived, source, lenient=True)))
    raise Problem(f"{source} cannot be written as {target}", "Convert it in an expression.")


def _always_fits(source: DataType, target: DataType) -> bool:
    if source.kind is Kind.BOOLEAN:
        return target.is_numeric
    if target.is_floating and _is_exact(source):
        return _whole_digits(source) + source.scale <= _FLOAT_DIGITS[target.kind]
    if source.is_temporal and target.is_temporal:
        return target.kind is not Kind.DATE
    return (source.kind, target.kind) == (Kind.FLOAT, Kind.DOUBLE)


def _between_exact_numbers(value: Expr, target: DataType) -> Conversion:
    source, misfits, arrived = value.type, [], cast(value, target)
    if source.scale > target.scale:
        misfits.append(_too_fine(value, target.scale))
    low, high = _range(target)
    if _range(source)[0] < low or _range(source)[1] > high:
        outside = _outside(value, low, high, source)
        misfits.append(outside)
        arrived = cast(call("if", outside, literal(None, source), value), target)
    return Conversion(arrived, any_of(misfits) if misfits else None)


def _from_text(text: Expr, target: DataType) -> Conversion:
    arrived = cast(text, target, lenient=True)

    def read_as(type: DataType) -> Expr:
        return cast(text, type, lenient=True)

    misfits = [all_of([call("isnotnull", text), call("isnull", arrived)])]
    match target.kind:
        case Kind.DECIMAL if target.precision < MAX_PRECISION:
            finest = decimal(MAX_PRECISION, MAX_PRECISION - _whole_digits(target))
            misfits.append(_too_fine(read_as(finest), target.scale))
        case Kind.DECIMAL:
            misfits.append(_has_digit_after(text, target.scale))
        case Kind.FLOAT:
            size = call("abs", read_as(DOUBLE))
            is_long = call("rlike", text, literal(f"[1-9]([.]?[0-9]){{{_FLOAT_DIGITS[Kind.FLOAT]}}}"))
            beyond = [is_long, call(">", size, literal(1e38, DOUBLE)), call("<", size, literal(1e-37, DOUBLE))]
            misfits.append(all_of([any_of(beyond), _differs(read_as(DOUBLE), cast(arrived, DOUBLE))]))
        case Kind.DATE:
            misfits.append(_differs(read_as(TIMESTAMP_NTZ), cast(arrived, TIMESTAMP_NTZ)))
        case Kind.TIMESTAMP_NTZ:  # which would drop an offset
            misfits += [_differs(read_as(TIMESTAMP), cast(arrived, TIMESTAMP)), _has_digit_after(text, _MICROSECONDS)]
        case Kind.TIMESTAMP:
            misfits.append(_has_digit_after(text, _MICROSECONDS))
    return Conversion(arrived, any_of(misfits))


def _past_native_limit(source: Column, value: Expr, native: NativeType | None) -> Expr | None:
    """The limits that Spark's types do not have: lengths, digits of a second, and decimals too long for it."""
    if native is None or source.type.kind is Kind.VOID:
        return None
    own = source.native if value == Ref(source) else None
    kind = value.type.kind
    if kind in (Kind.STRING, Kind.BINARY) and native.length:
        if native.name == "binary" and not (own and own.declaration == native.declaration):  # which pads
            return _differs(call("length", value), literal(native.length))
        fits = own and own.length and own.length <= native.length
        return None if fits else call(">", call("length", value), literal(native.length))
    if kind is Kind.STRING and (places := _places(native)) is not None:  # a long decimal, a time or an interval
        fits = own and (own_places := _places(own)) is not None and own_places <= places
        return None if fits else _has_digit_after(value, max(places, 0))
    if value.type.is_floating and native.scale is not None and not (own and own.scale == native.scale):
        return _differs(cast(call("round", value, literal(native.scale)), value.type), value)
    if kind in (Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ) and native.precision is not None:
        digits = 0 if source.type.kind is Kind.DATE else second_digits(source) if source.type.is_temporal else 6
        if digits > native.precision:
            micros = call("unix_micros", cast(value, TIMESTAMP))
            return _differs(call("%", micros, literal(10 ** (_MICROSECONDS - native.precision))), literal(0, BIGINT))
    return None


def _places(native: NativeType) -> int | None:
    return native.precision if native.scale is None else native.scale


def _is_exact(type: DataType) -> bool:
    return type.is_integral or type.kind is Kind.DECIMAL


def _whole_digits(type: DataType) -> int:
    return _INTEGER_DIGITS.get(type.kind) or type.precision - type.scale


def _range(type: DataType) -> tuple[Decimal, Decimal]:
    if type.is_integral:
        return Decimal(-(2 ** (_BITS[type.kind] - 1))), Decimal(2 ** (_BITS[type.kind] - 1) - 1)
    return Decimal((1, (9,) * type.precision, -type.scale)), Decimal((0, (9,) * type.precision, -type.scale))


def _outside(value: Expr, low: Decimal | int, high: Decimal | int, type: DataType | None = None) -> Expr:
    """The bounds take the value's own type, so that comparing converts nothing."""
    type = type or value.type

    def bound(number: Decimal | int) -> Expr:
        whole, _, fraction = f"{Decimal(number):f}".partition(".")
        return literal(int(whole) if type.is_integral else Decimal(f"{whole}.{fraction[: type.scale]}"), type)

    return any_of([call("<", value, bound(low)), call(">", value, bound(high))])


def _too_fine(value: Expr, scale: int) -> Expr:
    step = literal(Decimal(1).scaleb(-scale), decimal(max(scale, 1), scale))
    return _differs(call("%", value, step), literal(0))


def _has_digit_after(text: Expr, places: int) -> Expr:
    return call("rlike", text, literal(f"[.][0-9]{{{places}}}0*[1-9]"))


def _differs(left: Expr, right: Expr) -> Expr:
    return call("not", call("=", left, right))


def _changed(before: Expr, after: Expr) -> Expr:
    return call("not", call("<=>", before, after))
