"""This module reads a user's constant by the meaning of the column that it is compared with."""

import ipaddress
import json
import re
import uuid
from decimal import Decimal

from planner.sql.meanings import Meaning

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.A)
_CLOCK = re.compile(r"([-+]?)(\d{1,9}):([0-5]?\d)(?::([0-5]?\d)(\.\d{1,9})?)?", re.A)
_AMOUNT = re.compile(r"([-+]?\d{1,12}) *(year|month|mon|week|day|hour|minute|min|second|sec)s?\b", re.A)
_DAY = 86_400
_SECONDS = {"year": 360 * _DAY, "month": 30 * _DAY, "mon": 30 * _DAY, "week": 7 * _DAY, "day": _DAY, "hour": 3600}
_SECONDS |= {"minute": 60, "min": 60, "second": 1, "sec": 1}
_BOUND = r"(?:0|-?[1-9]\d*|\d{4}-\d\d-\d\d)"
# These are the spellings in which a database prints a range of integers or of dates, and a MAC address.
_CANONICAL = re.compile(rf"empty|(?:\(|\[{_BOUND}),{_BOUND}?\)|[0-9a-f]{{2}}(?::[0-9a-f]{{2}}){{5,7}}", re.A)
# The databases differ in how they print escapes, fractions and long numbers.
_SIMPLE_JSON = re.compile(r'(?:"[^"\\]*"|-?\d{1,15}(?!\d)|true|false|null|[][{}:,\s])+', re.A)


def spelling(text: str, meaning: Meaning) -> str | None:
    """Returns the text as the databases print that value, or None if it is not known to be one."""
    try:
        match meaning:
            case Meaning.LABEL:
                return text
            case Meaning.NUMBER if _NUMBER.fullmatch(text.strip()):
                return _unpadded(f"{Decimal(text):f}") if Decimal(text) else "0"
            case Meaning.TIME if clock := _CLOCK.fullmatch(text.strip()):
                sign, hours, minutes, seconds, fraction = clock.groups("")
                return _unpadded(f"{sign.strip('+')}{hours:0>2}:{minutes:0>2}:{seconds:0>2}{fraction}")
            case Meaning.INTERVAL if (length := seconds_in(text)) is not None:
                whole, rest = divmod(abs(length), 60)
                return _unpadded(f"{'-' * (length < 0)}{whole // 60:02}:{whole % 60:02}:{rest:09.6f}")
            case Meaning.UUID:
                return str(uuid.UUID(text))
            case Meaning.ADDRESS:
                address = ipaddress.ip_interface(text)
                mapped = getattr(address.ip, "ipv4_mapped", None)
                host = f"::ffff:{mapped}" if mapped else str(address.ip)
                return host if address.network.num_addresses == 1 else f"{host}/{address.network.prefixlen}"
            case Meaning.JSON if _SIMPLE_JSON.fullmatch(text):
                return json.dumps(json.loads(text, object_pairs_hook=_in_stored_order), ensure_ascii=False)
            case Meaning.BITS if not text.strip("01"):
                return text
            case Meaning.CANONICAL if _CANONICAL.fullmatch(text):
                return text
    except ValueError:
        pass
    return None


def seconds_in(interval: str) -> Decimal | None:
    """Returns the length of `1 day 02:30:00`. A month counts as 30 days, as it does when databases compare."""
    text = interval.strip().lower()
    total = Decimal(sum(int(amount) * _SECONDS[unit] for amount, unit in _AMOUNT.findall(text)))
    if not (rest := _AMOUNT.sub("", text).strip()):
        return total if text else None
    if not (clock := _CLOCK.fullmatch(rest)) or len(clock[5] or "") > 7:
        return None
    sign, hours, minutes, seconds, fraction = clock.groups("")
    length = int(hours) * 3600 + int(minutes) * 60 + Decimal(f"0{seconds}{fraction}")
    return total - length if sign == "-" else total + length


def _in_stored_order(members: list[tuple[str, object]]) -> dict[str, object]:
    """A database that keeps JSON in binary puts shorter keys first."""
    return dict(sorted(members, key=lambda member: (len(member[0].encode()), member[0].encode())))


def _unpadded(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text
