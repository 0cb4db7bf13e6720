"""This module creates and alters the tables of one transaction, also where the database cannot roll that back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from planner.columns.mapping import find_column
from planner.columns.scope import by_name
from planner.facts import Table, TableColumn
from planner.writes import tables
from planner.writes.load import Load
from planner.writes.sql import Tree
from planner.writes.statements import MovesSequences, Writes
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.events import Message
from workbench.runtime.writing.lock_waits import lock_out_readers, run_giving_way
from workbench.runtime.writing.replacing import Dependent, drop_replaced, restore
from workbench.runtime.writing.staging import StagedLoad


class SchemaChanger:
    def __init__(self, writes: Writes, cancellation: Cancellation) -> None:
        self.writes, self._cancellation = writes, cancellation
        self._stagings: Sequence[StagedLoad] = ()
        self._last: list[tuple[StagedLoad, list[Tree]]] = []
        self.left_behind: list[tuple[str, ...]] = []  # A rollback does not remove these new tables.
        self._unnamed: list[tuple[StagedLoad, tuple[str, ...]]] = []
        self._dependents: dict[StagedLoad, list[Dependent]] = {}

    def lock(self, stagings: Sequence[StagedLoad]) -> None:
        """Locks the tables to alter. This comes before the other locks, so that writers go on while it waits."""
        altered = [each for each in stagings if each.target.schema_changes or each.lacks_replica_identity]
        altered = [each for each in altered if not each.target.load.is_new]
        lock_out_readers(altered, self._cancellation)

    def define(self, stagings: Sequence[StagedLoad], alone: bool) -> None:
        """A new table that commits `alone` can be filled under another name, so that even a crash leaves none."""
        self._stagings = stagings
        shapes: dict[tuple[str, ...], Table] = {}
        for staging in stagings:
            target = staging.target
            with target.error_context():
                if earlier := shapes.get(target.load.table.path):
                    target.load = as_found(target.load, earlier)
                shapes[target.load.table.path] = target.load.table
                if target.load.is_new:
                    self._create(staging, alone)
                else:
                    self._grow(staging)
                self._index(staging)
                staging.run([tables.create_side_table(target.load, self.writes)])

    def complete(self) -> None:
        for staging, statements in self._last:
            staging.run(statements)
        for staging, dependents in self._dependents.items():
            restore(staging, dependents)
        for staging in self._stagings:
            if staging.target.row_counts["inserts"] and isinstance(self.writes, MovesSequences):
                _move_sequences(staging, self.writes)

    def committed(self) -> None:
        for staging, path in self._unnamed:
            drop_replaced(staging)
            staging.run([self.writes.rename(staging.target.load.table.path, path)])
            with suppress(RunError):  # The rows are published, whatever comes of this.
                staging.run([self.writes.analyse_renamed(path)])
        self.left_behind = []
        # Columns are dropped only now, so that a failed run keeps their values.
        for staging in () if self.writes.rolls_back_ddl else self._stagings:
            self._alter(staging, tables.drop_columns(staging.target.load, self.writes))

    def _create(self, staging: StagedLoad, alone: bool) -> None:
        target, path = staging.target, staging.target.load.table.path
        if not self.writes.rolls_back_ddl:
            with suppress(RunError):  # The dialect may have no IF EXISTS.
                staging.run([self.writes.drop(tables.unpublished_path(path))])
            if alone or target.load.schema.replaces:
                self._unnamed.append((staging, path))
                path = tables.unpublished_path(path)
                target.load = replace(target.load, table=replace(target.load.table, path=path))
        else:
            self._dependents[staging] = drop_replaced(staging)
        create_missing_schema(staging, path)
        create, keys = tables.create(target.load, self.writes)
        comment = target.load.schema.comment
        staging.run(self.writes.with_comment(create, path, comment) if comment else [create])
        self._last.append((staging, keys))
        self.left_behind += [] if self.writes.rolls_back_ddl else [path]

    def _index(self, staging: StagedLoad) -> None:
        """An index is made after the load where that is faster, and where a new unique one must see the new rows."""
        load = staging.target.load
        query = self.writes.find_indexes(load.table.path) if load.schema.indexes and not load.is_new else None
        statements = tables.create_indexes(
            load, self.writes, [name for (name,) in staging.fetch(query)] if query else ()
        )
        if self.writes.adds_keys_last:
            self._last.append((staging, statements))
        else:
            self._alter(staging, statements)

    def _grow(self, staging: StagedLoad) -> None:
        target, table = staging.target, staging.target.load.table
        self._alter(staging, tables.add_columns(target.load, self.writes))
        if self.writes.rolls_back_ddl:
            self._alter(staging, tables.drop_columns(target.load, self.writes))
        if staging.lacks_replica_identity:
            staging.run([self.writes.set_replica_identity(table.path)])
            text = f"'{target.load.entity}' is published and has no key, so it gets REPLICA IDENTITY FULL"
            target.listener(Message(target.path, text))
        for check in target.to_widen:
            old = find_column(table.columns, check.subject or "")
            assert old and check.wider
            show = self.writes.show_definition(table.path)
            definition = staging.fetch(show)[0] if show else ()
            self._alter(staging, self.writes.widen(table.path, old, check.wider, definition))
            target.load = tables.widened(target.load, old, check.wider, self.writes)

    def _alter(self, staging: StagedLoad, statements: Sequence[Tree]) -> None:
        if self.writes.rolls_back_ddl:  # Then `lock` has locked the tables already.
            staging.run(statements)
            return
        for statement in statements:
            run_giving_way(staging, statement, self._cancellation)


def create_missing_schema(staging: StagedLoad, path: Sequence[str]) -> None:
    writes = staging.writes
    if (schema := writes.find_schema(path)) and not staging.fetch(schema):
        # Another run may be creating it for another table.
        staging.run([tables.wait_for([f"schema {path[0]}"], writes), tables.create_schema(path, writes)])


def _move_sequences(staging: StagedLoad, writes: MovesSequences) -> None:
    target, load = staging.target, staging.target.load
    if not (names := [f.target.name for f in load.fields if f.target.has_default and f.target.type.is_numeric]):
        return
    with target.error_context():
        for column, sequence, *bounds, is_allowed in staging.fetch(writes.find_sequences(load.table.path, names)):
            if is_allowed:
                staging.run([writes.move_sequence(load.table.path, column, sequence, *bounds)])
            else:
                text = f"this user may not move the sequence {sequence} past the values loaded into '{column}'"
                target.listener(Message(target.path, text, "warning"))


def as_found(load: Load, table: Table) -> Load:
    """Returns the load for a table that another run or target has created or altered since it was planned."""

    def shape(column: TableColumn) -> object:
        native = column.native
        return (column.type, native.length, native.precision, native.scale) if native else column.type

    def stored(name: str) -> TableColumn | None:
        return find_column(alike.get(name.casefold(), ()), name)

    present = {column.name for column in table.columns}
    renamed = {old: new for old, new in load.schema.renamed if old in present and new not in present}
    dropped = tuple(name for name in load.schema.dropped if name in present)
    kept = (column for column in table.columns if column.name not in dropped)
    table = replace(
        table, columns=tuple(replace(column, name=renamed.get(column.name, column.name)) for column in kept)
    )
    alike = by_name(table.columns)
    for column in load.table.columns:
        if (found := stored(column.name)) and shape(found) != shape(column):
            message = f"column '{column.name}' of '{load.entity}' was given another type after this load was planned"
            raise RunError(message, "Run it again. Targets that create one table must agree on its types.")
    added = tuple(column for column in load.schema.added if not stored(column.name))
    names = {column.name for column in added}
    gained = (column for column in load.table.columns if column.name in names)
    schema = replace(load.schema, is_new=False, added=added, renamed=tuple(renamed.items()), dropped=dropped)
    return replace(load, schema=schema, table=replace(table, columns=(*table.columns, *gained)))
