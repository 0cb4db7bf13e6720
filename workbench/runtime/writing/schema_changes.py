"""Creating and growing the tables of one transaction, also where the database cannot roll that back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from planner.columns.mapping import find_column
from planner.columns.scope import by_name
from planner.facts import Table, TableColumn
from planner.sql.dialect import Dialect
from planner.writes import tables, upkeep, widening
from planner.writes.load import Load
from planner.writes.ownership import commented
from planner.writes.sql import Tree
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.events import Message
from workbench.runtime.writing.lock_waits import lock_out_readers, run_giving_way
from workbench.runtime.writing.staging import StagedLoad


class SchemaChanger:
    def __init__(self, dialect: Dialect, cancellation: Cancellation) -> None:
        self.dialect, self._cancellation = dialect, cancellation
        self._stagings: Sequence[StagedLoad] = ()
        self._last: list[tuple[StagedLoad, list[Tree]]] = []
        self.left_behind: list[tuple[str, ...]] = []  # new tables that a rollback does not remove
        self._unnamed: tuple[StagedLoad, tuple[str, ...]] | None = None

    def lock(self, stagings: Sequence[StagedLoad]) -> None:
        """Comes before the transaction's other locks, so that other programs go on writing while it waits."""
        altered = [each for each in stagings if each.target.changes or each.lacks_replica_identity]
        lock_out_readers(altered, self._cancellation)

    def define(self, stagings: Sequence[StagedLoad], alone: bool) -> None:
        """A new table that commits `alone` can be filled under another name, so that even a crash leaves none."""
        self._stagings = stagings
        shapes: dict[tuple[str, ...], Table] = {}
        for staging in stagings:
            target = staging.target
            with target.blamed():
                if earlier := shapes.get(target.load.table.path):
                    target.load = as_found(target.load, earlier)
                shapes[target.load.table.path] = target.load.table
                if target.load.is_new:
                    self._create(staging, alone)
                else:
                    self._grow(staging)
                staging.run([tables.create_beside(target.load, self.dialect)])

    def complete(self) -> None:
        for staging, statements in self._last:
            staging.run(statements)
        for staging in self._stagings:
            if staging.target.tally["inserts"]:
                self._move_sequences(staging)

    def committed(self) -> None:
        if self._unnamed:
            staging, path = self._unnamed
            staging.run([tables.rename(staging.target.load.table.path, path, self.dialect)])
            with suppress(RunError):  # the rows are published, whatever comes of this
                staging.run([tables.recount(path, self.dialect)])
        self.left_behind = []
        for staging in () if tables.rolls_back_ddl(self.dialect) else self._stagings:  # A failed run keeps the values.
            self._alter(staging, tables.drop_columns(staging.target.load, self.dialect))

    def _create(self, staging: StagedLoad, alone: bool) -> None:
        target, path = staging.target, staging.target.load.table.path
        if not tables.rolls_back_ddl(self.dialect):
            with suppress(RunError):  # Oracle has no IF EXISTS
                staging.run([tables.drop(tables.unpublished_path(path), self.dialect)])
            if alone:
                self._unnamed, path = (staging, path), tables.unpublished_path(path)
                target.load = replace(target.load, table=replace(target.load.table, path=path))
        if (schema := tables.find_schema(path, self.dialect)) and not staging.fetch(schema):
            # Another run may be creating it for another table.
            staging.run(
                [tables.wait_for([f"schema {path[0]}"], self.dialect), tables.create_schema(path, self.dialect)]
            )
        create, keys = tables.create(target.load, path, self.dialect)
        staging.run(commented(create, path, comment, self.dialect) if (comment := target.load.comment) else [create])
        self._last.append((staging, keys))
        self.left_behind += [] if tables.rolls_back_ddl(self.dialect) else [path]

    def _grow(self, staging: StagedLoad) -> None:
        target, table = staging.target, staging.target.load.table
        self._alter(staging, tables.add_columns(target.load, self.dialect))
        if tables.rolls_back_ddl(self.dialect):
            self._alter(staging, tables.drop_columns(target.load, self.dialect))
        if staging.lacks_replica_identity:
            staging.run([upkeep.identify_by_all_columns(table.path, self.dialect)])
            text = f"'{target.load.entity}' is published and has no key, so it gets REPLICA IDENTITY FULL"
            target.listener(Message(target.path, text))
        for misfit in target.outgrown:
            old = find_column(table.columns, misfit.subject or "")
            assert old and misfit.wider
            show = widening.show_definition(table.path, self.dialect)
            definition = staging.fetch(show)[0] if show else ()
            self._alter(staging, widening.widen(table.path, old, misfit.wider, definition, self.dialect))
            target.load = widening.widened(target.load, old, misfit.wider, self.dialect)

    def _alter(self, staging: StagedLoad, statements: Sequence[Tree]) -> None:
        if tables.rolls_back_ddl(self.dialect):  # whose tables `lock` has locked
            staging.run(statements)
            return
        for statement in statements:
            run_giving_way(staging, statement, self._cancellation)

    def _move_sequences(self, staging: StagedLoad) -> None:
        target, query = staging.target, upkeep.find_sequences(staging.target.load, self.dialect)
        with target.blamed():
            for column, sequence, rises, least, most, is_allowed in staging.fetch(query) if query else ():
                if is_allowed:
                    path = target.load.table.path
                    staging.run([upkeep.move_past(path, self.dialect, column, sequence, rises, least, most)])
                else:
                    text = f"this user may not move the sequence {sequence} past the values loaded into '{column}'"
                    target.listener(Message(target.path, text, "warning"))


def as_found(load: Load, table: Table) -> Load:
    """The load, for a table that another run or target has created or grown since it was planned."""

    def shape(column: TableColumn) -> object:
        native = column.native
        return (column.type, native.length, native.precision, native.scale) if native else column.type

    def stored(name: str) -> TableColumn | None:
        return find_column(alike.get(name.casefold(), ()), name)

    present = {column.name for column in table.columns}
    renamed = {old: new for old, new in load.renamed if old in present and new not in present}
    dropped = tuple(name for name in load.dropped if name in present)
    kept = (column for column in table.columns if column.name not in dropped)
    table = replace(
        table, columns=tuple(replace(column, name=renamed.get(column.name, column.name)) for column in kept)
    )
    load = replace(load, renamed=tuple(renamed.items()), dropped=dropped)
    alike = by_name(table.columns)
    for column in load.table.columns:
        if (found := stored(column.name)) and shape(found) != shape(column):
            message = f"column '{column.name}' of '{load.entity}' was given another type after this load was planned"
            raise RunError(message, "Run it again. Targets that create one table must agree on its types.")
    added = tuple(column for column in load.added if not stored(column.name))
    names = {column.name for column in added}
    gained = (column for column in load.table.columns if column.name in names)
    return replace(load, is_new=False, added=added, table=replace(table, columns=(*table.columns, *gained)))
