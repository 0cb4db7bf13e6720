"""Merging into files: their rows go into the embedded DuckDB, take the same statements as a table, and come back."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Self

from planner.columns.column import Column
from planner.columns.mapping import find_column
from planner.engines import DUCKDB
from planner.expressions.render import to_sql
from planner.facts import Entity
from planner.formats import Reading
from planner.relations import Scan
from planner.writes import sql, tables
from workbench.cancellation import Cancellation
from workbench.connectors.duckdb import connect_embedded
from workbench.connectors.duckdb.session import DuckDbSession
from workbench.errors import RunError
from workbench.writing.staging import Staging
from workbench.writing.target import Target

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.connectors.files.connector import FilesConnector

_OLD = "workbench_old"


class Rewrite:
    def __init__(self, target: Target, folder: FilesConnector, cancellation: Cancellation) -> None:
        self.folder, self.cancellation = folder, cancellation
        self.session = DuckDbSession(connect_embedded())
        self.session.cancellation = cancellation
        self.staging = Staging(target, self.session, DUCKDB)
        self.columns = [Column(column.name, column.type) for column in target.load.table.columns]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.session.close()

    def result(self) -> pa.RecordBatchReader | None:
        """All the rows that the files are to hold, or None if that is what they do hold."""
        target = self.staging.target
        self.read_stored()
        changes = self.staging.script.changes()
        self.staging.run([*changes.clear, *changes.write, *changes.prune])
        if not (target.load.added or any(target.tally[count] for count in ("inserts", "updates", "deletes"))):
            return None
        return self.session.read(to_sql(self._select(target.load.table.path[0], self.columns), DUCKDB), self.columns)

    def read_stored(self) -> None:
        """Under the folder's lock, so that no other run's rows are written over."""
        target, load = self.staging.target, self.staging.target.load
        table = load.table.path[0]
        self.staging.run([tables.create_temporary(table, {c.name: c for c in self.columns}, DUCKDB)])
        found = self.folder.describe(Entity(load.connection, load.entity, reading=Reading(load.format)))
        if not (found and found.columns):
            return
        target.load = replace(load, is_new=False)
        known = [find_column(load.table.columns, column.name) for column in found.columns]
        if not all(known):
            raise RunError(f"'{load.entity}' gained columns after this load was planned", "Run it again.")
        columns = tuple(
            Column(own.name, planned.type) for own, planned in zip(found.columns, known, strict=True) if planned
        )
        reading = Reading(load.format, schema=tuple((column.name, column.type) for column in columns))
        entity = Entity(load.connection, load.entity, reading=reading)
        scan = Scan(columns, entity, self.folder.describe(entity) or found)
        with self.session.working():
            self.folder.attach(self.session.connection, _OLD, scan, self.cancellation)
        self.staging.run([sql.insert([table], (column.name for column in columns), self._select(_OLD, list(columns)))])

    def _select(self, table: str, columns: list[Column]) -> sql.Tree:
        return sql.select((sql.column(table, column.name) for column in columns), sql.table([table]))
