"""This module declares which relations MySQL and MariaDB compute."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from planner.sql.capabilities import STANDARD, Capabilities, endless_limit
from planner.sql.dialect import Dialect
from planner.sql.native_types import function


def capabilities(dialect: Dialect) -> Capabilities:
    return replace(
        STANDARD,
        columns=4096,
        joined_tables=61,
        nesting=28,  # The server allows 63 levels, and an expression may add its own.
        full_join=False,
        minus=False,  # Its INTERSECT turns null into 0 where the other side has no nulls.
        minus_all=False,
        rereads_temporary=False,
        fence=endless_limit,
        checksum=_checksum,
    )


def _checksum(values: Sequence[exp.Expression]) -> exp.Expression:
    """Each value is hashed alone, since joining large ones would exceed the server's packet size."""
    hashes = (function("COALESCE", function("CRC32", value), -1) for value in values)
    return function("CRC32", function("CONCAT_WS", ",", *hashes))
