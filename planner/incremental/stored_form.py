"""This module turns the records that a ledger holds into JSON and back, and makes their digests."""

import hashlib
from functools import cache
from typing import Any

from pydantic import TypeAdapter


def digest_of(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()


@cache
def json_of(record: type) -> TypeAdapter[Any]:
    """Building an adapter takes milliseconds, and a run reads a record for each stream in its ledgers."""
    return TypeAdapter(record)
