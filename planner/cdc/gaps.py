"""This module finds gaps, which are changes that fired no trigger, by comparing two states of a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TableState:
    """A table as the database's catalog describes it. Each value is opaque, and is only compared."""

    columns: str = ""
    key: str = ""  # This is a digest of the primary key's columns.
    triggers: Mapping[str, str] = field(default_factory=dict)  # Each table or partition has its own.
    storage: Mapping[str, str] = field(default_factory=dict)  # Truncating a partition changes its value.
    has_rows: bool = False  # This is noted only where `storage` cannot show a truncation.
    blind_spot: str | None = None  # This clause tells the user how rows can always change without a trigger.
    schema: str = ""  # This digests all definitions, for a database that counts changes of definition only as a whole.
    schema_version: int = 0


@dataclass(frozen=True)
class Gap:
    reason: str
    missed_rows: bool = False  # Inserts and updates went unseen, so even an append needs every row.
    missed_deletes: bool = True  # Rows may have been deleted unseen.


def find_gap(table: str, before: TableState, now: TableState) -> Gap | None:
    """A new partition is no gap, because its keys can be added to the journal."""
    if any(now.triggers.get(owner, version) != version for owner, version in before.triggers.items()):
        return triggers_were_off(table)
    if now.storage and any(now.storage.get(part) != version for part, version in before.storage.items()):
        return Gap(f"{table} or a partition of it was truncated, detached or rebuilt")
    if before.blind_spot and not now.blind_spot:
        return Gap(f"{table} could change without firing triggers until now")
    if (before.columns, before.key) != (now.columns, now.key):
        return Gap(f"the definition of {table} has changed", missed_deletes=before.key != now.key)
    return None


def triggers_were_off(table: str) -> Gap:
    return Gap(f"the triggers on {table} were off for a while", missed_rows=True)
