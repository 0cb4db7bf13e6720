"""The targets in one database: staged in temporary tables, then published in one transaction."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import cast

from sqlglot import exp

from planner.facts import Entity, Table
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.writes import tables
from planner.writes.load import LedgerEntry
from planner.writes.modes import MISFIT, LoadPhases, emptying, refuse_erasing
from planner.writes.sql import LoadStep, delete
from workbench.base.cancellation import Cancellation
from workbench.base.errors import InDoubt, RunError
from workbench.plugin.connector import Database, DatabaseError, Session
from workbench.runtime.writing.busy_sources import giving_way_to_writers
from workbench.runtime.writing.ledger import TableLedger
from workbench.runtime.writing.locking import TargetLocks
from workbench.runtime.writing.order import change_all, parents_first
from workbench.runtime.writing.review import Stored, verify
from workbench.runtime.writing.schema_changes import SchemaChanger, as_found
from workbench.runtime.writing.staging import StagedLoad
from workbench.runtime.writing.target import Requirement, TargetWrite
from workbench.runtime.writing.value_checks import Stream, for_loading

_TURNS: dict[str, threading.Lock] = {}


class DatabaseTransaction:
    def __init__(self, database: Database, resources: ExitStack, turns: TargetLocks) -> None:
        self.database, self.cancellation, self._turns = database, turns.cancellation, turns
        self.session = turns.session(database, resources)
        self._turn = resources.enter_context(ExitStack())
        self.dialect = cast(Dialect, database.system().dialect)
        self.stagings: list[StagedLoad] = []
        self.ledger: TableLedger | None = None
        self._definitions = SchemaChanger(self.dialect, self.cancellation)
        self._samples_rows = False  # The ledger records some of the rows, which it picks from a staging table.
        self._requirements: Sequence[Requirement] = ()
        self._has_begun = self._has_snapshot = False
        self._has_met_misfit = False
        self._is_open = False  # the only target's rows have gone straight into its table

    @property
    def targets(self) -> list[TargetWrite]:
        return [staging.target for staging in self.stagings]

    def stage(self, target: TargetWrite, rows: exp.Query | Stream, sole: bool) -> None:
        staging = StagedLoad(target, self.session, self.dialect, rows if isinstance(rows, exp.Query) else None)
        self.stagings.append(staging)
        if isinstance(rows, exp.Query):
            return
        try:
            if not (sole and self._load_directly(staging, rows)):
                staging.receive(rows)
        except BaseException:
            self.stagings.remove(staging)
            raise

    def lock(self, entries: Sequence[LedgerEntry]) -> None:
        self._end_snapshot()
        self._samples_rows = any(entry.check for entry in entries)
        if tables.has_one_writer(self.dialect) and not self._has_begun:
            self._turn.enter_context(_taking_turns(self.database.system().identity, self.cancellation))
            self._begin_transaction()
        if entries:
            self.ledger = TableLedger(self.database)
            self.ledger.prepare(self.session, (entry.stream for entry in entries))
        if not self._is_open:
            self._look_again()

    def snapshot(self, queries: Sequence[str] = ()) -> Session:
        """The session, reading the rows of one moment until the targets are locked or checked."""
        if not (self._has_snapshot or self._has_begun):
            self.session.begin_snapshot(writes=True, queries=queries)
            self._has_snapshot = True
        return self.session

    def check(self, requirements: Sequence[Requirement] = ()) -> None:
        self._requirements = requirements
        for target in self.targets:
            if target.verify:
                target.verify(self.session)
        is_staged = not (self._is_open or self._inserts_directly)
        unfilled = (each for each in self.stagings if is_staged and each.query and not each.is_checked)
        work: list[Callable[[], object]] = [partial(each, self.session) for each in requirements]
        fills = [partial(staging.fill, staging.prepare_query()) for staging in unfilled]
        work = [*fills, *work] if tables.copies_latest_rows(self.dialect) else [*work, *fills]
        # Even a lone CREATE TABLE AS takes its snapshot before it has locked a view's tables or a partition.
        if len(work) > 1 or (fills and tables.stages_in_parallel(self.dialect)):
            self.snapshot([to_sql(each.query, self.dialect) for each in self.stagings if each.query])
        is_incremental = any(target.load.is_ledger for target in self.targets)
        gives_way = fills and is_incremental and tables.copies_latest_rows(self.dialect)
        with giving_way_to_writers(self.session) if gives_way else nullcontext():
            for step in work:
                step()
        self._end_snapshot()
        for staging in self.stagings if is_staged else ():
            staging.check()

    def touched(self, target: TargetWrite) -> Stored | None:
        found = self.stagings[self.targets.index(target)].script.touched()
        return found and (found[0], self.session.read(to_sql(found[1], self.dialect), found[0]))

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        try:
            self._apply(entries)
        except DatabaseError as error:  # the one INSERT has stopped at a misfit; staged rows will tell which
            if not (self._inserts_directly and MISFIT in str(error)):
                raise
            self.abandon(self.targets)
            self._has_met_misfit = True
            self.lock(entries)
            self.check(self._requirements)
            self._apply(entries)

    def _apply(self, entries: Sequence[LedgerEntry]) -> None:
        groups = parents_first(self.stagings)
        stagings = [staging for group in groups for staging in group]
        if not self._is_open:
            directly = self._inserts_directly
            if not tables.rolls_back_ddl(self.dialect) and any(target.changes for target in self.targets):
                self._foresee(entries)
            self._begin(stagings, alone=len(stagings) == 1 and not entries)
            if self.ledger and entries:
                with self.targets[0].blamed():
                    self.ledger.record(self.session, entries)
            self._verify_reviews()
            with self.ledger.checking(self.session, stagings, entries) if self.ledger and entries else nullcontext():
                change_all(groups, partial(self._changes, directly))
        self._definitions.complete()
        stagings[-1].run([tables.check_deferred(self.dialect)])

    def _foresee(self, entries: Sequence[LedgerEntry]) -> None:
        """Makes early all the checks that can be, since a column that is added or widened would outlast a failure."""
        if self.ledger and self.ledger.exists:
            with self.targets[0].blamed():
                self.ledger.verify(self.session, entries)
        self._verify_reviews()
        for staging in self.stagings:
            if staging.is_checked:
                staging.run(staging.script.foreseeable(alone=len(self.stagings) == 1))

    def _verify_reviews(self) -> None:
        for target in self.targets:
            if target.reviewed:
                verify(target.reviewed, self.touched(target))

    def commit(self) -> None:
        with self.targets[0].blamed():
            self._ping()
            try:
                self.session.commit()
            except DatabaseError:
                try:
                    self._ping()
                except DatabaseError:
                    raise InDoubt("the connection was lost during the commit") from None
                raise
            self._definitions.committed()
        self._turn.close()

    def abandon(self, keep: Sequence[TargetWrite] = ()) -> None:
        with suppress(RunError):  # a connection that is gone has rolled back
            self.session.rollback()
            self._drop(self._definitions.left_behind)
        self._definitions = SchemaChanger(self.dialect, self.cancellation)
        self.stagings = [
            self._afresh(staging) for staging in self.stagings if staging.target in keep and not self._is_open
        ]
        self._is_open = self._has_begun = self._has_snapshot = False
        self._turn.close()

    @property
    def _inserts_directly(self) -> bool:
        """One INSERT ... SELECT. It is itself all or nothing, and no other target is here to see its rows."""
        if len(self.stagings) != 1:
            return False
        first = self.stagings[0]
        is_unstaged = not (first.is_checked or self._has_met_misfit or self._samples_rows)
        is_one_moment = self._has_begun or not self._requirements
        is_plain = first.query is not None and first.script.needs_no_staging(first.query)
        return is_unstaged and is_one_moment and is_plain and not first.doubt

    def _load_directly(self, staging: StagedLoad, rows: Stream) -> bool:
        """One bulk load into the table itself, in the transaction that publishes it."""
        target = staging.target
        if not tables.takes_bulk_load(target.load, self.dialect) or staging.doubt or staging.lacks_replica_identity:
            return False
        self._turns.take([target.claim])
        self.lock(())
        if not tables.takes_bulk_load(target.load, self.dialect):  # now that another run has created the table
            return False
        self._is_open = True
        self._begin([staging], alone=True)
        load = target.load
        columns = [replace(field.column, native=field.target.native) for field in load.fields]
        if not load.only_inserts:
            staging.run([*refuse_erasing(load), LoadStep(delete(load.table.path, None), ("deletes",))])
        loaded = self.session.load(load.table.path, columns, for_loading(load, rows, []))
        if target.tally["deletes"] and not (loaded or load.allow_empty):
            raise RunError(*emptying(load.entity))
        target.tally.update(rows=loaded, inserts=loaded)
        return True

    def _look_again(self) -> None:
        """Another run may have created or grown a table while this one waited."""
        for target in self.targets:
            may_differ = target.load.alters or target.reviewed
            if may_differ and (table := self.database.describe(Entity("", target.load.entity))):
                with target.blamed():
                    target.load = as_found(target.load, table)

    def _begin(self, stagings: Sequence[StagedLoad], alone: bool) -> None:
        if not tables.rolls_back_ddl(self.dialect):
            self._definitions.define(stagings, alone)
        if not self._has_begun:
            self._begin_transaction()
        self._definitions.lock(stagings)
        for staging in stagings:
            load = staging.target.load
            if not (load.only_inserts or load.is_new or load.is_ledger):
                staging.run([tables.lock_target(load, self.dialect)])
        if tables.rolls_back_ddl(self.dialect):
            self._definitions.define(stagings, alone)

    def _end_snapshot(self) -> None:
        if self._has_snapshot:
            self.session.commit()
            self._has_snapshot = False

    def _begin_transaction(self) -> None:
        self.stagings[0].run([tables.before_publishing(self.dialect)])
        self.session.begin()
        self._has_begun = True

    def _drop(self, paths: Sequence[tuple[str, ...]]) -> None:
        """By another session, as a canceled one does no more. This one still holds the lock on their names."""
        for path in paths:
            with self.database.session(Cancellation()) as session:
                session.execute(to_sql(tables.drop(path, self.dialect), self.dialect))

    def _ping(self) -> None:
        if not tables.has_one_writer(self.dialect):
            self.session.ping()

    def _changes(self, directly: bool, staging: StagedLoad, replaced: Sequence[Table]) -> LoadPhases:
        script = staging.script
        return script.insert_directly(staging.query) if directly and staging.query else script.changes(replaced)

    def _afresh(self, staging: StagedLoad) -> StagedLoad:
        staging.target.start_over()
        if tables.has_one_writer(self.dialect):  # whose checks ran inside the transaction
            staging.is_checked = False
        if staging.is_checked or not staging.query:
            return staging
        staging.target.tally.clear()
        return StagedLoad(staging.target, self.session, self.dialect, staging.query)


@contextmanager
def _taking_turns(identity: str, cancellation: Cancellation) -> Iterator[None]:
    """DuckDB keeps other processes out, but would let two threads overwrite one table side by side."""
    lock = _TURNS.setdefault(identity, threading.Lock())
    while not lock.acquire(timeout=0.1):
        cancellation.check()
    try:
        yield
    finally:
        lock.release()
