"""This module reads and writes lengths of time as files spell them: `250ms`, `5s`, `10m`, `1h30m`, `7d`."""

import re
from datetime import timedelta
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema

_UNITS = {"w": 604_800_000, "d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}
_PART = r"(\d{1,9}(?:\.\d+)?)\s*(ms|[wdhms])\s*"
_LONGEST = timedelta(days=36_500)


def parse_duration(value: Any) -> timedelta:
    """Raises ValueError. A bare number is refused, since tools differ on its unit; only 0 needs none."""
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    if text != "0" and not re.fullmatch(f"(?:{_PART})+", text):
        raise ValueError(f"'{value}' is not a length of time. Write it with a unit, as 30s, 10m, 1h30m or 7d")
    milliseconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))
    if milliseconds > _LONGEST.total_seconds() * 1000:
        raise ValueError(f"'{value}' is longer than 100 years")
    return timedelta(milliseconds=milliseconds)


def duration_text(duration: timedelta) -> str:
    left, text = round(duration.total_seconds() * 1000), ""
    for unit, size in list(_UNITS.items())[1:]:
        count, left = divmod(left, size)
        text += f"{count}{unit}" if count else ""
    return text or "0s"


Duration = Annotated[
    timedelta, BeforeValidator(parse_duration), PlainSerializer(duration_text), WithJsonSchema({"type": "string"})
]
