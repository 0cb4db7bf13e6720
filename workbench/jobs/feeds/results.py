"""This module defines the result of a feed's run, and a feed's status."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from workbench.jobs.feeds.receipts import FileReceipt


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


@dataclass
class FeedResult:
    id: str
    feed: str
    status: str = "SUCCESS"
    rows_written: int = 0
    files: list[FileStatus] = field(default_factory=list)  # Files loaded earlier and unchanged since are left out.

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
    files: list[FileStatus]

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"counts": counted(self.files)}


def counted(files: list[FileStatus]) -> dict[str, int]:
    return dict(Counter(file.status for file in files))
