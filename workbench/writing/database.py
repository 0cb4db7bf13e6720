"""The targets in one database: staged in temporary tables, then published in one transaction."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, cast

from sqlglot import exp

from planner.engines import Engine
from planner.facts import Entity
from planner.writes import tables
from planner.writes.load import Entry
from planner.writes.modes import Changes
from workbench.connectors.base import Database, Session
from workbench.errors import RunError
from workbench.writing.definitions import Definitions, as_found
from workbench.writing.ledger import TableLedger
from workbench.writing.misfits import screened
from workbench.writing.staging import Staging
from workbench.writing.target import Target

if TYPE_CHECKING:
    import pyarrow as pa


class DatabaseTransaction:
    def __init__(self, database: Database, session: Session, alone: bool) -> None:
        """`alone`: the caller has no ledger entries of its own to add."""
        self.database, self.session, self.alone = database, session, alone
        self.engine = cast(Engine, database.system().engine)
        self.stagings: list[Staging] = []
        self.ledger: TableLedger | None = None
        self._definitions = Definitions(self.engine)
        self._is_open = False  # the only target's rows have gone straight into its table

    @property
    def targets(self) -> list[Target]:
        return [staging.target for staging in self.stagings]

    def stage(self, target: Target, rows: exp.Query | pa.RecordBatchReader, sole: bool) -> None:
        staging = Staging(target, self.session, self.engine, rows if isinstance(rows, exp.Query) else None)
        self.stagings.append(staging)
        if isinstance(rows, exp.Query):
            return
        try:
            if not (sole and self._load_directly(staging, rows)):
                staging.receive(rows)
        except BaseException:
            self.stagings.remove(staging)
            raise

    def lock(self, entries: Sequence[Entry]) -> None:
        if self._is_open:
            return
        for staging in sorted(self.stagings, key=lambda staging: staging.target.load.table.path[-1].casefold()):
            load = staging.target.load
            shares = load.mode == "append" and not load.added and tables.rolls_back_ddl(self.engine)
            if not (shares or load.is_ledger):
                staging.run([tables.lock_name(load.table.path, self.engine)])
        if entries:
            self.ledger = TableLedger(self.database)
            self.ledger.prepare(self.session, (entry.stream for entry in entries))
        self._look_again()

    def check(self) -> None:
        if self._is_open or self._inserts_directly:
            return
        waiting = [staging for staging in self.stagings if staging.query and not staging.is_checked]
        for staging in waiting:
            staging.run([staging.script.create_staging()])
        if len(waiting) > 1:
            waiting[0].run(tables.begin_snapshot(self.engine))
        for staging in waiting:
            staging.run([staging.script.fill_staging(cast(exp.Query, staging.query))])
        if len(waiting) > 1:
            self.session.commit()
        for staging in self.stagings:
            staging.check()

    def apply(self, entries: Sequence[Entry]) -> None:
        stagings = _parents_first(self.stagings)
        if not self._is_open:
            directly = self._inserts_directly
            self._begin(stagings, alone=len(stagings) == 1 and not entries)
            self._record(entries)
            changes = [self._changes(staging, directly) for staging in stagings]
            for phase, step in (("clear", -1), ("write", 1), ("prune", -1)):
                for staging, each in list(zip(stagings, changes, strict=True))[::step]:
                    staging.run(getattr(each, phase))
        else:
            self._record(entries)
        self._definitions.complete()
        stagings[-1].run([tables.check_deferred(self.engine)])

    def commit(self) -> None:
        with self.targets[0].blamed():
            self.session.commit()
            self._definitions.committed()

    def abandon(self, keep: Sequence[Target] = ()) -> None:
        with suppress(RunError):  # a connection that is gone has rolled back
            self.session.rollback()
        self._definitions.rolled_back()
        self.stagings = [
            self._afresh(staging) for staging in self.stagings if staging.target in keep and not self._is_open
        ]
        self._is_open = False

    @property
    def _inserts_directly(self) -> bool:
        """One INSERT ... SELECT. It is itself all or nothing, and no other target is here to see its rows."""
        first = self.stagings[0]
        load = first.target.load
        is_plain = load.only_inserts and not load.misfits and load.table.transactional
        return len(self.stagings) == 1 and bool(first.query) and not first.is_checked and is_plain

    def _load_directly(self, staging: Staging, rows: pa.RecordBatchReader) -> bool:
        """One bulk load into the table itself, in the transaction that publishes it."""
        target = staging.target
        if not (self.alone and tables.takes_bulk_load(target.load, self.engine)):
            return False
        self.lock(())
        if not target.load.only_inserts:
            return False
        self._is_open = True
        self._begin([staging], alone=True)
        load = target.load
        columns = [replace(field.column, native=field.target.native) for field in load.fields]
        loaded = self.session.load(load.table.path, columns, screened(load, rows, []))
        target.tally.update(rows=loaded, inserts=loaded)
        return True

    def _look_again(self) -> None:
        """Another run may have created or grown a table while this one waited."""
        for target in self.targets:
            if target.load.added and (table := self.database.describe(Entity("", target.load.entity))):
                with target.blamed():
                    target.load = as_found(target.load, table)

    def _begin(self, stagings: Sequence[Staging], alone: bool) -> None:
        if not tables.rolls_back_ddl(self.engine):
            self._definitions.define(stagings, alone)
        self.session.begin()
        for staging in stagings:
            load = staging.target.load
            if not (load.only_inserts or load.is_new or load.is_ledger):
                staging.run([tables.lock_rows(load.table.path, self.engine)])
        if tables.rolls_back_ddl(self.engine):
            self._definitions.define(stagings, alone)

    def _record(self, entries: Sequence[Entry]) -> None:
        if self.ledger and entries:
            with self.targets[0].blamed():
                self.ledger.record(self.session, entries)

    def _changes(self, staging: Staging, directly: bool) -> Changes:
        return staging.script.insert_directly(staging.query) if directly and staging.query else staging.script.changes()

    def _afresh(self, staging: Staging) -> Staging:
        staging.target.start_over()
        if staging.is_checked or not staging.query:
            return staging
        staging.target.tally.clear()
        return Staging(staging.target, self.session, self.engine, staging.query)


def _parents_first(stagings: Sequence[Staging]) -> list[Staging]:
    """By their foreign keys; in the flow's order where those run in a circle."""

    def is_parent(parent: Staging, child: Staging) -> bool:
        table, path = parent.target.load.table, child.target.load.table.path
        return path != table.path and any(key.path == path for key in table.referenced_by)

    try:
        parents = {child: [parent for parent in stagings if is_parent(parent, child)] for child in stagings}
        return list(TopologicalSorter(parents).static_order())
    except CycleError:
        return list(stagings)
