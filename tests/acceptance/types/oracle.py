"""Reads values with the plain drivers, and judges whether two are the same. It uses nothing of the product."""

import ipaddress
import json
import re
import struct
import uuid
from contextlib import closing
from datetime import date
from decimal import Decimal, InvalidOperation

TEXTUAL = ("text", "padded")


def stored_rows(database, table, columns):
    """Gives each row's id and values, as text or bytes where the driver's own types could not hold them all."""
    listed = ", ".join(_selected(database.engine, name, native) for name, native in columns.items())
    with closing(database.connect()) as connection:
        if database.engine == "mysql":
            connection.decoders = {}
        cursor = connection.cursor()
        cursor.execute(f"SELECT id, {listed} FROM {table}")
        return [(int(id), dict(zip(columns, values, strict=True))) for id, *values in cursor.fetchall()]


def _selected(engine, name, native):
    if native.kind == "bytes" or engine == "sqlite":
        return name
    if engine == "mysql":
        wanted = {"bit field": f"LPAD(BIN({name}), {native.declaration[4:-1]}, '0')", "single": f"{name} + 0e0"}
        return wanted.get(native.kind, name)
    if native.kind == "list":
        return f"CAST(to_json({name}) AS text)"
    return f"CAST({'CAST(' + name + ' AS numeric)' if native.declaration == 'money' else name} AS text)"


def is_same(sent, sent_kind, stored, stored_kind):
    """Text is read as a value of the other side's kind."""
    try:
        if sent_kind in TEXTUAL and stored_kind in TEXTUAL:
            return str(sent).rstrip(" ") == stored if stored_kind == "padded" else str(sent) == str(stored)
        if stored_kind in TEXTUAL and sent_kind == "moment" and sent == stored:  # A zero date has no other reading.
            return True
        if sent_kind in TEXTUAL:
            return bool(_readings(sent, stored_kind, is_text=True) & _readings(stored, stored_kind))
        if stored_kind in TEXTUAL or (stored_kind == "bytes" and sent_kind == "json"):
            text = stored.decode() if isinstance(stored, bytes) else stored
            return bool(_readings(sent, sent_kind) & _readings(text, sent_kind, is_text=True))
        if "other" in (sent_kind, stored_kind):
            return str(sent) == str(stored)
        return bool(_readings(sent, sent_kind) & _readings(stored, stored_kind))
    except (ValueError, InvalidOperation, TypeError, OverflowError):
        return False


def _readings(value, kind, is_text=False):
    """Gives the values that it stands for. A double stands for its exact value, and for its shortest digits."""
    if kind == "bytes":
        return {value.encode() if isinstance(value, str) else bytes(value)}
    text = repr(value) if isinstance(value, float) else str(value)
    match kind:
        case "number" | "boolean":
            return {_number({"true": "1", "false": "0"}.get(text, text))}
        case "double" | "single" if is_text or (kind == "double" and isinstance(value, int)):
            return {_number({"true": "1", "false": "0"}.get(text, text))}
        case "double":
            is_long = len(Decimal(text).normalize().as_tuple().digits) > 17  # SQLite keeps such a decimal as text.
            return {_number(text)} if is_long else {_number(repr(float(text))), _number(float(text))}
        case "single":
            single = _single(float(text))
            shortest = (f"{single:.{digits}g}" for digits in range(1, 10))
            fits = (each for each in shortest if abs(float(each)) < 3.41e38 and _single(float(each)) == single)
            return {_number(single), _number(repr(single)), _number(next(fits, text))}
        case "bit field":
            return _readings(text, "boolean") if is_text else {Decimal(int(text, 2)), ("bits", text)}
        case "bits":
            return {("bits", text), *([Decimal(text)] if text in ("0", "1") else [])}
        case "moment":
            return {_moment(text)}
        case "time" | "interval":
            return {_span(text)}
        case "zoned time":
            clock, offset = re.fullmatch(r"([\d:.]+)([-+]\d\d)(?::00)?", text).groups()
            return {(_span(clock), offset)}
        case "uuid":
            return {uuid.UUID(text)}
        case "address":
            return {ipaddress.ip_interface(text)}
        case "json" | "list":
            return {_frozen(json.loads(text, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=_members), kind)}
        case "integers":
            opens, low, high, closes = re.fullmatch(r"([\[(])(\d+),(\d+)([\])])", text).groups()
            return {range(int(low) + (opens == "("), int(high) + (closes == "]"))}
        case "period":
            return {(text[0], *(_moment(bound.strip('"')) for bound in text[1:-1].split(",")), text[-1])}
    return {text}


def _single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


def _number(value):
    number = Decimal(value)
    return "NaN" if number.is_nan() else number


def _members(pairs):
    return frozenset((key, _frozen(value, "json")) for key, value in pairs)


def _frozen(value, kind):
    if isinstance(value, list):
        return tuple(_element(each) if isinstance(each, str) else _frozen(each, kind) for each in value)
    return Decimal(value) if isinstance(value, bool) else value


def _element(text):
    """An array's elements may have been converted, so each is read as what it looks like."""
    for read in (_number, _moment, _span):
        try:
            return read(text)
        except (ValueError, InvalidOperation):
            continue
    return text


def _moment(text):
    """Gives the seconds since the year 1 in UTC, with the Gregorian calendar's cycle of 400 years."""
    if text.endswith("infinity"):
        return text
    pattern = r"(-?\d+)-(\d\d)-(\d\d)( \(BC\))?(?:[ T](\d\d:[\d:.]+))?(?:([-+]\d\d)(?::(\d\d))?)?( BC)?"
    if not (found := re.fullmatch(pattern, text)):
        raise ValueError(text)
    year, month, day, before, clock, hours, minutes, after = found.groups()
    cycles, year = divmod((1 - int(year) if before or after else int(year)) - 1, 400)
    days = cycles * 146_097 + date(year + 1, int(month), int(day)).toordinal()
    return "moment", days * 86_400 + _span(clock or "00:00")[2] - int(hours or 0) * 3600 - int(minutes or 0) * 60


def _span(text):
    """Gives the months, the days and the seconds of an interval or a time. A bare number counts seconds."""
    pattern = r"(?:(-?\d+) years? ?)?(?:\+?(-?\d+) mon\w* ?)?(?:\+?(-?\d+) ?d(?:ays?)? ?)?"
    pattern += r"(?:([-+]?)(\d+):(\d+)(?::([\d.]+))?)?"
    if re.fullmatch(r"-?[\d.]+", text):
        return 0, 0, Decimal(text)
    if not text or not (found := re.fullmatch(pattern, text)):
        raise ValueError(text)
    years, months, days, sign, hours, minutes, seconds = found.groups("0")
    length = int(hours) * 3600 + int(minutes) * 60 + Decimal(seconds)
    return int(years) * 12 + int(months), int(days), -length if sign == "-" else length
