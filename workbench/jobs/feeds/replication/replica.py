"""This module keeps a replica going from cycle to cycle, and starts a cycle again when a definition has changed."""

import re
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import cast

from planner.sql.dialect import Dialect
from planner.sql.identifiers import Path
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError, WorkbenchError
from workbench.base.events import Message
from workbench.base.scratch import temporary_folder
from workbench.jobs.feeds.definition import Replication
from workbench.jobs.feeds.replication.cascades import CascadeFollower, blind_children
from workbench.jobs.feeds.replication.connections import ReplicaConnectors
from workbench.jobs.feeds.replication.cycle import Cycle
from workbench.jobs.feeds.replication.tables import ReplicatedTable, find_tables, has_rows
from workbench.jobs.feeds.replication.writing import ReplicaWriter
from workbench.plugin.cdc import Capture, Cascade, HasSilentCascades, Position, Snapshot, TablesChanged
from workbench.plugin.connector import DatabaseError

_ATTEMPTS = 10
_IDLE_SECONDS = 10  # With no changes, the position moves this often, so that the source can discard its log.


@dataclass
class Replica:
    feed: Replication
    writer: ReplicaWriter
    connectors: ReplicaConnectors
    open_capture: Callable[[Position], Capture]
    may_take: Callable[[ReplicatedTable], object]  # It raises for a target table that is not the feed's to write.
    _capture: Capture | None = None
    _tables: list[ReplicatedTable] = field(default_factory=list)
    _unwatched: dict[Path, str] = field(default_factory=dict)
    _cascades: list[Cascade] = field(default_factory=list)
    _emptied: list[str] = field(default_factory=list)
    _told: set[str] = field(default_factory=set)
    _surveyed: float = float("-inf")
    _recorded: float = float("-inf")

    def catch_up(self) -> datetime | None:
        """Makes one cycle. Returns the time up to which the target then has every change, if that is known."""
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._cycle()
            except WorkbenchError as error:
                self.close()
                if not self._may_pass(error):
                    raise
        return self._cycle()

    def close(self) -> None:
        if self._capture:
            self._capture.close()
        self._capture, self._surveyed = None, float("-inf")

    def _cycle(self) -> datetime | None:
        record, is_due = self.writer.record, time.monotonic() - self._surveyed >= self.feed.interval.total_seconds()
        capture = self._survey() if is_due or not self._capture else self._capture
        moment, is_fresh = datetime.now(UTC), time.monotonic() - self._recorded < _IDLE_SECONDS
        if not is_due and is_fresh and capture.is_idle():
            return None if self._unwatched else moment
        with temporary_folder("changes") as folder, ExitStack() as reading:
            snapshot = reading.enter_context(capture.changes())
            if (snapshot.has_new_tables or snapshot.keys.whole) and not is_due and self._have_tables_changed():
                raise TablesChanged
            self._follow_cascades(snapshot)
            # A table that nothing watches is compared whenever another is written, or a transaction could be torn.
            compares = is_due or bool(snapshot.keys)
            tell = partial(self._tell, once=False)
            cycle = Cycle(self.writer, self.connectors, snapshot, self._unwatched, folder, tell, is_due)
            self.connectors.pinned.snapshot = snapshot.reader
            self.connectors.changes.close()
            if compares:
                cycle.plan(self._tables, self._emptied)
            if not cycle.needs_snapshot:
                reading.close()
            if compares:
                cycle.write(capture.bound(), moment)
            elif not is_fresh:
                record.save(
                    {**record.moving_to(capture.bound()), **({} if self._unwatched else record.level_at(moment))}
                )
        if compares or not is_fresh:
            capture.acknowledge([record.position])
            self._recorded, self._emptied = time.monotonic(), []
        if cycle.redefines or snapshot.keys.whole or snapshot.has_new_tables:
            # A definition may have changed between the survey and the snapshot, and a target's has.
            self._surveyed = float("-inf")
        return moment if compares or not self._unwatched else None

    def _survey(self) -> Capture:
        """Finds the tables, and has the capture watch them."""
        record, database = self.writer.record, self.connectors.pinned.database
        self._tables = self._find()
        for table in self._tables:
            known = record.table(table.target)
            if table.stored and not known:
                self.may_take(table)
            elif table.stored and not has_rows(self.writer.target, table.stored, self._cancellation):
                self._emptied += [table.target] * has_rows(database, table.watched.table, self._cancellation)
        capture = self._capture = self._capture or self.open_capture(record.position)
        self._unwatched = capture.watch([table.watched for table in self._tables])
        if watched := {table.watched.path for table in self._tables} - self._unwatched.keys():
            schemas = sorted({path[0] for path in watched})
            self._cascades = database.cascades(schemas) if isinstance(database, HasSilentCascades) else []
            self._unwatched |= blind_children(self._cascades, watched)
        for table in self._tables:
            if reason := self._unwatched.get(table.watched.path):
                self._tell(f"'{table.source}' is compared, because {reason}")
        self._surveyed = time.monotonic()
        return capture

    def _have_tables_changed(self) -> bool:
        return [table.definition for table in self._find()] != [table.definition for table in self._tables]

    def _may_pass(self, error: WorkbenchError) -> bool:
        """Tells whether the failure came from a change of the source's tables, which a new cycle gets past."""
        if isinstance(error, Canceled | TablesChanged):
            return isinstance(error, TablesChanged)
        codes = getattr(self.connectors.pinned.database, "outdated_snapshot_codes", None)
        if isinstance(error, DatabaseError) and codes and re.fullmatch(codes, error.code):
            return True
        try:
            return bool(self._tables) and self._have_tables_changed()
        except RunError:
            return False

    def _follow_cascades(self, snapshot: Snapshot) -> None:
        watched = {each.watched.path: each for each in self._tables if each.watched.path not in self._unwatched}
        dialect = cast(Dialect, self.connectors.pinned.system().dialect)
        CascadeFollower(self._cascades, watched, snapshot, dialect, self.writer.target, self._cancellation).follow()

    def _find(self) -> list[ReplicatedTable]:
        return find_tables(self.feed, self.connectors.pinned, self.writer.target, self._tell)

    def _tell(self, text: str, once: bool = True) -> None:
        if text not in self._told:
            self.writer.request.listener(Message((self.writer.result.feed,), text))
        if once:
            self._told.add(text)

    @property
    def _cancellation(self) -> Cancellation:
        return self.writer.request.cancellation
