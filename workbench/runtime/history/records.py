"""What the history holds of a run, of its steps and of their logs."""

from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any


class Status(StrEnum):
    SUCCESS = "SUCCESS"
    SKIPPED = "SKIPPED"
    CANCELED = "CANCELED"
    ERROR = "ERROR"
    TIMEOUT = "TIMEOUT"
    INVALID = "INVALID"  # a wrong definition, or rows that break a check
    REJECTED = "REJECTED"  # held, and then discarded
    RUNNING = "RUNNING"
    HELD = "HELD"  # staged, and waiting for a commit
    PAUSED = "PAUSED"  # at a breakpoint
    WAITING = "WAITING"  # behind a held or paused step
    INTERRUPTED = "INTERRUPTED"  # its process died

    @property
    def failed(self) -> bool:
        return self in (Status.ERROR, Status.TIMEOUT, Status.INVALID, Status.REJECTED)

    @property
    def suspended(self) -> bool:
        return self in (Status.HELD, Status.PAUSED, Status.WAITING)


COUNTS = ("rows", "inserts", "updates", "deletes", "errors")


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(kw_only=True)
class Record:
    status: Status = Status.RUNNING
    started: datetime | None = None
    finished: datetime | None = None
    counts: dict[str, int] = field(default_factory=dict)  # by the names in COUNTS
    error: str | None = None

    @property
    def seconds(self) -> float | None:
        return (self.finished - self.started).total_seconds() if self.started and self.finished else None

    def as_json(self) -> dict[str, Any]:
        plain = {
            key: value.isoformat() if isinstance(value, datetime) else value for key, value in asdict(self).items()
        }
        del plain["counts"]
        return plain | {"seconds": self.seconds} | {name: self.counts.get(name, 0) for name in COUNTS}


@dataclass(kw_only=True)
class RunRecord(Record):
    id: str
    kind: str  # flow, pipeline or feed
    name: str  # NAME@3 for a published version
    parent: str | None = None
    context: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)  # as text; never a secret one
    options: dict[str, Any] = field(default_factory=dict)  # what a resume needs besides: engine, pushdown, origin
    comment: str | None = None
    scheduled: datetime | None = None


@dataclass(kw_only=True)
class StepRecord(Record):
    name: str  # below a group or a loop, its whole path: "regions/2/load"
    type: str
    attempts: int = 0
    child: str | None = None  # the run that it started
    changed: bool = False
    port: str | None = None  # the way that a decision took
    outputs: dict[str, Any] = field(default_factory=dict)  # name -> [type, text]
    memo: dict[str, Any] = field(default_factory=dict)  # what the step needs in order to go on after a failure
    hidden: bool = False  # by the step's `log`; kept only so that a resume does not repeat it

    def as_json(self) -> dict[str, Any]:
        plain = {key: value for key, value in super().as_json().items() if key not in ("memo", "hidden")}
        return plain | {"outputs": {name: text for name, (_, text) in self.outputs.items()}}


@dataclass(frozen=True)
class LogLine:
    time: datetime
    step: str  # or stage; empty for the run itself
    kind: str  # note, warning, drift, sql or output
    text: str
