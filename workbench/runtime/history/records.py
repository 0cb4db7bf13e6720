"""This module declares what the history holds of a run, of its steps and of their logs."""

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
    INVALID = "INVALID"  # The definition is wrong, or rows break a check.
    REJECTED = "REJECTED"  # It was held, and then discarded.
    RUNNING = "RUNNING"
    HELD = "HELD"  # It is staged, and waits for a commit.
    PAUSED = "PAUSED"  # It has stopped at a breakpoint.
    WAITING = "WAITING"  # It comes after a held or paused step.
    INTERRUPTED = "INTERRUPTED"  # Its process died.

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
    counts: dict[str, int] = field(default_factory=dict)  # The keys are those of COUNTS.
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
    kind: str  # It is flow, pipeline, feed, copy or migrate.
    name: str  # A published version is named as NAME@3.
    parent: str | None = None
    context: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)  # The values are text, and none is secret.
    options: dict[str, Any] = field(default_factory=dict)  # A resume needs these, such as the engine.
    comment: str | None = None
    scheduled: datetime | None = None


@dataclass(kw_only=True)
class StepRecord(Record):
    name: str  # Inside a group or a loop, this is the whole path, as in "regions/2/load".
    type: str
    attempts: int = 0
    child: str | None = None  # This is the id of the run that the step started.
    changed: bool = False
    port: str | None = None  # A decision took this branch.
    outputs: dict[str, Any] = field(default_factory=dict)  # Each name maps to a type and a text.
    memo: dict[str, Any] = field(default_factory=dict)  # The step needs this to go on after a failure.
    hidden: bool = False  # The step's `log` hides it. It is kept only so that a resume does not repeat the step.

    def as_json(self) -> dict[str, Any]:
        plain = {key: value for key, value in super().as_json().items() if key not in ("memo", "hidden")}
        return plain | {"outputs": {name: text for name, (_, text) in self.outputs.items()}}


@dataclass(frozen=True)
class LogLine:
    time: datetime
    step: str  # This names a step or a stage, and is empty for the run itself.
    kind: str  # It is note, warning, drift, sql or output.
    text: str
