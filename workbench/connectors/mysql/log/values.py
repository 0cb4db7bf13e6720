"""This module knows how long each type's values are in a row event, and spells those that can be keys."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from pymysql.constants import FIELD_TYPE

from planner.facts import TableColumn
from planner.types import BINARY, STRING

Speller = Callable[[bytes], bytes]

_TIMESTAMP, _DATETIME, _TIME, _VECTOR, _PACKED_BLOB, _PACKED_VARCHAR = 17, 18, 19, 242, 140, 141
_INTEGERS = {FIELD_TYPE.TINY: 1, FIELD_TYPE.SHORT: 2, FIELD_TYPE.INT24: 3, FIELD_TYPE.LONG: 4, FIELD_TYPE.LONGLONG: 8}
_FIXED = {**_INTEGERS, FIELD_TYPE.YEAR: 1, FIELD_TYPE.DATE: 3, FIELD_TYPE.NEWDATE: 3}
_TIMES = {_TIMESTAMP: 4, _DATETIME: 5, _TIME: 3}  # A fraction of a second adds a byte for each two digits.
_LARGE = (FIELD_TYPE.BLOB, FIELD_TYPE.JSON, FIELD_TYPE.GEOMETRY, _VECTOR, _PACKED_BLOB)
_STRINGS = (FIELD_TYPE.VARCHAR, FIELD_TYPE.STRING, FIELD_TYPE.BLOB)
_DIGIT_BYTES = (0, 1, 1, 2, 2, 3, 3, 4, 4, 4)
# The server's latin1 is Windows-1252, in which the five unused bytes stand for themselves.
_LATIN1 = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}


class Unreadable(Exception):
    """An event has something that this package cannot read."""


class Field(NamedTuple):
    type: int
    size: int  # This counts the value's bytes, or if `is_counted` the bytes that count them.
    is_counted: bool = False
    digits: tuple[int, int] = (0, 0)  # A decimal has these before and after the point.


def fields_of(types: bytes, metadata: bytes) -> list[Field]:
    details = iter(metadata)
    return [_field(type, details) for type in types]


def speller(field: Field, column: TableColumn) -> Speller:
    """Returns a function that gives a value as a query would."""
    native = column.native
    assert native
    if field.type in _INTEGERS and "int" in native.name:
        is_signed = "unsigned" not in native.name
        return lambda raw: b"%d" % int.from_bytes(raw, "little", signed=is_signed)
    if field.type == FIELD_TYPE.ENUM and native.labels:
        labels = [label.encode() for label in ("", *native.labels)]
        return lambda raw: labels[int.from_bytes(raw, "little")]
    if field.type in _STRINGS and native.name == "uuid":
        return lambda raw: str(UUID(bytes=raw.ljust(16, b"\0"))).encode()
    if field.type in _STRINGS and column.type == BINARY:  # The log leaves out a value's padding.
        width = (native.length or 0) if native.name == "binary" else 0
        return lambda raw: raw.ljust(width, b"\0")
    if field.type in _STRINGS and column.type == STRING:
        if (native.collation or "").startswith(("utf8", "ascii")):
            return bytes
        if (native.collation or "").startswith("latin1"):
            return lambda raw: raw.decode("latin-1").translate(_LATIN1).encode()
    if field.type == FIELD_TYPE.NEWDECIMAL:
        return lambda raw: _decimal(raw, *field.digits)
    if field.type in _SPELLERS:
        return _SPELLERS[field.type]
    raise Unreadable


def _field(type: int, details: Iterator[int]) -> Field:
    if type in _FIXED:
        return Field(type, _FIXED[type])
    if type in _TIMES:
        return Field(type, _TIMES[type] + (next(details) + 1) // 2)
    if type in (FIELD_TYPE.FLOAT, FIELD_TYPE.DOUBLE, *_LARGE):
        return Field(type, next(details), type in _LARGE)
    if type not in (FIELD_TYPE.VARCHAR, _PACKED_VARCHAR, FIELD_TYPE.BIT, FIELD_TYPE.NEWDECIMAL, FIELD_TYPE.STRING):
        raise Unreadable
    first, second = next(details), next(details)
    if type == FIELD_TYPE.BIT:
        return Field(type, second + (first > 0))
    if type == FIELD_TYPE.NEWDECIMAL:
        digits = (first - second, second)
        return Field(type, sum(count // 9 * 4 + _DIGIT_BYTES[count % 9] for count in digits), digits=digits)
    if type != FIELD_TYPE.STRING:
        return Field(type, 2 if second else 1, True)
    if first in (FIELD_TYPE.ENUM, FIELD_TYPE.SET):
        return Field(first, second)
    return Field(type, 1 if first == FIELD_TYPE.STRING else 2, True)  # A length past 255 borrows bits of the type.


def _decimal(raw: bytes, whole: int, places: int) -> bytes:
    """Nine digits take four bytes. The first bit is set for a positive number, and a negative one is inverted."""
    is_negative, data = raw[0] < 0x80, bytes([raw[0] ^ 0x80]) + raw[1:]
    data, digits = bytes(byte ^ 0xFF for byte in data) if is_negative else data, ""
    for count in filter(None, (whole % 9, *[9] * (whole // 9 + places // 9), places % 9)):
        digits += f"{int.from_bytes(data[: _DIGIT_BYTES[count]]):0{count}}"
        data = data[_DIGIT_BYTES[count] :]
    return f"{'-' * is_negative}{digits[:whole] or 0}.{digits[whole:] or 0}".encode()


def _date(raw: bytes) -> bytes:
    number = int.from_bytes(raw, "little")
    return b"%04d-%02d-%02d" % (number >> 9, number >> 5 & 15, number & 31)


def _datetime(raw: bytes) -> bytes:
    number = int.from_bytes(raw[:5]) & ~(1 << 39)
    parts = (*divmod(number >> 22, 13), number >> 17 & 31, number >> 12 & 31, number >> 6 & 63, number & 63)
    return b"%04d-%02d-%02d %02d:%02d:%02d" % parts + _fraction(raw[5:])


def _timestamp(raw: bytes) -> bytes:
    return f"{datetime.fromtimestamp(int.from_bytes(raw[:4]), UTC):%Y-%m-%d %H:%M:%S}".encode() + _fraction(raw[4:])


def _fraction(raw: bytes) -> bytes:
    return b".%0*d" % (2 * len(raw), int.from_bytes(raw)) if raw else b""


_SPELLERS: dict[int, Speller] = {
    FIELD_TYPE.YEAR: lambda raw: b"%d" % (raw[0] and raw[0] + 1900),
    FIELD_TYPE.DATE: _date,
    FIELD_TYPE.NEWDATE: _date,
    _DATETIME: _datetime,
    _TIMESTAMP: _timestamp,
}
