"""This module compares a server's answers with Spark's."""

import math
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

from planner.types import DataType, Kind


def normalized(value: Any, type: DataType) -> Any:
    """Returns one Python value for all the ways in which drivers and JSON spell it."""
    if value is None:
        return value
    match type.kind:
        case Kind.ARRAY:
            return [normalized(item, type.children[0]) for item in value]
        case Kind.STRUCT:
            return tuple(map(normalized, value.values() if isinstance(value, dict) else value, type.children))
        case Kind.BOOLEAN if value in (0, 1):
            return bool(value)
        case _ if type.is_integral and isinstance(value, Decimal) and value == int(value):
            return int(value)
        case Kind.DATE if isinstance(value, datetime) and value.time() == time():
            return value.date()
        case Kind.DECIMAL:
            return Decimal(str(value))
        case Kind.DOUBLE | Kind.FLOAT:
            return float(value)
        case Kind.BINARY:
            return bytes(value)
        case Kind.DATE if isinstance(value, str):
            return date.fromisoformat(value)
        case Kind.TIMESTAMP | Kind.TIMESTAMP_NTZ:
            moment = datetime.fromisoformat(value) if isinstance(value, str) else value
            return moment.astimezone(UTC).replace(tzinfo=None) if getattr(moment, "tzinfo", None) else moment
    return value


def is_same(a: Any, b: Any, type: DataType) -> bool:
    """Only the last digits of floating-point numbers may differ."""
    if isinstance(a, float) and isinstance(b, float):
        tolerance = 1e-6 if type.kind is Kind.FLOAT else 1e-12
        return (math.isnan(a) and math.isnan(b)) or math.isclose(a, b, rel_tol=tolerance, abs_tol=1e-300)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(is_same(x, y, type.children[0]) for x, y in zip(a, b, strict=True))
    return bool(a == b and a.__class__ is b.__class__)
