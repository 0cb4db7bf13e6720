"""This module tracks a run's progress. Events arrive on any thread, and wait here until the screen next draws."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from workbench.base.cancellation import Cancellation
from workbench.base.events import Event, Finished, Message, Path, Progress, Started

_KEPT_MESSAGES = 500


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
    _waiting: deque[tuple[float, Event]] = field(default_factory=deque)

    @property
    def running(self) -> bool:
        return self.status == "RUNNING"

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
        self.status, self.summary, self.result = status, summary, result
        for part in self.parts.values():
            if part.end is None:
                part.status, part.end = status, time.monotonic()
