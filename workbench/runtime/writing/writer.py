"""Stages all of a flow's targets, checks them, applies them, and only then commits, one connection after another."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, cast

from sqlglot import exp

from planner.columns.column import Column
from planner.relations import Write
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.writes.load import LedgerEntry, Load
from workbench.base.errors import Canceled, InDoubt, RunError, WorkbenchError
from workbench.base.events import Finished, Message, Started, ignore
from workbench.plugin.connector import Database, Session
from workbench.runtime.execution.results import Counts
from workbench.runtime.writing.busy_sources import SourceIsBusy
from workbench.runtime.writing.database import DatabaseTransaction
from workbench.runtime.writing.held_runs import HeldManifest, HeldRunStore
from workbench.runtime.writing.locking import TargetLocks
from workbench.runtime.writing.options import WriteOptions
from workbench.runtime.writing.order import turn_to_apply, turn_to_commit
from workbench.runtime.writing.receipts import COMMITTED, COMMITTING, CommitReceipts
from workbench.runtime.writing.review import HeldReview, review
from workbench.runtime.writing.target import Requirement, TargetWrite, Transaction
from workbench.runtime.writing.value_checks import Stream, checked_rows, opened

if TYPE_CHECKING:
    from workbench.connectors.files.writing.staging import StagedFiles
    from workbench.runtime.writing.folder import FolderTransaction


class PartlyPublished(RunError):
    """Some connections had committed when another failed to."""

    def __init__(self, committed: Sequence[str], cause: BaseException) -> None:
        message = f"the run is partial: {', '.join(committed)} committed, and then: {str(cause) or 'interrupted'}"
        super().__init__(message, "`workbench resume` writes the other targets and skips these.")
        self.committed = tuple(committed)


class Writer:
    """Leaving it without `publish` changes no target but those that hold rejected rows."""

    def __init__(
        self,
        turns: TargetLocks,
        run_id: str,
        sole: bool = False,
        options: WriteOptions | None = None,
    ) -> None:
        self.connectors, self.cancellation = turns.connectors, turns.cancellation
        self.turns, self.listener, self.path = turns, turns.listener, turns.path
        self.options = options or WriteOptions()
        self.sole = sole and not (self.options.hold or self.options.entries)
        self.notes: list[str] = []
        self.held: list[HeldReview] | None = None
        self.keeps_rejects = not self.options.hold
        self._spool = HeldRunStore(turns.state_dir, run_id)
        self._receipts = CommitReceipts(turns.state_dir, self.options.receipt or run_id, self.path)
        self._resources = ExitStack()
        self._pending: dict[str, Transaction] = {}  # by the system's identity
        self._requirements: dict[Transaction, list[Requirement]] = {}
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        with self._resources:
            keeps_rejects = (
                self.keeps_rejects and isinstance(error, Exception) and not isinstance(error, Canceled | SourceIsBusy)
            )
            if self.options.hold and self.held is None:
                self._spool.discard()
            for transaction in self._pending.values():
                rejects = [target for target in transaction.targets if keeps_rejects and target.load.holds_rejects]
                for target in transaction.targets:
                    if target not in rejects and not (target.load.is_ledger or isinstance(error, SourceIsBusy)):
                        self.listener(Finished(target.path, "CANCELED" if isinstance(error, Canceled) else "ERROR"))
                transaction.abandon(rejects)
                if transaction.targets:
                    self._publish_rejects(transaction)

    def session(self, connection: str) -> Session:
        return self._database(connection).session

    def require(self, connection: str, requirement: Requirement) -> None:
        """A check of a connection's rows, to be made on the very rows that its staged queries read."""
        if self.options.hold:  # whose queries run at once
            requirement(self._database(connection).snapshot())
        else:
            self._requirements.setdefault(self._database(connection), []).append(requirement)

    def stage(
        self, write: Write, rows: exp.Query | Stream, columns: Sequence[Column] = (), verify: Requirement | None = None
    ) -> None:
        """A stream is read now. A query runs in `publish`, from one snapshot with the others of its connection."""
        load = write.load
        if not self.options.hold:
            return self.stage_load(write.operator, load, rows, verify=verify)
        if isinstance(rows, exp.Query):
            session = self._database(load.connection).snapshot()
            if verify:
                verify(session)
            rows = session.read(to_sql(rows, cast(Dialect, load.dialect)), columns)
        self._spool.add(write.operator, load, opened(rows))
        return self.stage_load(write.operator, load, self._spool.rows(self._spool.targets[-1]))

    def adopt(self, write: Write, staged: exp.Query | StagedFiles) -> None:
        """Rows that a cluster has put beside their target already. They cannot be held."""
        if isinstance(staged, exp.Query):
            return self.stage_load(write.operator, write.load, staged)
        target = TargetWrite(write.operator, write.load, self.listener, (*self.path, write.operator))
        if self._starts(target):
            cast("FolderTransaction", self._transaction(write.load.connection)).adopt(target, staged)
        return None

    def stage_load(
        self,
        operator: str,
        load: Load,
        rows: exp.Query | Stream,
        reviewed: HeldReview | None = None,
        verify: Requirement | None = None,
    ) -> None:
        listener = ignore if load.is_ledger else self.listener
        target = TargetWrite(operator, load, listener, (*self.path, operator), reviewed, verify)
        if not self._starts(target):
            return
        try:
            with target.blamed():
                counted = rows if isinstance(rows, exp.Query) else target.reporting(rows)
                self._transaction(load.connection).stage(target, counted, self.sole)
        except BaseException as error:
            target.listener(Finished(target.path, "CANCELED" if isinstance(error, Canceled) else "ERROR"))
            raise

    def publish(self) -> dict[str, Counts]:
        self._leave_out_those_ahead()
        # One order for all runs, so that none waits for a lock of another that waits for its own.
        transactions = {key: each for key, each in sorted(self._pending.items()) if each.targets}
        self._take_turns(transactions.values())
        for transaction in transactions.values():
            transaction.lock(() if self.options.hold else self._entries(transaction))
        for _, transaction in sorted(self._pending.items()):
            transaction.check(self._requirements.get(transaction, ()))
        if self.options.hold:
            self._hold(list(transactions.values()))
            return {}
        for transaction in sorted(transactions.values(), key=turn_to_apply):
            transaction.apply(self._entries(transaction))
        self.cancellation.check()
        counts: dict[str, Counts] = {}
        for key in sorted(transactions, key=lambda key: turn_to_commit(transactions[key])):
            try:
                self._commit(transactions[key], is_one_of_several=len(transactions) > 1)
            except (WorkbenchError, OSError) as error:
                raise PartlyPublished(list(counts), error) if counts else error from None
            counts |= self._finish(self._pending.pop(key))
        if self.options.receipt is None:
            self._receipts.discard()
        return counts

    def _take_turns(self, transactions: Iterable[Transaction]) -> None:
        """Most runs have had their turn since before they read."""
        targets = (target for transaction in transactions for target in transaction.targets)
        self.turns.take([target.claim for target in targets if not target.load.is_ledger])

    def _database(self, connection: str) -> DatabaseTransaction:
        return cast(DatabaseTransaction, self._transaction(connection))

    def _transaction(self, connection: str) -> Transaction:
        connector = self.connectors[connection]
        with self._lock:
            if (identity := connector.system().identity) not in self._pending:
                if isinstance(connector, Database):
                    self._pending[identity] = DatabaseTransaction(connector, self._resources, self.turns)
                else:
                    from workbench.runtime.writing.folder import FolderTransaction

                    self._pending[identity] = FolderTransaction(
                        cast(Any, connector), self._resources, self.cancellation
                    )
            return self._pending[identity]

    def _hold(self, transactions: Sequence[Transaction]) -> None:
        held = []
        for transaction in transactions:
            for target in transaction.targets:
                key = (target.operator, target.load.connection)
                spooled = next(each for each in self._spool.targets if (each.operator, each.load.connection) == key)
                if not target.load.is_ledger:
                    arriving = checked_rows(target.load, self._spool.rows(spooled), [])
                    with target.blamed():
                        found = review(target.operator, target.load, arriving, transaction.touched(target))
                    spooled = replace(spooled, review=found)
                held.append(spooled)
                target.listener(Finished(target.path, "HELD", target.counts.rows))
            transaction.abandon()
        self._spool.save(HeldManifest(tuple(held), self.options.entries))
        self.held = [target.review for target in held if target.review]

    def _leave_out_those_ahead(self) -> None:
        loads = [target.load for transaction in self._pending.values() for target in transaction.targets]
        for connection in {connection for load in loads for connection in load.leaves_out}:
            transaction = self._transaction(connection)
            for target in transaction.targets:
                self._note(target, "is left as it is while the flow's other targets catch up; new rows come next time")
                target.listener(Finished(target.path, "SKIPPED"))
            transaction.abandon()

    def _entries(self, transaction: Transaction) -> list[LedgerEntry]:
        loads = [target.load for target in transaction.targets]
        is_only_rejects = all(load.holds_rejects for load in loads)
        own = {None, *(load.connection for load in loads)}
        given = () if is_only_rejects else (entry for entry in self.options.entries if entry.connection in own)
        return list(dict.fromkeys([*given, *(entry for load in loads for entry in load.entries)]))

    def _starts(self, target: TargetWrite) -> bool:
        if self._was_published(target):
            return False
        title = f"{target.load.mode} {target.load.connection}: {target.load.entity}"
        target.listener(Started(target.path, "target", title, (target.operator,)))
        return True

    def _was_published(self, target: TargetWrite) -> bool:
        state = self._receipts.states.get(target.operator if not target.load.is_ledger else "")
        if state == COMMITTING and target.load.mode == "append":
            message = f"the last attempt stopped while it committed '{target.load.entity}', so the rows may be there"
            raise RunError(message, "Look at the target, and start a new run if they are not.", target.operator)
        if state == COMMITTED:
            self._note(target, f"'{target.load.entity}' was written by an earlier attempt, and is skipped")
        return state == COMMITTED

    def _commit(self, transaction: Transaction, is_one_of_several: bool) -> None:
        """The ledger knows what a transaction with entries has done; for the others a receipt is kept."""
        loads = [target.load for target in transaction.targets]
        would_repeat = self.options.receipt is not None and any(load.mode == "append" for load in loads)
        needs_receipt = (is_one_of_several or would_repeat) and not any(load.entries for load in loads)
        operators = [target.operator for target in transaction.targets]
        if needs_receipt:
            self._receipts.note(operators, COMMITTING)
        try:
            transaction.commit()
        except WorkbenchError as error:
            if needs_receipt and not isinstance(error, InDoubt):
                self._receipts.note(operators, None)
            raise
        if needs_receipt:
            self._receipts.note(operators, COMMITTED)

    def _finish(self, transaction: Transaction) -> dict[str, Counts]:
        targets = [target for target in transaction.targets if not target.load.is_ledger]
        for target in targets:
            for note in (*target.load.notes, *target.changes):
                self._note(target, note)
            self.listener(Finished(target.path, "SUCCESS", target.counts.rows))
        return {target.operator: target.counts for target in targets}

    def _publish_rejects(self, transaction: Transaction) -> None:
        """They say why the run failed. Trouble with them must not hide that failure."""
        try:
            self._take_turns([transaction])
            transaction.lock(())
            transaction.check()
            transaction.apply(())
            transaction.commit()
            self._finish(transaction)
        except (WorkbenchError, OSError) as error:
            self.listener(Message(self.path, f"the rejected rows could not be kept: {error}", "warning"))
            transaction.abandon()

    def _note(self, target: TargetWrite, text: str) -> None:
        self.notes.append(f"{target.operator}: {text}")
        self.listener(Message(target.path, text, "drift"))
