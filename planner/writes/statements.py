"""A dialect's `writes` holds the statements with which it creates, locks and loads tables.

The base class assumes no lock, no transactional DDL and no MERGE. A dialect opts into the standard statements by
deriving from `StandardWrites`, and into a further ability by implementing one of the protocols here.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, ClassVar, Protocol, runtime_checkable

from sqlglot import exp

from planner.columns.column import Column, NativeType
from planner.diagnostics import Problem
from planner.expressions.nodes import Literal
from planner.facts import Guarantee, SinkCapabilities, System, TableColumn
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import Renderer, to_sql
from planner.types import DataType
from planner.writes import sql
from planner.writes.sql import Tree

Path = Sequence[str]


class SqlTemplate:
    """A statement about a table, which is called like a method. A template without text gives None.

    The text may use `{table}` for the quoted name, and `{table_text}`, `{schema}` and `{name}` for string literals.
    """

    def __init__(self, text: str = "") -> None:
        self.text = text

    def __get__(self, writes: "Writes", owner: type) -> Callable[..., Tree | None]:
        def statement(path: Path = (), **parts: str) -> Tree | None:
            if self.text and path:
                parts["table"] = to_sql(sql.table(path), writes.dialect)
                texts = {"table_text": parts["table"], "schema": ("", *path)[-2], "name": path[-1]}
                parts |= {key: writes.text(text) for key, text in texts.items() if f"{{{key}}}" in self.text}
            return writes.command(self.text.format(**parts)) if self.text else None

        return statement


class Relationship(IntEnum):
    """How a table is related to the one that a run writes."""

    ITSELF = 0
    PARENT = 1  # The written table refers to it, or is its partition. Its other children can be loaded meanwhile.
    BASE = 2  # The written table is a view of it.


class NamedLocks(Protocol):
    """Locks on the names of tables, which the server holds for as long as a session lasts."""

    def lock(self, path: Path, wait: bool = True, shared: bool = False) -> exp.Select:
        """Returns a query that has a row unless it gets the lock."""

    def find_related(self, path: Path) -> Tree:
        """Returns a query for the server, schema, name and Relationship of a table and of its relatives.

        The table need not exist. Relatives matter because loads of a parent and its child could deadlock.
        """

    def view_bases(self, path: Path, fetch: Callable[[Tree], list[Any]]) -> list[tuple[str, ...]]:
        """Returns the tables that a view reads, where `find_related` cannot give them."""
        return []


class Writes(ABC):
    sink: ClassVar = SinkCapabilities(frozenset(), Guarantee.NONE)
    rolls_back_ddl: ClassVar = False
    has_one_writer: ClassVar = False  # The database is a local file, with no users, that one transaction locks whole.
    has_if_exists: ClassVar = False  # CREATE TABLE and DROP TABLE take IF NOT EXISTS and IF EXISTS.
    has_views: ClassVar = False  # CREATE VIEW and DROP VIEW work as in standard SQL.
    replaces_views: ClassVar = False  # CREATE VIEW takes OR REPLACE.
    has_booleans: ClassVar = False
    has_loose_types: ClassVar = False  # A declared type only decides how a value is spelt, and is free to change.
    joins_by_loops: ClassVar = False  # A join needs an index on one side, or it takes the product of their sizes.
    adds_keys_last: ClassVar = False  # A new table is filled faster before it has its keys.
    copy_locks_source: ClassVar = False  # INSERT ... SELECT ignores the snapshot, and locks the rows that it reads.
    has_keys: ClassVar = True  # A new table can be given a primary key.
    counts_rows: ClassVar = True  # The driver tells how many rows a statement has changed.
    loads_in_bulk: ClassVar = True  # The driver is known to keep each value, so rows may go straight into a target.
    rows_per_insert: ClassVar = 1
    identity_override: ClassVar = ""  # This clause lets an INSERT fill a column that is GENERATED ALWAYS.
    transactional_fix: ClassVar[str | None] = None  # This tells the user how to make a table roll back.

    # These patterns match the codes of the driver's errors.
    lock_timeout_codes: ClassVar = ""
    denied_codes: ClassVar = ""
    changed_view_codes: ClassVar = ""  # A view cannot be replaced by one with these columns.
    bad_value_codes: ClassVar = ""  # A target column has refused a value.
    bad_domain_codes: ClassVar = ""  # A column has refused a value, though it is declared like the staged one.

    set_isolation = SqlTemplate()  # This runs before the transaction that publishes.
    defer_constraints = SqlTemplate()  # This puts off the checks of foreign keys until the transaction ends.
    # This checks deferred constraints now, so that none fails after another connection has committed.
    check_constraints = SqlTemplate()
    lock_table = SqlTemplate()  # This keeps other programs' writes out until the commit. Readers go on.
    lock_against_references = SqlTemplate()  # This also keeps out new rows that refer to the table.
    limit_row_waits = reset_row_waits = SqlTemplate()  # These surround a copy that locks its source.
    analyse_renamed = SqlTemplate()  # This renews the statistics of a table that has been renamed.
    find_comment = SqlTemplate()  # This query gives a text that holds the table's comment.
    find_indexes = SqlTemplate()  # This query gives the names of the table's indexes. Without it, none is made.
    # This query gives what goes when the table is dropped, as a title and the statements that drop and restore it.
    find_dependents = SqlTemplate()
    find_row_skipping = SqlTemplate()  # This query gives the table's RowSkipping, where the server can skip a row.
    show_definition = SqlTemplate()  # This query gives the row that `widen` is passed.
    # The query has a row if replication keeps a table without a key from taking updates. The statement mends that.
    find_missing_replica_identity = set_replica_identity = SqlTemplate()

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    @property
    def named_locks(self) -> NamedLocks | None:
        return None

    @abstractmethod
    def create_temporary(self, name: str, columns: Mapping[str, Column]) -> Tree:
        """Returns a staging table. It belongs to one session, so runs cannot share it and a crash leaves nothing."""

    @abstractmethod
    def with_comment(self, create: exp.Create, path: Path, comment: str) -> list[Tree]:
        """Returns the statement that creates a table, and any that it takes to give the table a comment."""

    @abstractmethod
    def add_columns(self, path: Path, renamed: Iterable[tuple[str, str]], added: Iterable[Tree]) -> list[Tree]: ...

    @abstractmethod
    def rename(self, path: Path, new_path: Path) -> Tree: ...

    @abstractmethod
    def is_distinct(self, left: Tree, right: Tree) -> Tree:
        """Returns a condition that two values differ, where two nulls are equal."""

    @abstractmethod
    def update_from(
        self, path: Path, values: Mapping[str, Tree], source: Tree, on: Tree, where: Tree | None, indexed: Tree | None
    ) -> Tree:
        """Returns an update of the rows that join `source`. `indexed` is the table, if it has an index for `on`."""

    def is_large_object(self, column: TableColumn) -> bool:
        """Tells whether the column's values cannot be grouped, or compared but by `objects_differ`."""
        return False

    def objects_differ(self, left: Tree, right: Tree) -> Tree:
        return self.is_distinct(left, right)

    def drop(self, path: Path) -> Tree:
        return exp.Drop(tables=[sql.table(path)], kind="TABLE", exists=self.has_if_exists)

    def drop_view(self, path: Path) -> Tree:
        return exp.Drop(tables=[sql.table(path)], kind="VIEW", exists=self.has_if_exists)

    def create_view(self, path: Path, columns: Sequence[TableColumn], query: str, comment: str) -> list[Tree]:
        """Returns the statements that make a view. It has `columns` unless its query is the user's own."""
        return [
            self.command(
                "CREATE OR REPLACE VIEW" if self.replaces_views else "CREATE VIEW", sql.table(path), "AS", query
            )
        ]

    def typed(self, value: exp.Expression, column: TableColumn) -> exp.Expression:
        """Returns a view's computed value in the type that a table's column would have, where a cast can say that."""
        return value

    def index_part(self, column: TableColumn, index_size: int) -> str:
        """Returns what follows a column's name in an index of a target."""
        return ""

    def can_widen(self, column: TableColumn) -> bool:
        return False

    def widen(self, path: Path, old: TableColumn, new: Column, definition: Sequence[Any]) -> list[Tree]:
        """Returns the statements that give a column a wider type, and keep all else about it."""
        raise Problem(f"the type of column '{old.name}' cannot be widened", "Create the table again with a wider one.")

    def find_schema(self, path: Path) -> Tree | None:
        """Returns a query that has no row if a new table's schema is missing, where a flow may create a schema."""
        return None

    def lock_for_altering(self, paths: Iterable[Path]) -> list[Tree]:
        """Returns the locks that ALTER TABLE would keep until the commit. Only the last one holds up readers."""
        return []

    def wait_briefly(self, seconds: float) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
        """Returns the SQL to run before a statement that must not wait long for a lock, after it, and on a timeout."""
        return (), (), ()

    def fail_on_text(self, text: Tree) -> Tree | None:
        """Returns an expression that is null for a null, and otherwise raises an error that quotes the text."""
        return None

    def adapted(self, statement: Tree) -> Tree:
        """Returns a statement of a load in the form that the system takes."""
        return statement

    def temporary_name(self, stem: str) -> str:
        return stem

    def analyse(self, name: str, columns: Sequence[str] = ()) -> list[Tree]:
        """Returns the statements that gather the statistics of a temporary table."""
        return []

    def favour_lookups(self) -> list[Tree]:
        """Returns the settings that make this transaction's queries prefer an index to a scan."""
        return []

    def indexed_part(self, column: Column, key_size: int) -> str:
        """Returns what follows a column's name in the index of a staging table."""
        return ""

    def can_search(self, native: NativeType) -> bool:
        """Tells whether an index on such a text column serves an exact comparison."""
        return native.exact_text

    def by_primary_key(self, table: exp.Table) -> exp.Table:
        """Returns the table with any hint that it takes to look rows up by its primary key."""
        return table

    def has_match(self, source: Tree, match: Tree | None, is_indexed: bool) -> Tree:
        """Returns a condition that `source` has a row for the stored one. `is_indexed` is about the stored table."""
        return sql.exists(source, match)

    def fenced(self, query: exp.Select) -> exp.Select:
        """Returns a wide subquery in a form that the engine can count over."""
        return query

    def constant(self, value: Literal) -> Tree:
        return Renderer(self.dialect, lambda column: exp.column(column.name)).value(value)

    def number_type(self, type: DataType) -> str:
        """Returns the type to which a stored text is cast, to be compared with a number."""
        return self.dialect.types.declaration(type)

    def normalized(self, value: exp.Expression, column: TableColumn) -> exp.Expression | None:
        """Returns the value as the column would respell it, where `restore` does not show that."""
        return None

    def fills_nulls(self, column: TableColumn) -> bool:
        """Tells whether a required column silently stores some other value for a null."""
        return False

    def name_column_checks(self, message: str, path: Path, names: Iterable[str]) -> str:
        """Returns an error's message, with the constraints that stand for a column's type called by that column."""
        return message

    def command(self, *words: str | Tree) -> Tree:
        return sql.command(self.dialect, *words)

    def text(self, value: str) -> str:
        """Returns a text as a literal, for a query of the catalog."""
        return to_sql(exp.convert(value), self.dialect)

    def listed(self, names: Iterable[str]) -> str:
        return f"({', '.join(to_sql(sql.name(name), self.dialect) for name in names)})"


@runtime_checkable
class StagesFromQuery(Protocol):
    """CREATE TABLE AS runs in parallel, gives each column its exact type, and may run in the middle of a load."""

    def create_temporary_as(self, name: str, columns: Mapping[str, Column], query: exp.Query) -> Tree:
        """Returns a staging table with the types and the collation that `create_temporary` would give."""


@runtime_checkable
class LimitsRowWidth(Protocol):
    """The server may refuse a staging table with very many texts of unknown length."""

    row_width_codes: ClassVar[str]

    def create_narrow(self, name: str, columns: Mapping[str, Column], lengths: Mapping[str, int]) -> Tree: ...

    def too_wide(self, entity: str) -> tuple[str, str]:
        """Returns the message and the fix for a table that is refused even with limited lengths."""


@runtime_checkable
class ChangesTablesAtOnce(Protocol):
    """Foreign keys are checked at the end of a statement, and one statement may change several tables."""

    def at_once(self, statements: Sequence[Tree]) -> Tree:
        """Returns one query that runs these statements, and gives the number of rows that each has changed."""


@runtime_checkable
class ChecksKeysByRow(Protocol):
    """Foreign keys are checked row by row, so even a table that refers to itself needs the checks switched off."""

    foreign_key_codes: ClassVar[str]

    def switch_key_checks(self, on: bool) -> Tree: ...

    def find_foreign_keys(self, path: Path) -> Tree:
        """Returns a query for each column of the foreign keys from and to a table.

        A row has the child's schema and name, the key's name, the parent's schema and name, and the two columns.
        """


@runtime_checkable
class MovesSequences(Protocol):
    """A sequence does not move by itself past the values that are loaded into its column."""

    def find_sequences(self, path: Path, names: Sequence[str]) -> Tree:
        """Returns a query for the arguments of `move_sequence` after the path, and whether the user may move it."""

    def move_sequence(self, path: Path, column: str, sequence: str, rises: bool, least: int, most: int) -> Tree:
        """Returns a query that moves a sequence past the stored values that it would come to. It never moves back."""


def required_writes(dialect: Dialect) -> Writes:
    if dialect.writes is None:
        raise Problem(f"{dialect} is read-only here, because its connector cannot write tables", "Write elsewhere.")
    return dialect.writes


def has_named_locks(dialect: Dialect | None) -> bool:
    return bool(dialect and dialect.writes and dialect.writes.named_locks)


def sink_capabilities(system: System) -> SinkCapabilities | None:
    """Returns how a connection can be written, or None if it is read-only."""
    return system.dialect.writes.sink if system.dialect and system.dialect.writes else system.sink
