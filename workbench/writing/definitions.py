"""Creating and growing the tables of one transaction, also where the database cannot roll that back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from planner.columns.mapping import find_column
from planner.columns.scope import by_name
from planner.engines import Engine
from planner.facts import Table, TableColumn
from planner.writes import tables, widening
from planner.writes.load import Load
from planner.writes.sql import Tree
from workbench.errors import RunError
from workbench.writing.staging import Staging


class Definitions:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._last: list[tuple[Staging, list[Tree]]] = []
        self.left_behind: list[tuple[str, ...]] = []  # new tables that a rollback does not remove
        self._unnamed: tuple[Staging, tuple[str, ...]] | None = None

    def define(self, stagings: Sequence[Staging], alone: bool) -> None:
        """A new table that commits `alone` can be filled under another name, so that even a crash leaves none."""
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
                staging.run([tables.create_last_seen(target.load, self.engine)])

    def complete(self) -> None:
        for staging, statements in self._last:
            staging.run(statements)

    def committed(self) -> None:
        if self._unnamed:
            staging, path = self._unnamed
            staging.run([tables.rename(staging.target.load.table.path, path, self.engine)])
            with suppress(RunError):  # the rows are published, whatever comes of this
                staging.run([tables.recount(path, self.engine)])
        self.left_behind = []

    def _create(self, staging: Staging, alone: bool) -> None:
        target, path = staging.target, staging.target.load.table.path
        if not tables.rolls_back_ddl(self.engine):
            with suppress(RunError):  # Oracle has no IF EXISTS
                staging.run([tables.drop(tables.unpublished_path(path), self.engine)])
            if alone:
                self._unnamed, path = (staging, path), tables.unpublished_path(path)
                target.load = replace(target.load, table=replace(target.load.table, path=path))
        if (schema := tables.find_schema(path, self.engine)) and not staging.fetch(schema):
            # Another run may be creating it for another table.
            staging.run([tables.wait_for([f"schema {path[0]}"], self.engine), tables.create_schema(path, self.engine)])
        create, keys = tables.create(target.load, path, self.engine)
        staging.run([create])
        self._last.append((staging, keys))
        self.left_behind += [] if tables.rolls_back_ddl(self.engine) else [path]

    def _grow(self, staging: Staging) -> None:
        target, table = staging.target, staging.target.load.table
        staging.run(tables.add_columns(target.load, self.engine))
        for misfit in target.outgrown:
            old = find_column(table.columns, misfit.subject or "")
            assert old and misfit.wider
            show = widening.show_definition(table.path, self.engine)
            definition = staging.fetch(show)[0] if show else ()
            staging.run(widening.widen(table.path, old, misfit.wider, definition, self.engine))
            target.load = widening.widened(target.load, old, misfit.wider, self.engine)


def as_found(load: Load, table: Table) -> Load:
    """The load, for a table that another run or target has created or grown since it was planned."""

    def shape(column: TableColumn) -> object:
        native = column.native
        return (column.type, native.length, native.precision, native.scale) if native else column.type

    def stored(name: str) -> TableColumn | None:
        return find_column(alike.get(name.casefold(), ()), name)

    alike = by_name(table.columns)
    for column in load.table.columns:
        if (found := stored(column.name)) and shape(found) != shape(column):
            message = f"column '{column.name}' of '{load.entity}' was given another type after this load was planned"
            raise RunError(message, "Run it again. Targets that create one table must agree on its types.")
    added = tuple(column for column in load.added if not stored(column.name))
    names = {column.name for column in added}
    gained = (column for column in load.table.columns if column.name in names)
    return replace(load, is_new=False, added=added, table=replace(table, columns=(*table.columns, *gained)))
