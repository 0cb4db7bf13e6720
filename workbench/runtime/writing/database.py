"""This module publishes the targets of one database in one transaction."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from typing import cast

from sqlglot import exp

from planner.facts import Entity
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.writes import tables
from planner.writes.load import LedgerEntry
from planner.writes.statements import StagesFromQuery, required_writes
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.commits import commit_session
from workbench.plugin.connector import Database, ProvesWrites, Session
from workbench.runtime.writing.ledger import TableLedger
from workbench.runtime.writing.lock_waits import giving_way_to_writers
from workbench.runtime.writing.locking import TargetLocks
from workbench.runtime.writing.order import PhasesOf, change_all, parents_first
from workbench.runtime.writing.review import StoredRows, verify
from workbench.runtime.writing.schema_changes import SchemaChanger, as_found
from workbench.runtime.writing.staging import StagedLoad
from workbench.runtime.writing.strategies import BulkLoad, InsertSelect, StagingTables, Strategy
from workbench.runtime.writing.target import Requirement, TargetWrite
from workbench.runtime.writing.value_checks import Rows

_FILE_LOCKS: dict[str, threading.Lock] = {}


class DatabaseTransaction:
    def __init__(self, database: Database, resources: ExitStack, locks: TargetLocks) -> None:
        self.database, self.cancellation, self._locks = database, locks.cancellation, locks
        self.session = locks.session(database, resources)
        self._file_lock = resources.enter_context(ExitStack())
        self.dialect = cast(Dialect, database.system().dialect)
        self.writes = required_writes(self.dialect)
        self.stagings: list[StagedLoad] = []
        self._strategy: Strategy = StagingTables(self)
        self._ledger: TableLedger | None = None
        self._entries: Sequence[LedgerEntry] = ()
        self._schema = SchemaChanger(self.writes, self.cancellation)
        self._has_begun = self._has_snapshot = False

    @property
    def targets(self) -> list[TargetWrite]:
        return [staging.target for staging in self.stagings]

    def stage(self, target: TargetWrite, rows: exp.Query | Rows, sole: bool) -> None:
        self._require_writes(target, is_alone=sole)
        staging = StagedLoad(target, self.session, self.dialect, rows if isinstance(rows, exp.Query) else None)
        self.stagings.append(staging)
        if isinstance(rows, exp.Query):
            return
        try:
            if sole and BulkLoad.suits(staging):
                self._locks.take([target.lock_request])
                self.lock(())
            if sole and BulkLoad.suits(staging):  # Another run may have created the table while this one waited.
                self._strategy = BulkLoad(self)
                self._strategy.load(staging, rows)
            else:
                staging.receive(rows)
        except BaseException:
            self.stagings.remove(staging)
            raise

    def lock(self, entries: Sequence[LedgerEntry]) -> None:
        self._end_snapshot()
        self._entries = entries
        for target in self.targets if entries else ():
            self._require_writes(target, is_alone=False)
        if self.writes.has_one_writer and not self._has_begun:
            self._file_lock.enter_context(locking_file(self.database.system().identity, self.cancellation))
            self._begin()
        if entries:
            self._ledger = TableLedger(self.database)
            self._ledger.prepare(self.session, (entry.stream for entry in entries))
        if not isinstance(self._strategy, BulkLoad):
            self._describe_again()

    def snapshot(self, queries: Sequence[str] = ()) -> Session:
        """Returns the session, which reads the rows of one moment until the targets are locked or checked."""
        if not (self._has_snapshot or self._has_begun):
            self.session.begin_snapshot(writes=True, queries=queries)
            self._has_snapshot = True
        return self.session

    def check(self, requirements: Sequence[Requirement] = (), strategy: Strategy | None = None) -> None:
        for target in self.targets:
            if target.verify:
                target.verify(self.session)
        self._strategy = strategy or self._insert_select(requirements) or self._strategy
        self._strategy.check(requirements)

    def touched(self, target: TargetWrite) -> StoredRows | None:
        found = self.stagings[self.targets.index(target)].script.touched()
        return found and (found[0], self.session.read(to_sql(found[1], self.dialect), found[0]))

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        self._strategy.apply(entries)

    def commit(self) -> None:
        with self.targets[0].error_context():
            if self.writes.has_one_writer:
                self.session.commit()
            else:
                self.session.ping()  # A connection that is lost before the commit leaves no doubt.
                commit_session(self.session)
            self._schema.committed()
        self._file_lock.close()

    def abandon(self, keep: Sequence[TargetWrite] = ()) -> None:
        with suppress(RunError):  # A connection that is gone has rolled back.
            self.session.rollback()
            # A canceled session does no more, so another drops the tables. This one still holds their names' locks.
            for path in self._schema.left_behind:
                with self.database.session(Cancellation()) as session:
                    session.execute(to_sql(self.writes.drop(path), self.dialect))
        kept = () if isinstance(self._strategy, BulkLoad) else keep
        self.stagings = [self._restarted(staging) for staging in self.stagings if staging.target in kept]
        self._schema, self._strategy = SchemaChanger(self.writes, self.cancellation), StagingTables(self)
        self._has_begun = self._has_snapshot = False
        self._file_lock.close()

    def read_sources(self, requirements: Sequence[Requirement], unfilled: Sequence[StagedLoad] = ()) -> None:
        """Checks the requirements and fills the staging tables, all from one snapshot."""
        work: list[Callable[[], object]] = [partial(each, self.session) for each in requirements]
        fills = [partial(staging.fill, staging.prepare_query()) for staging in unfilled]
        # A copy that ignores the snapshot locks what it reads, so a snapshot that is taken after it agrees with it.
        work = [*fills, *work] if self.writes.copy_locks_source else [*work, *fills]
        # Even a lone CREATE TABLE AS takes its snapshot before it has locked a view's tables or a partition.
        if len(work) > 1 or (fills and isinstance(self.writes, StagesFromQuery)):
            self.snapshot([to_sql(each.query, self.dialect) for each in self.stagings if each.query])
        gives_way = fills and self.writes.copy_locks_source and any(each.load.is_ledger for each in self.targets)
        with giving_way_to_writers(self.session, self.writes) if gives_way else nullcontext():
            for step in work:
                step()
        self._end_snapshot()

    def change_tables(self, entries: Sequence[LedgerEntry], phases_of: PhasesOf) -> None:
        """Changes the definitions, the ledger and the rows of all targets, up to the commit."""
        groups, ledger = parents_first(self.stagings), self._ledger if entries else None
        stagings = [staging for group in groups for staging in group]
        if not self.writes.rolls_back_ddl and any(target.schema_changes for target in self.targets):
            self._check_early(entries)
        self.begin_changes(stagings, alone=len(stagings) == 1 and not entries)
        self.record(entries)
        self._verify_reviews()
        with ledger.checking(self.session, stagings, entries) if ledger else nullcontext():
            change_all(groups, phases_of)
        self.finish_changes(stagings)

    def record(self, entries: Sequence[LedgerEntry]) -> None:
        if self._ledger and entries:
            with self.targets[0].error_context():
                self._ledger.record(self.session, entries)

    def begin_changes(self, stagings: Sequence[StagedLoad], alone: bool) -> None:
        """Begins the transaction, locks the tables and changes their definitions."""
        if not self.writes.rolls_back_ddl:
            self._schema.define(stagings, alone)
        if not self._has_begun:
            self._begin()
        self._schema.lock(stagings)
        for staging in stagings:
            load = staging.target.load
            if not (load.only_inserts or load.is_new or load.is_ledger):
                staging.run([tables.lock_target(load, self.writes)])
        if self.writes.rolls_back_ddl:
            self._schema.define(stagings, alone)

    def finish_changes(self, stagings: Sequence[StagedLoad]) -> None:
        self._schema.complete()
        stagings[-1].run([self.writes.check_constraints()])

    def _require_writes(self, target: TargetWrite, is_alone: bool) -> None:
        """A new table that commits alone gets its name once it is full, so it needs no transaction."""
        if isinstance(self.database, ProvesWrites):
            with target.error_context():
                self.database.require_writes(target.load, not (is_alone and target.load.is_new), self.cancellation)

    def _insert_select(self, requirements: Sequence[Requirement]) -> InsertSelect | None:
        if len(self.stagings) != 1 or not (query := (only := self.stagings[0]).query):
            return None
        # To record which rows were written last, the ledger picks some of them from a staging table.
        needs_staging = only.is_checked or any(entry.check for entry in self._entries)
        is_one_moment = self._has_begun or not requirements
        is_plain = not needs_staging and is_one_moment and only.script.needs_no_staging(query)
        return InsertSelect(self, query) if is_plain and not only.row_skipping else None

    def _check_early(self, entries: Sequence[LedgerEntry]) -> None:
        """Makes all the checks that it can, since a column that is added or widened would outlast a failure."""
        if self._ledger and self._ledger.exists:
            with self.targets[0].error_context():
                self._ledger.verify(self.session, entries)
        self._verify_reviews()
        for staging in self.stagings:
            if staging.is_checked:
                staging.run(staging.script.early_checks(alone=len(self.stagings) == 1))

    def _verify_reviews(self) -> None:
        for target in self.targets:
            if target.reviewed:
                verify(target.reviewed, self.touched(target))

    def _describe_again(self) -> None:
        """Another run may have created or altered a table while this one waited."""
        for target in self.targets:
            may_differ = (target.load.schema.alters or target.reviewed) and not target.load.schema.replaces
            if may_differ and (table := self.database.describe(Entity("", target.load.entity))):
                with target.error_context():
                    target.load = as_found(target.load, table)

    def _end_snapshot(self) -> None:
        if self._has_snapshot:
            self.session.commit()
            self._has_snapshot = False

    def _begin(self) -> None:
        self.stagings[0].run([self.writes.set_isolation()])
        self.session.begin()
        self._has_begun = True

    def _restarted(self, staging: StagedLoad) -> StagedLoad:
        staging.target.start_over()
        if self.writes.has_one_writer:  # There the checks ran inside the transaction that was rolled back.
            staging.is_checked = False
        if staging.is_checked or not staging.query:
            return staging
        staging.target.row_counts.clear()
        return StagedLoad(staging.target, self.session, self.dialect, staging.query)


@contextmanager
def locking_file(identity: str, cancellation: Cancellation) -> Iterator[None]:
    """An embedded database keeps other processes out, but may let two threads overwrite one table side by side."""
    lock = _FILE_LOCKS.setdefault(identity, threading.Lock())
    while not lock.acquire(timeout=0.1):
        cancellation.check()
    try:
        yield
    finally:
        lock.release()
