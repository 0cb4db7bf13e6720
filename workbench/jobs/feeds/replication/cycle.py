"""This module makes one cycle of a replica: it decides what each table needs from a snapshot, and has that written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path as FilePath
from typing import cast
from uuid import uuid4

import pyarrow as pa

from planner.sql.dialect import Dialect
from workbench.base.errors import WorkbenchError
from workbench.jobs.compare.definition import Comparison
from workbench.jobs.compare.tables import KeyReceiver, TableComparer
from workbench.jobs.feeds.replication import flows, reading
from workbench.jobs.feeds.replication.connections import CHANGES, SNAPSHOT, ReplicaConnectors
from workbench.jobs.feeds.replication.flows import TableLoad
from workbench.jobs.feeds.replication.record import Items, TableRecord
from workbench.jobs.feeds.replication.tables import ReplicatedTable
from workbench.jobs.feeds.replication.writing import ReplicaWriter
from workbench.plugin.arrow import conform
from workbench.plugin.cdc import Position, Snapshot
from workbench.plugin.connector import Database
from workbench.plugin.sql.keys import KEYS_AT_ONCE
from workbench.runtime.execution.runtime import Options
from workbench.runtime.stages.spool import Spool

_MEMORY = 32 << 20  # The changed rows of all tables share this, and wait on disk beyond it.


@dataclass
class Cycle:
    writer: ReplicaWriter
    connectors: ReplicaConnectors
    snapshot: Snapshot
    unwatched: Mapping[tuple[str, ...], str]
    folder: FilePath
    tell: Callable[[str], object]
    is_thorough: bool  # An unwatched table is compared with its target, even if the source's checksum is the same.
    together: list[TableLoad] = field(default_factory=list)  # These commit with the position.
    # A table that does not exist yet, or is made anew, has a transaction of its own, so that a kill keeps the others.
    afterwards: list[tuple[ReplicatedTable, TableRecord]] = field(default_factory=list)
    items: dict[str, str | None] = field(default_factory=dict)
    redefines: bool = False  # A target's definition may change.

    @property
    def needs_snapshot(self) -> bool:
        return bool(self.afterwards) or any(load.connection != CHANGES for load in self.together)

    def plan(self, tables: Sequence[ReplicatedTable], emptied: Sequence[str]) -> None:
        """Reads the changed rows too. `emptied` are the targets that were found to have lost all their rows."""
        for table in tables:
            try:
                self._plan_table(table, emptied, len(tables))
            except WorkbenchError as error:
                error.diagnostics = tuple(replace(each, operator=table.source) for each in error.diagnostics)
                raise
        for target in set(self.writer.record.targets) - {table.target for table in tables}:
            if (left := self.writer.record.table(target)) and left.is_level:
                self.tell(f"'{left.source}' is gone or no longer matches, so '{target}' stays as it is")
                self.items |= self.writer.record.behind(target)

    def write(self, position: Position, moment: datetime) -> None:
        record = self.writer.record
        level: Items = record.level_at(moment)
        self.writer.write(
            self.together, {**self.items, **record.moving_to(position), **({} if self.afterwards else level)}
        )
        for number, (table, after) in enumerate(self.afterwards, 1):
            items = {**after.items(table.target), **(level if number == len(self.afterwards) else {})}
            if table.stored:
                self.writer.replace_table(table, items)
            else:
                self.writer.write([flows.new_table(table)], items)

    def _plan_table(self, table: ReplicatedTable, emptied: Sequence[str], count: int) -> None:
        before = self.writer.record.table(table.target)
        after = replace(table.record(before), unwatched=self.unwatched.get(table.watched.path))
        if after.unwatched is not None:
            after = replace(after, checksum=reading.checksum_of(table, self.snapshot.reader, self._dialect))
        if not (before and before.is_level):
            self._plan_whole(table, before, after)
        elif reason := self._why_whole(table, before, after, emptied):
            self.tell(f"all of '{table.source}' is read, because {reason}")
            self._plan_whole(table, before, after)
        elif after.unwatched is None:
            self._plan_changes(table, before, count)
        else:
            self._plan_differences(table, before, after, count)

    def _why_whole(
        self, table: ReplicatedTable, before: TableRecord, after: TableRecord, emptied: Sequence[str]
    ) -> str | None:
        if before.unwatched is not None and after.unwatched is None:
            return "its changes are captured from now on"
        lost = f"'{table.target}' is empty" if table.target in emptied else None
        return table.redefinition(before) or lost or self.snapshot.keys.whole.get(table.watched.path)

    def _plan_whole(self, table: ReplicatedTable, before: TableRecord | None, after: TableRecord) -> None:
        is_database = isinstance(self.writer.target, Database)
        self.redefines |= not (before and before.is_level) or bool(before and table.redefinition(before))
        if table.stored is None or (before and is_database and table.needs_new_table(before)):
            self.afterwards.append((table, after))
            self.items |= replace(before or after, is_made=after.is_made, is_level=False).items(table.target)
        else:
            self.together.append(flows.all_rows(table, before, is_database))
            self.items |= after.items(table.target)

    def _plan_differences(self, table: ReplicatedTable, before: TableRecord, after: TableRecord, count: int) -> None:
        """Two databases find the keys that differ by checksums of ranges, so that few rows move."""
        has_changed = after != before or after.checksum is None
        if not (has_changed or self.is_thorough):
            return
        self.items |= after.items(table.target)
        is_database = isinstance(self.writer.target, Database)
        if is_database and table.key and table.watched.noted:
            self._compare(table, partial(self._note_differences, table))
            self._plan_changes(table, after, count)
        elif has_changed or (is_database and not self._compare(table, None)):
            self._plan_whole(table, before, after)

    def _compare(self, table: ReplicatedTable, on_keys: KeyReceiver | None) -> bool:
        """Returns whether the rows are equal."""
        ends = {"source": SNAPSHOT, "target": self.writer.connection, "entities": "*"}
        comparison = Comparison.model_validate({**ends, "key": table.key, "examples": 0})
        comparer = TableComparer(self.writer.runtime, Options(), comparison, self.writer.request.cancellation)
        found = comparer.compare(table.source, table.target, on_keys=on_keys)
        return not (found.only_in_source or found.only_in_target or found.changed)

    def _note_differences(self, table: ReplicatedTable, differences: pa.RecordBatchReader) -> None:
        keys = (batch.select(range(1, batch.num_columns)) for batch in differences)
        for batch in conform(keys, [column.scanned() for column in table.watched.noted]):
            self.snapshot.keys.add(table.watched, batch.columns)

    def _plan_changes(self, table: ReplicatedTable, record: TableRecord, count: int) -> None:
        keys, path = self.snapshot.keys, table.watched.path
        if path not in keys:
            return
        if not table.key:
            dialect = self.writer.target.system().dialect
            compares_times = not (dialect and dialect.writes and dialect.writes.has_loose_types)
            load = flows.rows_within(table, keys.extent(path), compares_times)
        elif any(each.nullable for each in table.watched.noted) and any(null for *_, null in keys.extent(path)):
            load = None
        else:
            described, load = reading.changes_table(table), flows.changed_keys(table)
            rows = reading.changed_rows(table, keys.batches(path, KEYS_AT_ONCE), self.snapshot.reader, self._dialect)
            columns = [column.scanned() for column in described.columns]
            spool = Spool(rows, columns, partial(self.folder.joinpath, uuid4().hex), max(_MEMORY // count, 1 << 20))
            self.connectors.changes.rows[table.source] = replace(described, rows=spool.rows, size=spool.bytes), spool
        if load:
            self.together.append(load)
        else:
            self._plan_whole(table, record, record)

    @property
    def _dialect(self) -> Dialect:
        return cast(Dialect, self.connectors.pinned.system().dialect)
