"""This module draws what is running as a live tree of progress bars, and prints what has ended above it."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Column, Table
from rich.text import Text

from workbench.base.events import Event
from workbench.base.secrets import redact
from workbench.cli.output import console, counted, styled
from workbench.cli.progress import ProgressLines, RunningItem

_MARKS = {
    "SUCCESS": ("✓", "green"),
    "SKIPPED": ("-", "dim"),
    **dict.fromkeys(("HELD", "PAUSED", "WAITING", "CANCELED"), ("■", "yellow")),
    **dict.fromkeys(("warning", "drift", "note"), ("!", "yellow")),
    **dict.fromkeys(("output", "sql"), (" ", "")),
}


class ProgressBars(ProgressLines):
    def __init__(self, verbose: bool) -> None:
        super().__init__(verbose)
        self._console = console(stderr=True)
        self._spinner = Spinner("dots", style="cyan")
        self._unprinted: deque[Text] = deque()

    @contextmanager
    def shown(self) -> Iterator[Self]:
        done = threading.Event()
        painter = threading.Thread(target=self._paint, args=(done,), name="progress", daemon=True)
        painter.start()
        try:
            yield self
        finally:
            done.set()
            painter.join()

    def write(self, text: str, status: str, event: Event) -> None:
        if status not in ("started", "progress"):
            mark = styled(*_MARKS.get(status, ("✗", "red")))
            self._unprinted.extend(mark + styled(f" {line}") for line in redact(text).splitlines())

    def _paint(self, done: threading.Event) -> None:
        """Does all the drawing, since a line printed by another thread could land between erasing and redrawing."""
        with Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
            is_last = False
            while not is_last:
                is_last = done.wait(0.1)
                if lines := [self._unprinted.popleft() for _ in range(len(self._unprinted))]:
                    self._console.print(Group(*lines))
                live.update(self._tree(), refresh=True)

    def _tree(self) -> Table:
        with self.lock:
            running = dict(sorted(self.running.items()))
        columns = (Column(width=1), Column(no_wrap=True), Column(width=20), Column(justify="right"), Column())
        table = Table.grid(*columns, padding=(0, 1))
        for path, work in running.items():
            depth = sum(path[:length] in running for length in range(1, len(path)))
            label = styled("  " * depth + path[-1]) + styled(work.title, "dim")
            label.truncate(max(self._console.width - 48, 20), overflow="ellipsis")
            rows = "" if work.rows is None else counted(work.rows, "row")
            table.add_row(
                self._spinner, label, _bar(work), rows, styled(f"{time.monotonic() - work.since:.0f} s", "dim")
            )
        return table


def _bar(work: RunningItem) -> ProgressBar | str:
    if work.event.kind not in ("stage", "target"):
        return ""
    if not (work.rows and work.event.estimated_rows):
        return ProgressBar(total=None)
    return ProgressBar(max(work.event.estimated_rows, work.rows * 1.05), work.rows)  # An estimate can be low.
