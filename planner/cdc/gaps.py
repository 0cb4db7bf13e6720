"""A gap is a change to a table that fired no trigger. It shows as a difference between two looks at the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TableState:
    """What the database's catalog says of a journalled table. Each value is opaque, and is only compared."""

    columns: str = ""
    key: str = ""  # the columns of the primary key
    triggers: Mapping[str, str] = field(default_factory=dict)  # by the table or partition that has them
    storage: Mapping[str, str] = field(default_factory=dict)  # by partition; a truncation changes the value
    has_rows: bool = False  # noted only where `storage` cannot show a truncation
    blind_spot: str | None = None  # a lasting way for rows to change without a trigger, as a clause for the user
    schema: str = ""  # every definition in the database, where changes of definition are counted only for all of it
    schema_version: int = 0


@dataclass(frozen=True)
class Gap:
    reason: str
    missed_rows: bool = False  # inserts and updates went unseen, so even a log of the changes needs every row
    missed_deletes: bool = True  # rows may have left unseen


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
