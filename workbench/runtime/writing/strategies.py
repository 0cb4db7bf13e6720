"""These are the three ways in which rows reach a database's tables. Each runs inside a DatabaseTransaction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.writes import tables
from planner.writes.load import LedgerEntry
from planner.writes.modes import BAD_VALUE, emptying, refuse_erasing
from planner.writes.sql import LoadStep, delete
from workbench.base.errors import RunError
from workbench.plugin.connector import DatabaseError
from workbench.runtime.writing.staging import StagedLoad
from workbench.runtime.writing.target import Requirement
from workbench.runtime.writing.value_checks import Rows, for_loading

if TYPE_CHECKING:
    from workbench.runtime.writing.database import DatabaseTransaction


@dataclass
class StagingTables:
    """Each target's rows are checked in a temporary table, and then change the target. This serves every load."""

    transaction: DatabaseTransaction

    def check(self, requirements: Sequence[Requirement]) -> None:
        stagings = self.transaction.stagings
        self.transaction.read_sources(requirements, [each for each in stagings if each.query and not each.is_checked])
        for staging in stagings:
            staging.check()

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        self.transaction.change_tables(entries, lambda staging, cycle: staging.script.changes(cycle))


@dataclass
class InsertSelect:
    """One INSERT ... SELECT writes the only target. It is itself all or nothing, and no other target sees its rows."""

    transaction: DatabaseTransaction
    query: exp.Query
    requirements: Sequence[Requirement] = ()

    def check(self, requirements: Sequence[Requirement]) -> None:
        self.requirements = requirements
        self.transaction.read_sources(requirements)

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        transaction = self.transaction
        try:
            transaction.change_tables(entries, lambda staging, _: staging.script.insert_directly(self.query))
        except DatabaseError as error:
            if BAD_VALUE not in str(error):
                raise
            # The statement has stopped at a value that does not fit. Only staged rows can tell which value that is.
            transaction.abandon(transaction.targets)
            transaction.lock(entries)
            transaction.check(self.requirements, StagingTables(transaction))
            transaction.apply(entries)


@dataclass
class BulkLoad:
    """The only target's rows stream straight into its table, inside the transaction that publishes them."""

    transaction: DatabaseTransaction

    @staticmethod
    def suits(staging: StagedLoad) -> bool:
        is_plain = tables.takes_bulk_load(staging.target.load, staging.writes)
        return is_plain and not (staging.row_skipping or staging.lacks_replica_identity)

    def load(self, staging: StagedLoad, rows: Rows) -> None:
        self.transaction.begin_changes([staging], alone=True)
        load, counts = staging.target.load, staging.target.row_counts
        columns = [replace(field.column, native=field.target.native) for field in load.fields]
        if not load.only_inserts:
            staging.run([*refuse_erasing(load), LoadStep(delete(load.table.path, None), ("deletes",))])
        loaded = staging.session.load(load.table.path, columns, for_loading(load, rows, []))
        if counts["deletes"] and not (loaded or load.allow_empty):
            raise RunError(*emptying(load.entity))
        counts.update(rows=loaded, inserts=loaded)

    def check(self, requirements: Sequence[Requirement]) -> None:
        self.transaction.read_sources(requirements)

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        self.transaction.record(entries)
        self.transaction.finish_changes(self.transaction.stagings)


Strategy = StagingTables | InsertSelect | BulkLoad
