"""This module shows a run's events on standard error: as progress bars in a terminal, and as lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from workbench.base.events import Event, Finished, Listener, Message, Path, Progress, Started, ignore
from workbench.cli.log import showing_runs, write_line
from workbench.cli.output import counted

_SECONDS_BETWEEN_LINES = 30  # A log gets a line of one stage's progress this often.
_LEVELS = {"warning": "warning", "drift": "warning", **dict.fromkeys(("ERROR", "TIMEOUT", "INVALID"), "error")}


@contextmanager
def showing_progress(quiet: bool = False, verbose: bool = False) -> Iterator[Listener]:
    if quiet:
        yield ignore
    elif sys.stderr.isatty():
        from workbench.cli.bars import ProgressBars

        with ProgressBars(verbose).shown() as bars:
            yield bars
    else:
        with showing_runs(is_brief=True):
            yield ProgressLines(verbose)


@dataclass
class RunningItem:
    event: Started
    rows: int | None = None
    since: float = field(default_factory=time.monotonic)
    last_told: float = field(default_factory=time.monotonic)

    @property
    def title(self) -> str:
        """Returns what a stage or a target works on, which its name does not tell."""
        return f" · {self.event.title}" if self.event.kind in ("stage", "target") and self.event.title else ""


class ProgressLines:
    """A listener that writes a line for each stage or step, and for whatever is still running after a while."""

    def __init__(self, verbose: bool) -> None:
        self.verbose = verbose
        self.lock = threading.RLock()
        self.running: dict[Path, RunningItem] = {}

    def __call__(self, event: Event) -> None:
        with self.lock:
            line = self._line(event)
        if line:
            self.write(*line, event)

    def write(self, text: str, status: str, event: Event) -> None:
        facts = (
            {"status": event.status, "rows": event.rows, "error": event.error} if isinstance(event, Finished) else {}
        )
        write_line(text, _LEVELS.get(status, "info"), step="/".join(event.path[1:]) or None, **facts)

    def _line(self, event: Event) -> tuple[str, str] | None:
        name = "/".join(event.path[1:] or event.path)
        match event:
            case Started():
                self.running[event.path] = RunningItem(event)
                if self.verbose and event.sql:
                    return f"{name}: {event.sql}", "sql"
                return (f"{name}: started", "started") if event.kind == "step" else None
            case Progress() if work := self.running.get(event.path):
                work.rows = event.rows
                if time.monotonic() - work.last_told > _SECONDS_BETWEEN_LINES:
                    work.last_told = time.monotonic()
                    return f"{name}{work.title}: {counted(event.rows, 'row')} so far", "progress"
            case Message() if event.kind != "sql" or self.verbose:
                label = f"{event.kind}: " if event.kind in ("warning", "drift") else ""
                return f"{label}{name}: {event.text}", event.kind
            case Finished():
                work = self.running.pop(event.path, None)
                if len(event.path) > 1 and (self.verbose or not work or self._stands_alone(work)):
                    return f"{name}{work.title if work else ''}: {_outcome(event, work)}", event.status
        return None

    def _stands_alone(self, work: RunningItem) -> bool:
        """Returns whether the item gets its own line. The line of a step stands for the flow and stages inside it."""
        path = work.event.path
        outer = (self.running.get(path[:length]) for length in range(1, len(path)))
        return work.event.kind == "step" or not any(each and each.event.kind == "step" for each in outer)


def _outcome(event: Finished, work: RunningItem | None) -> str:
    facts = [event.status] if event.status != "SUCCESS" or event.rows is None else []
    facts += [] if event.rows is None else [counted(event.rows, "row")]
    facts += [f"{time.monotonic() - work.since:.1f} s"] if work else []
    return ", ".join(facts)
