"""This module publishes a view. It is its flow's only target, and it has a query in place of rows."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import cast

from sqlglot import exp

from planner.sql.dialect import Dialect
from planner.writes import tables
from planner.writes.load import LedgerEntry
from workbench.base.errors import RunError
from workbench.plugin.connector import Database, DatabaseError
from workbench.runtime.writing.database import locking_file
from workbench.runtime.writing.locking import TargetLocks
from workbench.runtime.writing.replacing import drop_replaced, restore
from workbench.runtime.writing.schema_changes import create_missing_schema
from workbench.runtime.writing.staging import StagedLoad
from workbench.runtime.writing.target import Requirement, TargetWrite
from workbench.runtime.writing.value_checks import Rows, has_code


class ViewTransaction:
    """Making a view twice does no harm, so it records nothing in the ledger."""

    def __init__(self, database: Database, resources: ExitStack, locks: TargetLocks) -> None:
        self._system, self._cancellation = database.system(), locks.cancellation
        self._session, self._file_lock = locks.session(database, resources), resources.enter_context(ExitStack())
        self._stagings: list[StagedLoad] = []

    @property
    def targets(self) -> list[TargetWrite]:
        return [staging.target for staging in self._stagings]

    def stage(self, target: TargetWrite, rows: exp.Query | Rows, sole: bool) -> None:
        self._stagings.append(StagedLoad(target, self._session, cast(Dialect, self._system.dialect)))

    def lock(self, entries: Sequence[LedgerEntry]) -> None:
        if self._stagings[0].writes.has_one_writer:
            self._file_lock.enter_context(locking_file(self._system.identity, self._cancellation))

    def check(self, requirements: Sequence[Requirement] = ()) -> None:
        pass

    def touched(self, target: TargetWrite) -> None:
        return None

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        [staging] = self._stagings
        writes, load = staging.writes, staging.target.load
        self._session.begin()
        create_missing_schema(staging, load.table.path)
        if writes.replaces_views and (load.schema.replaces is None or load.schema.replaces.is_view):
            try:
                staging.run(tables.create_view(load, writes))
                return
            except DatabaseError as error:
                if not has_code(error, writes.changed_view_codes):
                    raise
            self._session.rollback()
            self._session.begin()
        dependents = drop_replaced(staging)
        staging.run(tables.create_view(load, writes))
        restore(staging, dependents)

    def commit(self) -> None:
        with self.targets[0].error_context():
            self._session.commit()
        self._file_lock.close()

    def abandon(self, keep: Sequence[TargetWrite] = ()) -> None:
        with suppress(RunError):  # A connection that is gone has rolled back.
            self._session.rollback()
        self._stagings = []
        self._file_lock.close()
