"""This module declares what a database must say so that `state:` can keep a workspace's history and locks in it."""

from dataclasses import dataclass

# The server must end a session that it has not heard from for this long, and so free the locks of a dead machine.
SILENCE_SECONDS = 60


@dataclass(frozen=True, kw_only=True)
class StateSql:
    """The SQL that differs between servers. A `%s` stands for a value."""

    settings: tuple[str, ...]  # These set READ COMMITTED, and have the server keep to SILENCE_SECONDS.
    key_type: str  # This is the type of a text of up to `{}` characters, which is compared and ordered by code point.
    text_type: str  # This is the type of a text of any length.
    serial_type: str  # This is the type of a number that rises with each new row.
    table_options: str = ""
    on_conflict: str  # This stands between an INSERT and the assignments for a row whose key, `{}`, is there already.
    table_identity: str  # This query gives a value that tells the named table from those of other databases or schemas.
    try_lock: str  # This query takes the session's lock on a 64-bit number without waiting, and gives true if it did.
    unlock: str
