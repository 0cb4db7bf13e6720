"""This module has one target's progress through a run, and the protocol of the targets that commit together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

from sqlglot import exp

from planner.diagnostics import Problem
from planner.sql.dialect import Refusal
from planner.targets.lock_requests import LockRequest
from planner.writes.load import LedgerEntry, Load, ValueCheck
from workbench.base.errors import Canceled, RunError
from workbench.base.events import Listener, Message, Path, Progress
from workbench.plugin.connector import PendingQuery, Reader
from workbench.runtime.results import Counts
from workbench.runtime.writing.review import HeldReview, StoredRows
from workbench.runtime.writing.value_checks import Rows

if TYPE_CHECKING:
    import pyarrow as pa

_SMALL_ROWS, _SMALL_BYTES, _MOST_GATHERED = 500, 64 << 10, 200

Requirement = Callable[[Reader], object]  # A requirement raises if the database's rows do not meet it.


@dataclass(eq=False)
class TargetWrite:
    operator: str
    load: Load
    listener: Listener
    path: Path
    reviewed: HeldReview | None = None  # A held run was shown to do this.
    verify: Requirement | None = None  # This checks that the query's sources hold values of their types.
    row_counts: Counter[str] = field(default_factory=Counter)
    to_widen: list[ValueCheck] = field(default_factory=list)  # The columns of these checks must be widened.

    def __post_init__(self) -> None:
        self._planned = self.load

    @property
    def lock_request(self) -> LockRequest:
        return LockRequest(self.load.connection, self.load.entity)

    @property
    def counts(self) -> Counts:
        return Counts(**self.row_counts, errors=self.row_counts["rows"] if self.load.holds_rejects else 0)

    @property
    def schema_changes(self) -> list[str]:
        """Returns a note for each change of the table's definition."""
        load = self.load
        added = [f"'{load.entity}' gains the column '{column.name}'" for column in load.schema.added if not load.is_new]
        added += (f"'{load.entity}' has the column '{old}' renamed to '{new}'" for old, new in load.schema.renamed)
        added += (f"'{load.entity}' loses the column '{name}'" for name in load.schema.dropped)
        added += [f"'{load.entity}' is made anew"] if load.schema.replaces and load.mode != "view" else []
        return [*added, *(f"'{load.entity}' has the column '{each.subject}' widened" for each in self.to_widen)]

    def start_over(self) -> None:
        self.load, self.row_counts = self._planned, Counter(rows=self.row_counts["rows"])

    def reporting(self, rows: Rows) -> Rows:
        total = 0

        def report(count: int) -> None:
            nonlocal total
            if isinstance(rows, PendingQuery):
                rows.on_rows(count)
            self.listener(Progress(self.path, total := total + count))

        if isinstance(rows, PendingQuery):
            return replace(rows, on_rows=report)
        import pyarrow as pa

        def counted() -> Iterator[pa.RecordBatch]:
            for batch in _gathered(rows):
                yield batch
                report(len(batch))

        return pa.RecordBatchReader.from_batches(rows.schema, counted())

    def log(self, sql: str) -> None:
        self.listener(Message(self.path, sql, "sql"))

    @contextmanager
    def error_context(self) -> Iterator[None]:
        """Names this operator in an error that names none."""
        try:
            yield
        except Problem as problem:
            raise RunError(problem.diagnostic.message, problem.diagnostic.fix, self.operator) from None
        except Refusal as refusal:
            raise RunError(f"the load cannot be written there: {refusal.reason}", None, self.operator) from None
        except RunError as error:
            if not isinstance(error, Canceled):
                error.diagnostics = tuple(replace(d, operator=d.operator or self.operator) for d in error.diagnostics)
            raise


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Each of many small files gives a batch of its own, and a batch costs a loader as much as thousands of rows."""
    import pyarrow as pa

    small: list[pa.RecordBatch] = []
    for batch in batches:
        is_small = len(batch) < _SMALL_ROWS and batch.get_total_buffer_size() < _SMALL_BYTES
        if small and (not is_small or len(small) == _MOST_GATHERED):
            yield pa.concat_batches(small)
            small = []
        if is_small:
            small.append(batch)
        else:
            yield batch
    if small:
        yield pa.concat_batches(small)


class Transaction(Protocol):
    """The targets on one connection, which commit together."""

    @property
    def targets(self) -> Sequence[TargetWrite]: ...

    def stage(self, target: TargetWrite, rows: exp.Query | Rows, sole: bool) -> None: ...

    def lock(self, entries: Sequence[LedgerEntry]) -> None:
        """Keeps out the other runs that write the same ledger streams, folder or database file."""

    def check(self, requirements: Sequence[Requirement] = ()) -> None:
        """Finishes staging, and checks the rows. The requirements see what the staged queries see."""

    def touched(self, target: TargetWrite) -> StoredRows | None:
        """Returns the stored rows that decide what the target's load does."""

    def apply(self, entries: Sequence[LedgerEntry]) -> None:
        """Does all that can fail, and shows none of it to others."""

    def commit(self) -> None: ...

    def abandon(self, keep: Sequence[TargetWrite] = ()) -> None:
        """Undoes all since the last commit. The targets in `keep` can still be published."""
