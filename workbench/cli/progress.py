"""A run's events as progress bars in a terminal, and as plain lines in a log. Both go to standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from workbench.cli.output import console, counted, printable, styled, tell
from workbench.events import Event, Finished, Listener, Message, Path, Progress, Started, ignore
from workbench.secrets import redact

_MARKS = {"SUCCESS": ("✓", "green"), "SKIPPED": ("-", "dim"), "HELD": ("‖", "yellow"), "CANCELED": ("■", "yellow")}
_SECONDS_BETWEEN_LINES = 30  # of one stage's progress, in a log


@contextmanager
def showing_progress(quiet: bool = False) -> Iterator[Listener]:
    if quiet:
        yield ignore
    elif sys.stderr.isatty():
        bars = _Bars()
        with bars.display:
            yield bars
    else:
        yield _Lines()


class _Lines:
    """A line for each thing that ends, and for what is still going on after a while."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: dict[Path, tuple[Started, float]] = {}
        self._last_told: dict[Path, float] = {}

    def __call__(self, event: Event) -> None:
        with self._lock:
            match event:
                case Started():
                    self._running[event.path] = event, time.monotonic()
                    self.started(event)
                case Progress() if event.path in self._running:
                    self.progressed(event)
                case Message() if event.kind != "sql":
                    text = f"{'/'.join(event.path)}: {event.text}"
                    self.write(text if event.kind in ("note", "output") else f"{event.kind}: {text}", "!", "yellow")
                case Finished():
                    self.finished(event)

    def started(self, event: Started) -> None:
        self._last_told[event.path] = time.monotonic()
        if event.kind == "step":
            self.write(f"{_label(event)}: started")

    def progressed(self, event: Progress) -> None:
        if time.monotonic() - self._last_told[event.path] > _SECONDS_BETWEEN_LINES:
            self._last_told[event.path] = time.monotonic()
            self.write(f"{_label(self._running[event.path][0])}: {counted(event.rows, 'row')} so far")

    def finished(self, event: Finished) -> None:
        started, since = self._running.pop(event.path, (None, None))
        if len(event.path) < 2:
            return  # the command gives the outcome of the whole
        facts = [] if event.status == "SUCCESS" else [event.status]
        facts += [] if event.rows is None else [counted(event.rows, "row")]
        facts += [] if since is None else [f"{time.monotonic() - since:.1f} s"]
        label = _label(started) if started else "/".join(event.path)
        self.write(f"{label}: {', '.join(facts)}", *_MARKS.get(event.status, ("✗", "red")))

    def write(self, text: str, mark: str = "", style: str = "") -> None:
        tell(text)


class _Bars(_Lines):
    def __init__(self) -> None:
        from rich import progress
        from rich.table import Column

        super().__init__()
        self._tasks: dict[Path, Any] = {}
        self.display = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=3)),
            progress.BarColumn(bar_width=None, table_column=Column(ratio=1)),
            progress.TextColumn("{task.fields[rows]}", markup=False),
            progress.TimeElapsedColumn(),
            console=console(stderr=True),
            transient=True,
            expand=True,
            redirect_stdout=False,
        )

    def started(self, event: Started) -> None:
        label = printable(_label(event))
        self._tasks[event.path] = self.display.add_task(label, total=event.estimated_rows or None, rows="")

    def progressed(self, event: Progress) -> None:
        # An estimate can be low, and a full bar would stop its clock.
        estimate = self._running[event.path][0].estimated_rows
        total = max(estimate, event.rows * 1.05) if estimate else None
        self.display.update(self._tasks[event.path], completed=event.rows, total=total, rows=counted(event.rows, "row"))

    def finished(self, event: Finished) -> None:
        if event.path in self._tasks:
            self.display.remove_task(self._tasks.pop(event.path))
        super().finished(event)

    def write(self, text: str, mark: str = "", style: str = "") -> None:
        for line in redact(text).splitlines():
            self.display.console.print(styled(mark, style), styled(line))


def _label(event: Started) -> str:
    return "/".join(event.path) + (f" · {event.title}" if event.title and event.title != event.path[-1] else "")
