"""What is running, as a live tree of progress bars. What has ended is printed above it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Column, Table

from workbench.cli.output import console, counted, styled
from workbench.cli.progress import Lines, Work
from workbench.secrets import redact

_MARKS = {
    "SUCCESS": ("✓", "green"),
    "SKIPPED": ("-", "dim"),
    **dict.fromkeys(("HELD", "PAUSED", "WAITING", "CANCELED"), ("■", "yellow")),
    **dict.fromkeys(("warning", "drift", "note"), ("!", "yellow")),
    **dict.fromkeys(("output", "sql"), (" ", "")),
}


class Bars(Lines):
    def __init__(self, verbose: bool) -> None:
        super().__init__(verbose)
        self._console = console(stderr=True)
        self._spinner = Spinner("dots", style="cyan")

    @contextmanager
    def shown(self) -> Iterator[Self]:
        with Live(console=self._console, get_renderable=self._tree, transient=True, refresh_per_second=10):
            yield self

    def write(self, text: str, status: str) -> None:
        if status not in ("started", "progress"):
            mark = styled(*_MARKS.get(status, ("✗", "red")))
            for line in redact(text).splitlines():
                self._console.print(mark, styled(line))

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


def _bar(work: Work) -> ProgressBar | str:
    if work.event.kind not in ("stage", "target"):
        return ""
    if not (work.rows and work.event.estimated_rows):
        return ProgressBar(total=None)
    return ProgressBar(max(work.event.estimated_rows, work.rows * 1.05), work.rows)  # an estimate can be low
