"""Turns the records that a ledger holds into JSON, and back."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter


@cache
def json_of(record: type) -> TypeAdapter[Any]:
    """Building an adapter takes milliseconds, and a run reads a record for each stream in its ledgers."""
    return TypeAdapter(record)
