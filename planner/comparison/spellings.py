"""This module gives one spelling to the values that databases print in several ways. Text that it cannot read stays."""

import json
import math
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from planner.comparison.pairs import Basis, ColumnPair
from planner.sql.checksums import MANTISSA
from planner.types import FLOAT

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?")  # The text `007` is not the number 7.
_DOUBLE = re.compile(r"(-?[0-9]{1,18})p(-?(?:[0-9]{1,3}|10[01][0-9]|102[012]))")
_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_CLOCK = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]*[1-9])?"
_MOMENT = re.compile(_DAY + r"([ T][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]{1,6}0*)?)?(Z|[-+][0-9]{2}(:?[0-9]{2})?)?)?")
_DURATION = re.compile(
    r"(?:([-+]?\d+) years? ?)?(?:([-+]?\d+) mon(?:th)?s? ?)?(?:([-+]?\d+) days? ?)?"
    r"(?:([-+]?)(\d+):([0-5]\d)(?::([0-5]\d)(\.\d+)?)?)?",
    re.ASCII,
)
_UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"


@dataclass(frozen=True)
class Spelling:
    usual: str  # A text that matches this pattern whole is spelt in the one way already.
    respell: Callable[[str], str]


def spelling_of(pair: ColumnPair) -> Spelling | None:
    """Returns None where equal values always have equal texts, and for floats, which `read_double` reads."""
    match pair.basis:
        case Basis.NUMBER | Basis.BOOLEAN if not pair.has_same_places:
            is_single = any(column.type == FLOAT for column in pair.columns)
            return Spelling(r"0|-?[1-9][0-9]*|-?(0|[1-9][0-9]*)\.[0-9]*[1-9]", partial(_number, pair.bases, is_single))
        case Basis.MOMENT if Basis.TEXT in pair.bases:
            return Spelling(f"{_DAY} {_CLOCK}", _moment)
        case Basis.MOMENT:
            return Spelling(f"{_DAY}( {_CLOCK})?", _moment)
        case Basis.DURATION:
            return Spelling(_CLOCK, _duration)
        case Basis.UUID:
            return Spelling(_UUID, lambda text: text.lower() if re.fullmatch(_UUID, text.lower()) else text)
        case Basis.JSON:
            return Spelling("", _json)
    return None


def read_double(text: str) -> float:
    """Returns the value that `Checksums.floating` has spelt."""
    found = _DOUBLE.fullmatch(text)
    return math.ldexp(int(found[1]) / MANTISSA, int(found[2])) if found else float(text)


def _number(bases: frozenset[Basis], is_single: bool, text: str) -> str:
    if Basis.BITS in bases and re.fullmatch("b[01]{1,64}", text):
        return str(int(text[1:], 2))
    if Basis.BOOLEAN in bases and text.lower() in ("true", "false"):
        return str(int(text.lower() == "true"))
    if Basis.FLOAT in bases and _DOUBLE.fullmatch(text):
        with suppress(OverflowError):
            return _plain(_shortest(read_double(text), is_single))
    return _plain(text) if _NUMBER.fullmatch(text) else text


def _shortest(value: float, is_single: bool) -> str:
    """A float equals the decimal that a load would write for it: a whole number, or else its shortest digits."""
    if value.is_integer():
        return str(int(value))
    if is_single and _single(value) == value:
        return next(text for digits in range(9) if _single(float(text := f"{value:.{digits}e}")) == value)
    return repr(value)


def _single(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def _plain(number: str) -> str:
    digits = f"{Decimal(number):f}"
    digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    return "0" if digits == "-0" else digits


def _moment(text: str) -> str:
    if _MOMENT.fullmatch(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
            return moment.isoformat(" ", "microseconds").rstrip("0").rstrip(".")
    if era := re.fullmatch(r"([-0-9]+)(?: \(BC\)(.*)|(.*) BC)", text):
        return f"{era[1]}{era[2] or era[3] or ' 00:00:00'} BC"
    return text.removesuffix(" 00:00:00") if "infinity" in text else text


def _duration(text: str) -> str:
    if not (text and (found := _DURATION.fullmatch(text))):
        return text
    years, months, days, sign, hours, minutes, seconds, fraction = found.groups("")
    clock = f"{int(hours or 0):02}:{minutes or '00'}:{seconds or '00'}{fraction.rstrip('0').rstrip('.')}"
    units = {"mons": 12 * int(years or 0) + int(months or 0), "days": int(days or 0)}
    sign = "-" if sign == "-" and clock != "00:00:00" else ""
    return "".join(f"{count} {unit} " for unit, count in units.items() if count) + sign + clock


class _Members(list[tuple[str, Any]]):
    """The members of a JSON object, among which a key may be repeated."""


class _Digits(str):
    """A JSON number, which a double would round."""


def _json(text: str) -> str:
    try:
        return _printed(json.loads(text, object_pairs_hook=_Members, parse_float=_Digits, parse_int=_Digits))
    except (ValueError, RecursionError):
        return text


def _printed(value: Any) -> str:
    if isinstance(value, _Members):
        members = sorted(value, key=lambda member: member[0])
        return "{" + ",".join(f"{json.dumps(key)}:{_printed(inner)}" for key, inner in members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_printed, value)) + "]"
    if isinstance(value, _Digits):
        return _plain(value) if _NUMBER.fullmatch(value) else value
    # JSON has no NaN and no infinity. Some databases write those as words, and others as text.
    return json.dumps(json.dumps(value) if isinstance(value, float) else value)
