"""All that is decided about one target before any row moves. Plain data, so that a held run can store it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from planner.columns.column import Column
from planner.facts import Table, TableColumn
from planner.formats import FileFormat
from planner.sql.dialect import Dialect

Mode = Literal["append", "overwrite", "merge", "scd2"]


@dataclass(frozen=True, slots=True)
class MappedColumn:
    """An arriving column, under the name of the target's column that it fills."""

    column: Column
    target: TableColumn

    @property
    def is_retyped(self) -> bool:
        """A nested value that arrives as it was, for the database to convert."""
        return self.column.type.is_nested and self.column.type != self.target.type


@dataclass(frozen=True, slots=True)
class ValueCheck:
    """An arriving column that is null unless the row cannot be written exactly. Then it holds the offending value."""

    column: Column
    subject: str | None  # the target's column
    complaint: str
    fix: str
    wider: Column | None = None  # what the target's column may become instead


@dataclass(frozen=True, slots=True)
class OrderColumn:
    """An arriving column that orders the rows of one key, and the stored column that keeps its value."""

    column: Column
    target: TableColumn


@dataclass(frozen=True, slots=True)
class Versioning:
    valid_from: TableColumn
    valid_to: TableColumn
    is_current: TableColumn
    tracked: tuple[str, ...]
    effective: Column  # arriving: when the row's version begins
    is_dated: bool  # by the input, which may then hold several versions of a key; else by the run's start
    surrogate: TableColumn | None = None  # unless the database numbers the rows itself
    first_begins: datetime | None = None  # when each key's first version begins, if not with the run
    # A row that repeats the current version begins none, but its date must be kept, or a late row could pass for the
    # latest. It is kept in a column of the target, or else in a table of its own.
    last_seen: OrderColumn | None = None
    last_seen_table: Table | None = None
    creates_last_seen: bool = False


@dataclass(frozen=True, slots=True)
class LatestByTable:
    """Where each key's values of `latest_by` are kept, for a target that lacks some of those columns."""

    table: Table | None  # None where they cannot be kept, so that no stored row may change
    is_new: bool = False


@dataclass(frozen=True, slots=True)
class LastRowsCheck:
    """Asks the writer to stop if a target has lost the rows that were written last."""

    entity: str
    fix: str
    starts_over: bool = False


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """A change to the ledger. It fails, and the rows with it, unless the item still has the value `previous`."""

    stream: str
    item: str
    value: str | None  # None removes the item
    previous: str | None = None  # None: there was no such item
    connection: str | None = None  # whose ledger it is for; None is every target's
    check: LastRowsCheck | None = None  # With a check, the writer works out `value` and `previous` itself.


@dataclass(frozen=True, slots=True)
class Load:
    connection: str
    entity: str
    dialect: Dialect | None  # None for files
    mode: Mode
    table: Table  # with the columns that it is to gain
    fields: tuple[MappedColumn, ...]
    now: datetime
    is_new: bool = False
    added: tuple[Column, ...] = ()  # the columns to create: all of them for a new table
    misfits: tuple[ValueCheck, ...] = ()
    key: tuple[str, ...] = ()
    latest_by: tuple[Column, ...] = ()  # arriving
    deleted: Column | None = None  # arriving: true for a row that asks for its key to be deleted
    where: str | None = None  # in the engine's SQL: the stored rows that the input stands for
    missing: Literal["keep", "delete", "mark"] = "keep"
    mark: TableColumn | None = None
    allow_empty: bool = False
    versioning: Versioning | None = None
    format: FileFormat | None = None
    partition_by: tuple[str, ...] = ()
    only_partitions: bool = False
    holds_rejects: bool = False  # published even when the run fails
    entries: tuple[LedgerEntry, ...] = ()
    is_ledger: bool = False  # the rows that an incremental source remembers, which no count includes
    leaves_out: tuple[str, ...] = ()  # connections that must not be written, as they have these rows already
    notes: tuple[str, ...] = ()
    verifies_counts: bool = True
    looks_up: bool = False  # its query reads the rows of a few keys, for which an index is best
    creates: bool = False  # The flow may create the table, and so may change what its definition needs.
    comment: str | None = None  # for a new table
    renamed: tuple[tuple[str, str], ...] = ()  # each stored column's old name, and the new one that `table` has
    dropped: tuple[str, ...] = ()  # the stored columns to remove, which `table` no longer has
    guarded: tuple[TableColumn, ...] = ()  # Nothing fills these, so an overwrite stops if they hold a value.
    stored_order: tuple[OrderColumn, ...] = ()  # An arriving row that these put before the stored one changes nothing.
    remembered: LatestByTable | None = None
    reads_itself: bool = False  # The rows of this append may depend on those that the target holds.

    @property
    def new_table_beside(self) -> Table | None:
        if self.versioning and self.versioning.creates_last_seen:
            return self.versioning.last_seen_table
        return self.remembered.table if self.remembered and self.remembered.is_new else None

    @property
    def values(self) -> tuple[Column, ...]:
        """The arriving columns that the statements read."""
        effective = self.versioning.effective if self.versioning else None
        return (*(field.column for field in self.fields), *self.latest_by, *filter(None, (self.deleted, effective)))

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.values, *(misfit.column for misfit in self.misfits))

    @property
    def key_fields(self) -> tuple[MappedColumn, ...]:
        return tuple(field for name in self.key for field in self.fields if field.target.name == name)

    @property
    def other_fields(self) -> tuple[MappedColumn, ...]:
        return tuple(field for field in self.fields if field.target.name not in self.key)

    @property
    def replaces_all(self) -> bool:
        return self.mode == "overwrite" and not self.where

    @property
    def alters(self) -> bool:
        """Whether the table gains, renames or loses a column."""
        return bool(self.added or self.renamed or self.dropped)

    @property
    def new_names(self) -> set[str]:
        """The columns that the stored table does not have yet."""
        return {*(column.name for column in self.added), *(new for _, new in self.renamed)}

    @property
    def rewrites_files(self) -> bool:
        """Some stored rows stay and others go, so files must be read and written again."""
        return self.mode in ("merge", "scd2") or self.where is not None

    @property
    def only_inserts(self) -> bool:
        """Nothing is compared or removed, so the rows need not be staged when nothing else commits with them."""
        return self.mode == "append" or (self.mode == "overwrite" and self.is_new)
