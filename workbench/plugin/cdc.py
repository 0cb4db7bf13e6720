"""This module defines change data capture, which a connector offers with `Plugin.change_capture` and `change_log`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeVar, runtime_checkable

from planner.diagnostics import Diagnostic
from planner.facts import Table, TableColumn
from planner.sql.identifiers import Path
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.connector import Database, Reader

if TYPE_CHECKING:
    from workbench.plugin.changed_keys import ChangedKeys

Changes = TypeVar("Changes", covariant=True)

# A position is a place in a database's history of commits, such as a journal's window or a log sequence number. Only
# its ChangeSource understands it. A target stores its items in the ledger, in the transaction that writes the rows.
Position = Mapping[str, str]


class ChangeSource(Protocol[Changes]):
    """The changes that one consumer has yet to load, as one run sees them.

    A run loads `changes`, commits `bound` with the rows, and only then calls `acknowledge`. After a crash the next run
    first acknowledges what its targets hold, so no change is skipped or repeated.
    """

    def bound(self) -> Position:
        """Returns the position that this run reaches. A change that commits afterwards lies beyond it."""

    def changes(self) -> Changes:
        """Returns the unacknowledged changes, at least up to the bound, or describes where a flow can read them."""

    def acknowledge(self, positions: Sequence[Position]) -> bool:
        """Lets the database discard the changes up to the earliest of the positions that the targets hold.

        A target that holds none gives an empty position. Returns whether the consumer has moved, which outdates a plan.
        """


@dataclass(frozen=True)
class WatchedTable:
    table: Table
    key: tuple[str, ...]  # These columns tell its rows apart. A table may have none.
    # A capture notes these columns of each changed row, from before and after the change. Without any, it notes only
    # that the table has changed.
    noted: tuple[TableColumn, ...]

    @property
    def path(self) -> Path:
        return self.table.path


@dataclass(frozen=True)
class Snapshot:
    """The rows of one moment, and the keys of all rows that have changed since the previous one, perhaps with more."""

    reader: Reader
    keys: ChangedKeys
    has_new_tables: bool = False  # Tables may have been created or dropped.


class LostChanges(RunError):
    """The database no longer has the changes that follow a position."""


class TablesChanged(RunError):
    """The capture must be told again which tables to watch."""

    def __init__(self) -> None:
        super().__init__("the definitions of the source's tables keep changing", "Run again when that has ended.")


class Capture(ChangeSource[AbstractContextManager[Snapshot]]):
    """Finds out which rows of some tables have changed. This base class watches none, and so suits any database.

    A capture gives only keys. The rows are then read from one snapshot, by the connector's ordinary path. So a source's
    transaction always arrives whole, no value needs a second decoder, and taking a change twice does no harm.
    """

    def __init__(self, database: Database, name: str, position: Position, cancellation: Cancellation) -> None:
        """`name` is for what the capture keeps in the database. An empty `position` means that it has yet to start."""
        from workbench.plugin.changed_keys import ChangedKeys

        self.database, self.name, self.cancellation = database, name, cancellation
        self.position = dict(position)
        self.keys = ChangedKeys()
        self.tables: Sequence[WatchedTable] = ()

    def obstacles(self) -> list[Diagnostic]:
        """Returns the settings and rights that are missing. One that only makes the capture risky is a warning."""
        return []

    def watch(self, tables: Sequence[WatchedTable]) -> dict[Path, str]:
        """Captures these tables from now on, and no others. Returns those that it cannot, each with the reason.

        Every change that a later snapshot does not show is then captured.
        """
        return {each.path: "" for each in tables}

    def is_idle(self) -> bool:
        """Tells that no row has changed, where finding that out costs much less than `changes`."""
        return False

    @contextmanager
    def changes(self) -> Iterator[Snapshot]:
        """Each call goes on from the one before. After any failure, the caller must open a new capture."""
        self.keys.settle()
        self.position = {"started": "yes"}
        with self.database.reader(self.cancellation) as reader:
            yield Snapshot(reader, self.keys)

    def bound(self) -> Position:
        """Returns the position before which the latest snapshot shows every change."""
        return dict(self.position)

    def acknowledge(self, positions: Sequence[Position]) -> bool:
        return False

    def held_bytes(self) -> int | None:
        """Returns how much of its log the database must keep for this capture, if it keeps any."""
        return None

    def remove(self) -> None:
        """Removes whatever the capture keeps in the database."""

    def close(self) -> None:
        self.keys.close()


@dataclass(frozen=True)
class Cascade:
    """A foreign key that changes its table's rows when their parent is deleted, or gets another key."""

    child: Path
    columns: tuple[str, ...]
    parent: Path
    referenced: tuple[str, ...]
    deletes: bool  # The rows go with their parent.


@runtime_checkable
class HasSilentCascades(Protocol):
    """A database whose cascades fire no trigger, and may be missing from its log."""

    def cascades(self, schemas: Sequence[str]) -> list[Cascade]: ...
