"""This module merges for a sink. The stored rows go into the embedded DuckDB, and are changed there like a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self, cast

from sqlglot import exp

from planner.columns.column import Column
from planner.columns.mapping import find_column
from planner.dialects.duckdb import DUCKDB
from planner.facts import Entity, TableColumn
from planner.formats import AS_JSON, JSON_TEXT
from planner.relations import Scan
from planner.sql.expressions.render import to_sql
from planner.targets.target_table import stored_reading
from planner.writes import sql
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.connector import Connector, Source
from workbench.plugin.embedded import connect_embedded
from workbench.plugin.embedded.session import DuckDbSession
from workbench.plugin.sink import Sink, StagedWrite
from workbench.runtime.writing.review import StoredRows
from workbench.runtime.writing.staging import StagedLoad
from workbench.runtime.writing.target import TargetWrite

_OLD, _CHANGES = "workbench_old", ("inserts", "updates", "deletes")


class EmbeddedMerge:
    def __init__(self, target: TargetWrite, connector: Connector, cancellation: Cancellation) -> None:
        self.source, self.cancellation = cast(Source, connector), cancellation
        self.session = DuckDbSession(connect_embedded())
        self.session.cancellation = cancellation
        self.staging = StagedLoad(target, self.session, DUCKDB)
        self.columns = [Column(each.name, each.type, native=each.native) for each in target.load.table.columns]
        self._is_read = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.session.close()

    def change(self) -> None:
        """Applies the load to the rows that `read_stored` has read."""
        changes = self.staging.script.changes()
        self.staging.run([*changes.clear, *changes.write, *changes.prune])

    def stage(self, sink: Sink) -> StagedWrite | None:
        """Stages all the rows that the target is to hold, unless those are the rows that it holds already."""
        target = self.staging.target
        if not (target.load.schema.added or any(target.row_counts[count] for count in _CHANGES)):
            return None
        rows = self.session.read(to_sql(self._select(target.load.table.path[0], self.columns), DUCKDB), self.columns)
        return sink.stage(target.load, self.columns, rows, self.cancellation)

    def forget_stored(self) -> None:
        """Undoes `read_stored` and `change`."""
        self.staging.run([self.staging.writes.drop(self.staging.target.load.table.path)])
        for count in _CHANGES:
            self.staging.target.row_counts[count] = 0
        self._is_read = False

    def touched(self) -> StoredRows | None:
        load = self.staging.target.load
        if load.rewrites_files:
            self.read_stored()
            found = self.staging.script.touched()
        else:
            found = self._replaced()
        return found and (found[0], self.session.read(to_sql(found[1], DUCKDB), found[0]))

    def _replaced(self) -> tuple[list[Column], exp.Select] | None:
        columns = self._attach(())
        return (columns, self._select(_OLD, columns)) if columns else None

    def read_stored(self, also: Sequence[Mapping[str, str | None]] = ()) -> None:
        """Reads the stored rows that the load needs, and `also` those with these keys. The caller holds the lock."""
        target, load = self.staging.target, self.staging.target.load
        if self._is_read:
            return
        self._is_read, table = True, load.table.path[0]
        self.staging.run([self.staging.writes.create_temporary(table, {c.name: c for c in self.columns})])
        if columns := self._attach(load.table.columns):
            named = [column.renamed(column.name.removesuffix(AS_JSON)) for column in columns]
            if not all(find_column(load.table.columns, column.name) for column in named):
                raise RunError(f"'{load.entity}' gained columns after this load was planned", "Run it again.")
            added = tuple(column for column in load.schema.added if not find_column(named, column.name))
            target.load = replace(load, schema=replace(load.schema, is_new=False, added=added))
            self.staging.run([sql.insert([table], (column.name for column in named), self._select(_OLD, columns))])

    def _attach(self, planned: Sequence[TableColumn]) -> list[Column]:
        """Shows the stored rows as a view. Text is read in the planned types, not in those that it looks like."""
        load = self.staging.target.load
        reading = stored_reading(load.entity, load.files.format) if load.files else None
        entity = Entity(load.connection, load.entity, reading=reading)
        if not ((found := self.source.describe(entity)) and found.columns):
            return []
        columns = [Column(own.name, (find_column(planned, own.name) or own).type) for own in found.columns]
        as_json = {each.name.casefold() for each in planned if each.native == JSON_TEXT}
        pairs = zip(columns, found.columns, strict=True)
        schema = tuple((c.name, c.type) for c, own in pairs if c.type != own.type and c.name.casefold() not in as_json)
        columns = [c.renamed(c.name + AS_JSON) if c.name.casefold() in as_json else c for c in columns]
        entity = replace(entity, reading=replace(reading, schema=schema)) if reading else entity
        scan = Scan(tuple(columns), entity, self.source.describe(entity) or found)
        with self.session.working():
            self.source.attach(self.session.connection, _OLD, scan, self.cancellation)
        return columns

    def _select(self, table: str, columns: list[Column]) -> exp.Select:
        return sql.select((sql.column(table, column.name) for column in columns), sql.table([table]))
