"""This widget shows the rows of an origin under a view, and reads pages as they scroll into sight."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.widget import Widget

from planner.columns.column import Column
from planner.diagnostics import Problem
from tui.host import Host
from tui.state.formatting import Piece, pluralize
from tui.widgets.grid import Cell, Grid, Heading
from tui.widgets.lines import Note
from tui.widgets.values import value_cell
from workbench.base.cancellation import Cancellation
from workbench.base.errors import WorkbenchError
from workbench.jobs.browsing.paging import Pager
from workbench.jobs.browsing.rows import Origin, Rows
from workbench.jobs.browsing.values import value_text
from workbench.jobs.browsing.view import View

_AHEAD = 50  # A page is read once it is this many rows from the visible ones.
_PATIENCE = 0.3  # After this many seconds, the old rows give way to a word about the new ones.


class Remedy(NamedTuple):
    """What Enter does in a grid that cannot show its rows."""

    hint: str
    apply: Callable[[], Awaitable[None]]


class PagedRows(Widget):
    app: Host

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.grid, self.note = Grid(by_cell=True), Note()
        self.subject = ""  # The note begins with this name.
        self.origin: Origin | None = None
        self.view = View()
        self.pager: Pager | None = None
        self.shown: list[int] = []  # These are the positions of the grid's columns among all columns.
        self.remedy: Remedy | None = None
        self._ready = asyncio.Event()  # This is set while no first page is awaited.
        self._ready.set()
        self._filled, self._moved = asyncio.Event(), asyncio.Event()  # These wait for further pages, and for a jump.
        self._filled.set()
        self._moved.set()
        self.grid.find_last = self.jump
        self._unreadable: tuple[int, str] | None = None  # This page failed, with this message.

    def compose(self) -> ComposeResult:
        yield self.grid
        yield self.note

    @property
    def rows(self) -> Rows:
        if not self.origin:
            raise Problem("there are no rows here yet")
        return Rows(self.app.state.workspace, self.origin, self.view)

    @property
    def is_reading(self) -> bool:
        return not (self._ready.is_set() and self._filled.is_set())

    def awaited_by(self, action: str) -> asyncio.Event | None:
        """Returns what must arrive before a key acts, since a key that was typed ahead is meant for the new rows."""
        if not action.startswith(("rows.", "grid.", "data.prepare")) or action == "rows.back":
            return None
        self.fill()
        needs_cell = action.startswith("rows.") and self.pager and not self.pager.has(self.grid.row)
        events = (self._ready, self._moved, *[self._filled] * bool(needs_cell))
        return next((event for event in events if not event.is_set()), None)

    async def loaded(self) -> Pager:
        await self._ready.wait()
        if not self.pager:
            raise Problem("there are no rows here yet")
        return self.pager

    async def column(self) -> Column:
        pager = await self.loaded()
        if not self.shown:
            raise Problem("no column shows")
        return pager.columns[self.shown[self.grid.column]]

    async def cell(self) -> tuple[Column, Any]:
        column, pager = await self.column(), await self.loaded()
        if not pager.has(self.grid.row):
            raise Problem("there is no row under the cursor")
        return column, pager.value(self.grid.row, self.shown[self.grid.column])

    def load(self, row: int | None = None, total: int | None = None, pause: float = 0) -> None:
        """Reads the first page anew, and then moves to `row`. `total` spares the count, where it is known."""
        self.stop()
        self._ready.clear()
        self.remedy = self._unreadable = None
        self.note.say(f"Reading {self.subject}…")
        self._start("page", self._load(row, total, pause))

    def stop(self) -> None:
        """Cancels every query of this grid."""
        for work in ("page", "count", "jump"):
            self.app.workers.cancel_group(self.app, f"{work} {id(self)}")
        for event in (self._ready, self._filled, self._moved):
            event.set()

    def cancel(self) -> None:
        """Cancels at the user's request. Rows that belong to the view stay."""
        is_first_page = not self._ready.is_set()
        self.stop()
        if is_first_page:
            self.clear("Canceled. Backspace takes the last step back, and F5 tries again.")
            self.note.say("")

    def clear(self, words: str) -> None:
        self.pager, self.shown = None, []
        self.grid.fill((), (), words)

    def first_page(self, rows: Rows, cancellation: Cancellation) -> Pager:
        """Reads the first page. It runs in a thread."""
        return Pager(rows.page(Pager.first_request(), cancellation))

    def failed(self, error: WorkbenchError) -> None:
        self.remedy = self.remedy_for(error)
        back = "Backspace takes the last step back." if self.view != View() else "No rows, until this is mended:"
        self.clear(self.remedy.hint if self.remedy else back)
        self.note.say(f"✗ {error.diagnostics[0]}", "error")

    def remedy_for(self, error: WorkbenchError) -> Remedy | None:
        return None

    def arrived(self, pager: Pager) -> None:
        """Follows the first page. It counts the rows, unless that would keep a database busy for long."""
        if pager.total is None and pager.is_cheap_to_count:
            self._start("count", self.count())

    async def count(self) -> None:
        pager, rows = await self.loaded(), self.rows
        if pager.total is None:
            pager.total = await self.app.in_thread(rows.count)
            self._lengthen()

    def jump(self, row: int | None = None) -> None:
        """Moves to a row, or to the last. The rows are counted first if the row may lie beyond them."""
        self._moved.clear()
        self._start("jump", self._jump(row))

    def present(self) -> None:
        if not (pager := self.pager):
            return
        shown = self.shown = self.view.shown(pager.columns)
        sought = self.view.search.sought if self.view.search else ""

        def cell(row: int, column: int) -> Cell:
            return value_cell(pager.value(row, shown[column]), sought) if pager.has(row) else ("…", "guide")

        self.grid.pinned = sum(pager.columns[at].name in self.view.pinned for at in shown)
        empty = "No row matches. Backspace takes the last step back." if self.view.conditions else "No rows."
        self.grid.show([self._heading(pager.columns[at]) for at in shown], pager.length, cell, empty)
        self.describe()

    def amount(self, pager: Pager) -> str:
        if pager.total is None:
            return f"over {pluralize(pager.reach - 1, 'row')}"
        return pluralize(pager.total, "row")

    def remarks(self) -> list[str]:
        return []

    def describe(self) -> None:
        if not (pager := self.pager) or not self._ready.is_set():
            return
        if self._unreadable:
            self.note.say(f"✗ {self._unreadable[1]}", "error")
            return
        all = len(pager.columns)
        parts = [
            f"row {self.grid.row + 1:,} of " * bool(self.grid.row) + self.amount(pager),
            f"{len(self.shown)} of " * (len(self.shown) < all) + pluralize(all, "column"),
            *self.remarks(),
        ]
        line: list[Piece] = [(self.subject, "name"), (f": {', '.join(parts)}", "muted")]
        for condition in self.view.conditions:
            line += [(" ", ""), (f" {condition.label} ", "chip selected")]
        self.note.show([line])

    def on_grid_moved(self) -> None:
        self.describe()
        self.fill()

    def on_grid_scrolled(self) -> None:
        self.fill()

    def on_unmount(self) -> None:
        self.stop()

    def fill(self) -> None:
        """Reads the pages that are in sight."""
        if (pager := self.pager) and not self.is_reading and self._missing(pager) is not None:
            self._filled.clear()
            self._start("page", self._fill(pager, self.rows))

    def _start(self, work: str, coroutine: Coroutine[Any, Any, None]) -> None:
        self.app.start(coroutine, replacing=f"{work} {id(self)}")

    async def _load(self, row: int | None, total: int | None, pause: float) -> None:
        rows, slow = self.rows, self.set_timer(_PATIENCE, self._wait)
        try:
            pager = await self.app.in_thread(lambda stop: self.first_page(rows, stop), after=pause)
        except WorkbenchError as error:
            self.failed(error)
            self._ready.set()
            return
        except Exception:
            self.clear("The rows could not be read. F5 tries again.")
            self.note.say("")
            self._ready.set()
            raise
        finally:
            slow.stop()
        pager.total = total if pager.total is None else pager.total
        self.pager = pager
        self._ready.set()
        self.present()
        self.grid.go(row, self._first_match(pager) if row == 0 else None)
        self.arrived(pager)

    def _wait(self) -> None:
        """Hides rows that are about to be replaced. The columns stay, and so does the cursor's place among them."""
        self.grid.empty = "Waiting for rows…"
        self.grid.lengthen(0)

    def _first_match(self, pager: Pager) -> int | None:
        """Returns the column in which the first row has what a search sought. The cursor's own column comes first."""
        if not (self.view.search and pager.has(0) and self.shown):
            return None
        sought = self.view.search.sought.lower()
        values = ((at, pager.value(0, self.shown[at])) for at in (self.grid.column, *range(len(self.shown))))
        return next((at for at, value in values if value is not None and sought in value_text(value).lower()), None)

    def _missing(self, pager: Pager) -> int | None:
        top = self.grid.scroll_offset.y
        number = pager.missing(top, top + self.grid.size.height)
        number = pager.missing(top - _AHEAD, top + self.grid.size.height + _AHEAD) if number is None else number
        return None if self._unreadable and self._unreadable[0] == number else number

    async def _fill(self, pager: Pager, rows: Rows) -> None:
        while (number := self._missing(pager)) is not None:
            try:
                pager.add(number, await self.app.in_thread(partial(rows.page, pager.request(number))))
                self._unreadable = None
            except Exception as error:
                self._unreadable = number, str(error)
                if not isinstance(error, WorkbenchError):
                    self.app.report(error)
            self._lengthen()
        self._filled.set()

    async def _jump(self, row: int | None) -> None:
        try:
            if row is None or row >= (await self.loaded()).length:
                await self.count()
            self.grid.go(self.grid.count if row is None else row)
        finally:
            self._moved.set()

    def _lengthen(self) -> None:
        if self.pager:
            self.grid.lengthen(self.pager.length)
            self.describe()

    def _heading(self, column: Column) -> Heading:
        is_number, order = column.type.is_numeric, self.view.order
        heading = Heading(column.name, str(column.type), is_number, 60 if is_number else 40)
        for place, key in enumerate(order, 1):
            if key.column == column.name:
                return replace(heading, mark=("↓" if key.descending else "↑") + str(place) * (len(order) > 1))
        return heading
