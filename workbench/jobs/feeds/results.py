"""This module defines the result of a feed's run, and a feed's status."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from workbench.jobs.feeds.receipts import FileReceipt
    from workbench.runtime.results import Counts

_COUNTS = ("rows", "inserts", "updates", "deletes")


@dataclass(frozen=True, slots=True)
class FileStatus:
    name: str
    status: Literal["loaded", "failed", "changed", "waiting", "new", "exported"]
    reason: str | None = None
    rows: int | None = None  # It is None where the rows were not counted.
    size: int | None = None
    at: str | None = None  # The file was loaded, failed or was exported at this time.

    @classmethod
    def loaded(cls, name: str, receipt: FileReceipt) -> FileStatus:
        return cls(name, "loaded", rows=receipt.rows, size=receipt.size, at=receipt.at)


@dataclass(frozen=True, slots=True)
class TableStatus:
    name: str
    target: str
    capture: str
    reason: str | None = None  # This says why the table is compared, although the others are not.


@dataclass
class FeedResult:
    id: str
    feed: str
    status: str = "SUCCESS"
    rows_written: int = 0
    files: list[FileStatus] = field(default_factory=list)  # Files loaded earlier and unchanged since are left out.
    capture: str | None = None  # A replica's changes were found in this way.
    tables: dict[str, dict[str, int]] = field(default_factory=dict)  # These are the counts of a replica's targets.

    @property
    def totals(self) -> dict[str, int]:
        if self.capture is None:
            return dict.fromkeys(("rows", "inserts"), self.rows_written)
        return {name: sum(counts[name] for counts in self.tables.values()) for name in _COUNTS}

    def count(self, table: str, counts: Counts) -> None:
        before = self.tables.get(table, {})
        self.tables[table] = {name: before.get(name, 0) + getattr(counts, name) for name in _COUNTS}
        self.rows_written += counts.rows

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"counts": counted(self.files)}


@dataclass
class FeedStatus:
    name: str
    type: str
    state: Literal["started", "stopped"]
    running: bool
    context: str | None
    next_run: datetime | None
    last_run: dict[str, Any] | None
    files: list[FileStatus] = field(default_factory=list)
    # The rest is a replica's.
    lag_seconds: float | None = None  # The target has every change that is older than this.
    capture: str | None = None
    capture_reason: str | None = None  # This says why `auto` did not choose a better way.
    log_bytes: int | None = None  # The source must keep this much of its log for the feed.
    tables: list[TableStatus] = field(default_factory=list)

    def level_at(self, moment: datetime | None) -> None:
        self.lag_seconds = round(max((datetime.now(UTC) - moment).total_seconds(), 0), 3) if moment else None

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"counts": counted(self.files)}


def counted(files: list[FileStatus]) -> dict[str, int]:
    return dict(Counter(file.status for file in files))
