"""This screen compares tables between two connections, and shows examples of the rows that differ."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from textual.widget import Widget

from tui.screens.full_screen import FullScreen
from tui.widgets.grid import Cell, Grid, Heading
from tui.widgets.lines import Line, TextLines
from workbench.base.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.jobs.compare.results import Difference, TableComparison

_COUNTS = ("Source rows", "Target rows", "Only in source", "Only in target", "Changed")
_MARKS = {"EQUAL": ("✓ equal", "success"), "DIFFERENT": ("≠ different", "warning"), "MISSING": ("∅ missing", "warning")}


class ComparisonScreen(FullScreen):
    scope = "screen"

    def __init__(self, source: str, target: str) -> None:
        super().__init__(f"{source} compared with {target}")
        self._source, self._target = source, target
        self.grid, self.lines = Grid(), TextLines()
        self._tables: list[TableComparison] = []

    def body(self) -> Iterable[Widget]:
        return (self.grid, self.lines)

    def on_mount(self) -> None:
        self.do_refresh()

    def on_unmount(self) -> None:
        self.app.workers.cancel_group(self.app, "comparison")

    def on_grid_moved(self) -> None:
        self.lines.show(list(_details(self._tables[self.grid.row])) if self._tables else [])

    def do_refresh(self) -> None:
        self._show([], "Comparing. Ctrl+C cancels.")
        self.app.start(self._compare(), replacing="comparison")

    def do_cancel(self) -> None:
        self.app.workers.cancel_group(self.app, "comparison")
        self._show(self._tables, "The comparison was canceled. F5 starts it again.")

    async def _compare(self) -> None:
        compare, ends = self.app.state.workspace.compare, (self._source, self._target)
        try:
            result = await self.app.in_thread(lambda cancellation: compare(*ends, cancellation=cancellation))
        except WorkbenchError as error:
            self._show([], f"✗ {error}")
        else:
            self._show(sorted(result.tables.values(), key=lambda table: (table.is_equal, table.source)), "No tables.")

    def _show(self, tables: list[TableComparison], if_empty: str) -> None:
        self._tables = tables
        headings = [Heading("Table"), Heading("Result"), *(Heading(each, right=True) for each in _COUNTS)]
        self.grid.fill(headings if tables else (), list(map(_cells, tables)), if_empty)
        self.on_grid_moved()


def _cells(table: TableComparison) -> list[Cell]:
    differing = (table.only_in_source, table.only_in_target, table.changed)
    return [
        (table.source, "name"),
        _MARKS.get(table.status, ("✗ error", "error")),
        *(f"{count:,}" for count in (table.source_rows, table.target_rows)),
        *((f"{count:,}", "warning") if count else ("·", "muted") for count in differing),
    ]


def _details(table: TableComparison) -> Iterator[Line]:
    yield [(f"{table.source}  ", "name"), ("Every row is the same." if table.is_equal else table.summary, "")]
    yield from map(_example, table.examples)


def _example(row: Difference) -> Line:
    source, target = row.source or {}, row.target or {}
    named = ", ".join(f"{name} = {_shown(value)}" for name, value in (row.key or source or target).items())
    line: Line = [(f"  {row.kind.replace('_', ' '):15}", "warning"), (f"{named}  ", "name")]
    for column in row.columns:
        line = [*line, (f"{column}: ", "muted"), (f"{_shown(source[column])} → {_shown(target[column])}  ", "")]
    return line


def _shown(value: Any) -> str:
    return "∅ NULL" if value is None else repr(value) if isinstance(value, str) else str(value)
