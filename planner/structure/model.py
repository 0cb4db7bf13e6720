"""This module declares all that defines a table beyond its rows. Any SQL here is that of its database."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from planner.facts import TableColumn
from planner.sql.identifiers import Path


@dataclass(frozen=True)
class Sql:
    text: str
    is_standalone: bool = True  # It names no function, type or sequence that a user has defined.


@dataclass(frozen=True)
class EnumType:
    labels: tuple[str, ...]
    name: str = ""  # Only some databases name their enums.


@dataclass(frozen=True)
class Identity:
    """The way in which a database numbers new rows."""

    next_value: int = 1
    has_counter: bool = True  # Without one, the database goes by the highest stored value.
    step: int = 1
    is_always: bool = False  # An INSERT may not give a value.
    sequence: str = ""  # This is the name of a sequence that must be created for it.


@dataclass(frozen=True)
class ColumnStructure:
    column: TableColumn
    declaration: str  # This has the type and its collation. It is empty if the type is one that a user has defined.
    # Other databases should see it as this column, where the rows tell more than the type does.
    fitted: TableColumn | None = None
    default: Sql | None = None
    identity: Identity | None = None
    generation: Sql | None = None  # This is the whole clause of a generated column.
    enum: EnumType | None = None
    comment: str = ""
    extras: tuple[str, ...] = ()  # These clauses mean something only to this kind of database.

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def portable(self) -> TableColumn:
        return self.fitted or self.column


@dataclass(frozen=True)
class IndexPart:
    column: str | None  # It is None for an expression.
    is_descending: bool = False
    prefix: int | None = None  # Only this many characters are indexed.


@dataclass(frozen=True)
class Index:
    name: str  # It is empty if the database has given it none that a user would know.
    kind: Literal["primary key", "unique constraint", "unique index", "index", "constraint"]
    parts: tuple[IndexPart, ...]
    where: Sql | None = None
    method: str = ""  # This names a kind of index that is no B-tree, such as one for full text.
    own: Sql | None = None  # This is all that follows the table's name, or the constraint's, in its definition.
    extras: tuple[str, ...] = ()  # These clauses change what it enforces, and only `own` has them.

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(part.column for part in self.parts if part.column is not None)

    @property
    def is_unique(self) -> bool:
        return self.kind in ("primary key", "unique constraint", "unique index")

    @property
    def is_plain(self) -> bool:
        return bool(self.parts) and len(self.columns) == len(self.parts) and not (self.where or self.method)


@dataclass(frozen=True)
class Reference:
    """A foreign key, as the table that has it sees it."""

    name: str
    columns: tuple[str, ...]
    parent: Path
    referenced: tuple[str, ...]
    on_delete: str = "NO ACTION"
    on_update: str = "NO ACTION"
    deferral: str = ""  # This is a clause such as DEFERRABLE INITIALLY DEFERRED.
    is_validated: bool = True  # The stored rows are known to keep it.


@dataclass(frozen=True)
class Check:
    name: str
    condition: Sql
    is_validated: bool = True


Part = Index | Check | Reference


@dataclass(frozen=True)
class TableStructure:
    path: Path
    columns: tuple[ColumnStructure, ...]
    indexes: tuple[Index, ...] = ()
    references: tuple[Reference, ...] = ()
    checks: tuple[Check, ...] = ()
    comment: str = ""
    options: str = ""  # This clause follows the columns, and means something only to this kind of database.
    unmovable: tuple[str, ...] = ()  # These are the parts that no migration takes along, such as `trigger audit`.

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def primary_key(self) -> tuple[str, ...]:
        return next((index.columns for index in self.indexes if index.kind == "primary key"), ())

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.indexes, *self.checks, *self.references)

    def column(self, name: str) -> ColumnStructure:
        return next(column for column in self.columns if column.name == name)


@dataclass(frozen=True)
class TakenNames:
    """The names in one schema that a new index, constraint, sequence or type cannot have."""

    owners: Mapping[str, str] = field(default_factory=dict)  # Each name has the table that it belongs to, or "".
    enums: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Each named enum has its labels.
