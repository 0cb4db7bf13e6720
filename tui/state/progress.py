"""This module tracks a run's progress. Events arrive on any thread, and wait here until the screen next draws."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from workbench.base.cancellation import Cancellation
from workbench.base.events import Event, Finished, Message, Path, Progress, Started

if TYPE_CHECKING:
    from workbench.runtime.history import RunRecord, StepRecord

_KEPT_MESSAGES = 500
_NEARLY = 0.95  # An estimate can be low, so a part that is still running counts for no more than this.
_RESUMABLE = ("ERROR", "TIMEOUT", "INVALID", "CANCELED", "INTERRUPTED")


@dataclass
class RunPart:
    """A stage, a target or a step."""

    began: Started
    status: str = "RUNNING"
    rows: int | None = None
    error: str | None = None
    start: float = field(default_factory=time.monotonic)
    end: float | None = None

    @property
    def seconds(self) -> float:
        return (self.end or time.monotonic()) - self.start


@dataclass
class RunProgress:
    logic: str  # This is the document's `logic` when the run began.
    cancellation: Cancellation = field(default_factory=Cancellation)
    status: str = "RUNNING"
    summary: str = ""
    result: Any = None
    parts: dict[Path, RunPart] = field(default_factory=dict)
    messages: deque[Message] = field(default_factory=lambda: deque(maxlen=_KEPT_MESSAGES))
    ended: threading.Event = field(default_factory=threading.Event)
    stages: Mapping[str, float] = field(default_factory=dict)  # The plan expects these rows of each stage.
    steps: Mapping[str, float | None] = field(default_factory=dict)  # Each step took this long in the last success.
    usual_seconds: float | None = None  # The last success took this long.
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    known_at: datetime | None = None  # This is when its outcome was learned.
    is_recalled: bool = False  # It was read from the history, since this screen did not run it as this file.
    _waiting: deque[tuple[float, Event]] = field(default_factory=deque)

    @classmethod
    def recalled(cls, logic: str, run: RunRecord, steps: Iterable[StepRecord]) -> RunProgress:
        progress = cls(logic, started=run.started or datetime.now(UTC), is_recalled=True)
        for step in steps:
            path = (run.name, *step.name.split("/"))
            began = Started(path, "step", step.type, path[-1:])
            rows = step.counts.get("rows")
            progress.parts[path] = RunPart(began, step.status, rows, step.error, 1, 1 + (step.seconds or 0))
        progress.finish(run.status, run.error or f"run {run.id}", run)
        progress.ended.set()
        return progress

    @property
    def running(self) -> bool:
        return self.status == "RUNNING" and not self.is_recalled

    @property
    def is_resumable(self) -> bool:
        return self.status in _RESUMABLE and self.result is not None

    @property
    def seconds(self) -> float:
        return (datetime.now(UTC) - self.started).total_seconds()

    def is_behind(self, run: RunRecord) -> bool:
        """Returns whether the history knows of something later than this."""
        return bool(self.known_at and (moment := run.finished or run.started) and moment > self.known_at)

    def share(self) -> float | None:
        """Returns how much is done, by steps, by rows or by the last run's time. It is None if nothing tells."""
        parts = {path[1]: part for path, part in self.parts.items() if len(path) == 2}
        if self.steps:
            known = [seconds for seconds in self.steps.values() if seconds is not None]
            average = max(sum(known) / len(known), 0.01) if known else 1
            sizes = {name: average if usual is None else max(usual, 0.01) for name, usual in self.steps.items()}
            done = {name: part.seconds if self.steps.get(name) else 0 for name, part in parts.items()}
        elif any(part.rows and not part.end for name, part in parts.items() if name in self.stages):
            ended = {name: part.rows or 0 for name, part in parts.items() if part.end}
            sizes = {name: max(ended.get(name, rows), 1) for name, rows in self.stages.items()}
            done = {name: part.rows or 0 for name, part in parts.items()}
        elif self.usual_seconds and self.seconds < self.usual_seconds:
            return _NEARLY * self.seconds / self.usual_seconds
        else:
            return None
        finished = sum(
            size if parts[name].end else min(done[name], _NEARLY * size)
            for name, size in sizes.items()
            if name in parts
        )
        return min(finished / sum(sizes.values()), 0.99)

    def seconds_left(self) -> float | None:
        """Returns the time left at the pace so far, once there is a pace."""
        share = self.share()
        return self.seconds * (1 - share) / share if share and share >= 0.02 and self.seconds >= 1 else None

    def listen(self, event: Event) -> None:
        self._waiting.append((time.monotonic(), event))

    def listed(self) -> list[tuple[Path, RunPart]]:
        """Returns the parts in the order of their tree, without the runs themselves."""
        order = {path: index for index, path in enumerate(self.parts)}
        below = (
            item for item in self.parts.items() if len(item[0]) > 1 and item[1].began.kind not in ("flow", "pipeline")
        )
        return sorted(below, key=lambda item: [order.get(item[0][:n], -1) for n in range(2, len(item[0]) + 1)])

    def catch_up(self) -> None:
        while self._waiting:
            moment, event = self._waiting.popleft()
            part = self.parts.get(event.path)
            match event:
                case Started():
                    self.parts[event.path] = RunPart(event, start=moment)
                case Progress() if part:
                    part.rows = event.rows
                case Finished():
                    part = part or self.parts.setdefault(event.path, RunPart(Started(event.path, "step"), start=moment))
                    part.status, part.error, part.end = event.status, event.error, moment
                    part.rows = part.rows if event.rows is None else event.rows
                case Message() if event.kind != "sql":
                    self.messages.append(event)

    def finish(self, status: str, summary: str, result: Any) -> None:
        self.catch_up()
        self.status, self.summary, self.result, self.known_at = status, summary, result, datetime.now(UTC)
        for part in self.parts.values():
            if part.end is None:
                part.status, part.end = status, time.monotonic()
