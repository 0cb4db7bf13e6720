"""A Load holds all that is decided about one target before any row moves.

It is plain data, and a held run stores it. A change of its fields needs a migration in the held runs' store.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from planner.columns.column import Column
from planner.facts import Guarantee, Table, TableColumn
from planner.formats import FileFormat
from planner.sql.dialect import Dialect

Mode = Literal["append", "overwrite", "merge", "scd2"]


@dataclass(frozen=True, slots=True)
class MappedColumn:
    """An input column, which has the name of the target column that it fills."""

    column: Column
    target: TableColumn

    @property
    def is_retyped(self) -> bool:
        """Tells whether this is a nested value that arrives unconverted, for the database to convert."""
        return self.column.type.is_nested and self.column.type != self.target.type


@dataclass(frozen=True, slots=True)
class ValueCheck:
    """An input column that is null unless the row cannot be written exactly, and then holds the offending value."""

    column: Column
    subject: str | None  # This names the target column.
    complaint: str
    fix: str
    wider: Column | None = None  # The target column may be widened to this, in place of failing the load.


@dataclass(frozen=True, slots=True)
class OrderColumn:
    """An input column that orders the rows of one key, and the stored column that keeps its value."""

    column: Column
    target: TableColumn


@dataclass(frozen=True, slots=True)
class Versioning:
    """The columns with which the mode scd2 keeps each version of a key."""

    valid_from: TableColumn
    valid_to: TableColumn
    is_current: TableColumn
    tracked: tuple[str, ...]
    effective: Column  # This input column says when the row's version begins.
    is_dated: bool  # The input dates its rows, and so may hold several versions of a key. Otherwise the run does.
    surrogate: TableColumn | None = None  # This is None where the database numbers the rows itself.
    first_begins: datetime | None = None  # Each key's first version begins then, in place of the run's start.
    # A row that repeats the current version begins none, but its date must be kept, or a late row could pass for the
    # latest. The date is kept in a column of the target, or else in a side table.
    last_seen: OrderColumn | None = None
    last_seen_table: Table | None = None
    creates_last_seen: bool = False


@dataclass(frozen=True, slots=True)
class LatestByTable:
    """The side table that keeps each key's values of `latest_by`, for a target that lacks some of those columns."""

    table: Table | None  # This is None where the values cannot be kept, and then no stored row may change.
    is_new: bool = False


@dataclass(frozen=True, slots=True)
class AppendOptions:
    mode: Literal["append"] = "append"
    reads_itself: bool = False  # The input may depend on the rows that the target holds.


@dataclass(frozen=True, slots=True)
class OverwriteOptions:
    mode: Literal["overwrite"] = "overwrite"
    key: tuple[str, ...] = ()  # Rows that other tables refer to are updated by this key, and not deleted.
    where: str | None = None  # This condition, in the target's SQL, picks the stored rows that the input stands for.
    allow_empty: bool = False
    only_partitions: bool = False
    guarded: tuple[TableColumn, ...] = ()  # Nothing fills these columns, so the load stops if they hold a value.


@dataclass(frozen=True, slots=True)
class MergeOptions:
    mode: Literal["merge", "scd2"] = "merge"
    key: tuple[str, ...] = ()
    where: str | None = None
    allow_empty: bool = False
    missing: Literal["keep", "delete", "mark"] = "keep"
    mark: TableColumn | None = None
    deleted: Column | None = None  # This input column is true for a row that asks for its key to be deleted.
    latest_by: tuple[Column, ...] = ()
    stored_order: tuple[OrderColumn, ...] = ()  # An input row that these put before the stored one changes nothing.
    latest_by_table: LatestByTable | None = None
    versioning: Versioning | None = None  # Only the mode scd2 has this.


@dataclass(frozen=True, slots=True)
class ViewOptions:
    """A view takes no rows. Its database keeps the query."""

    mode: Literal["view"] = "view"
    query: str = ""
    is_native: bool = False  # The user wrote the query, and it names and types its columns itself.
    key: tuple[str, ...] = ()
    where: None = None
    allow_empty: bool = True


_NO_MERGE = MergeOptions()


@dataclass(frozen=True, slots=True)
class Index:
    name: str
    columns: tuple[str, ...]
    unique: bool = False


@dataclass(frozen=True, slots=True)
class Replaced:
    """The flow's own table, or a view, whose place a new one takes."""

    path: tuple[str, ...]
    is_view: bool


@dataclass(frozen=True, slots=True)
class SchemaChange:
    """The changes that a load makes to its table's definition. The load's `table` already shows them."""

    is_new: bool = False
    added: tuple[Column, ...] = ()  # A new table lists all its columns here.
    renamed: tuple[tuple[str, str], ...] = ()  # Each pair has a column's old name and its new one.
    dropped: tuple[str, ...] = ()
    comment: str | None = None  # A new table gets this comment.
    may_create: bool = False  # The flow may create the table, and so may also change what its definition needs.
    replaces: Replaced | None = None
    indexes: tuple[Index, ...] = ()  # The table gets those of these that it lacks.
    partition_by: tuple[str, ...] = ()  # A new lake table gets these partitions.
    read_version: int | None = None  # The rows were computed from this version of the lake table itself.

    @property
    def alters(self) -> bool:
        return bool(self.added or self.renamed or self.dropped)

    @property
    def new_names(self) -> set[str]:
        """Returns the names of the columns that the stored table does not have yet."""
        return {*(column.name for column in self.added), *(new for _, new in self.renamed)}


@dataclass(frozen=True, slots=True)
class FileOptions:
    format: FileFormat | None = None
    partition_by: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class LastRowsCheck:
    """A request that the writer stop if a target has lost the rows that were written last."""

    entity: str
    fix: str
    starts_over: bool = False


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """A change to the ledger. It fails, and the rows with it, unless the item still has the value `previous`."""

    stream: str
    item: str
    value: str | None  # None removes the item.
    previous: str | None = None  # None means that there was no such item.
    connection: str | None = None  # The entry is for this connection's ledger. None means the ledger of every target.
    check: LastRowsCheck | None = None  # With a check, the writer works out `value` and `previous` itself.


@dataclass(frozen=True, slots=True)
class LedgerChange:
    """The state that commits with a load's rows."""

    entries: tuple[LedgerEntry, ...] = ()
    is_ledger: bool = False  # The load writes the rows that an incremental source remembers. No count includes them.
    leaves_out: tuple[str, ...] = ()  # These connections must not be written, since they have the rows already.


@dataclass(frozen=True, slots=True)
class Load:
    connection: str
    entity: str
    dialect: Dialect | None  # Only a database has one.
    table: Table
    fields: tuple[MappedColumn, ...]
    now: datetime
    options: AppendOptions | OverwriteOptions | MergeOptions | ViewOptions
    schema: SchemaChange = SchemaChange()
    value_checks: tuple[ValueCheck, ...] = ()
    files: FileOptions | None = None  # Only a target in a folder has these.
    ledger: LedgerChange = LedgerChange()
    guarantee: Guarantee = Guarantee.TRANSACTION
    holds_rejects: bool = False  # Rejected rows are published even when the run fails.
    verifies_counts: bool = True
    looks_up: bool = False  # The query reads the rows of a few keys, for which an index is best.
    notes: tuple[str, ...] = ()

    @property
    def mode(self) -> Mode | Literal["view"]:
        return self.options.mode

    @property
    def merge(self) -> MergeOptions:
        """Returns the options of a merge. For the other modes they are those that change nothing."""
        return self.options if isinstance(self.options, MergeOptions) else _NO_MERGE

    @property
    def key(self) -> tuple[str, ...]:
        return () if isinstance(self.options, AppendOptions) else self.options.key

    @property
    def where(self) -> str | None:
        return None if isinstance(self.options, AppendOptions) else self.options.where

    @property
    def allow_empty(self) -> bool:
        return isinstance(self.options, AppendOptions) or self.options.allow_empty

    @property
    def only_partitions(self) -> bool:
        return isinstance(self.options, OverwriteOptions) and self.options.only_partitions

    @property
    def is_new(self) -> bool:
        return self.schema.is_new

    @property
    def is_ledger(self) -> bool:
        return self.ledger.is_ledger

    @property
    def values(self) -> tuple[Column, ...]:
        """Returns the input columns that the statements read."""
        merge = self.merge
        effective = merge.versioning.effective if merge.versioning else None
        return (*(field.column for field in self.fields), *merge.latest_by, *filter(None, (merge.deleted, effective)))

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.values, *(check.column for check in self.value_checks))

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
    def rewrites_files(self) -> bool:
        """Tells whether some stored rows stay and others go, so that files must be read and written again."""
        return self.mode in ("merge", "scd2") or self.where is not None

    @property
    def only_inserts(self) -> bool:
        """Tells whether no stored row is compared or removed, so that a lone target's rows need no staging."""
        return self.mode == "append" or (self.mode == "overwrite" and self.is_new)

    @property
    def depends_on_stored_rows(self) -> bool:
        return not isinstance(self.options, AppendOptions) or self.options.reads_itself

    def with_entries(self, entries: Iterable[LedgerEntry]) -> "Load":
        """Returns the load with these entries after its own."""
        return replace(self, ledger=replace(self.ledger, entries=(*self.ledger.entries, *entries)))
