"""A grid shows rows and columns, and reads only the cells that are in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

from rich.cells import cell_len
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.state.formatting import Piece
from tui.widgets.painting import fit, fit_pieces, painted, printable

Cell = str | Piece | list[Piece]

_GAP = 2
_MEASURED_ROWS = 200
_WIDEST = 40


@dataclass(frozen=True, slots=True)
class Heading:
    title: str = ""
    subtitle: str = ""
    right: bool = False  # The column is aligned to the right, as numbers are.
    widest: int = _WIDEST
    mark: str = ""  # This follows the title, as the arrow of a sort does.


class Grid(ScrollView, can_focus=True):
    """A grid that scrolls sideways by whole columns, so that a column's width is not needed until it shows."""

    scope = "grid"

    class Moved(Message):
        pass

    class Scrolled(Message):
        pass

    @dataclass
    class Clicked(Message):
        times: int

    def __init__(self, *, by_cell: bool = False, always_highlighted: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.by_cell, self.always_highlighted = by_cell, always_highlighted
        self.headings: Sequence[Heading] = ()
        self.count = self.row = self.column = 0
        self.cell: Callable[[int, int], Cell] = lambda row, column: ""
        self.empty = ""
        self.find_last: Callable[[], None] = lambda: None  # An owner that has yet to count the rows goes on from here.
        self.pinned = 0  # This many columns stay at the left while the others scroll.
        self._widths: dict[int, int] = {}
        self._head = 0

    def show(self, headings: Sequence[Heading], count: int, cell: Callable[[int, int], Cell], empty: str = "") -> None:
        self.headings, self.count, self.cell, self.empty = headings, count, cell, empty
        self._head = any(heading.title for heading in headings) + any(heading.subtitle for heading in headings)
        self._widths = {}
        self.row, self.column = max(0, min(self.row, count - 1)), max(0, min(self.column, len(headings) - 1))
        self._measure()
        self.refresh()

    def lengthen(self, count: int) -> None:
        """Follows a change in the number of rows, or the arrival of some. No column becomes narrower."""
        self.count, self.row = count, max(0, min(self.row, count - 1)) if count else self.row
        self._widen()
        self._measure()
        self.refresh()

    def fill(self, headings: Sequence[Heading | str], rows: Sequence[Sequence[Cell]], empty: str = "") -> None:
        heads = [Heading(heading) if isinstance(heading, str) else heading for heading in headings]
        self.show(heads if rows else (), len(rows), lambda row, column: rows[row][column], empty)

    def go(self, row: int | None = None, column: int | None = None) -> None:
        self.row = max(0, min(self.row if row is None else row, self.count - 1))
        self.column = max(0, min(self.column if column is None else column, len(self.headings) - 1))
        left, top = self.scroll_offset
        if self._page > 0 and self.headings:
            if self.by_cell and self.column >= (fixed := self._fixed()):
                left = max(min(left, self.column - fixed), self._first_beside(self.column) - fixed)
            self.scroll_to(left, max(min(top, self.row), self.row - self._page + 1), animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Moved())

    def do_up(self) -> None:
        self.go(self.row - 1)

    def do_down(self) -> None:
        self.go(self.row + 1)

    def do_left(self) -> None:
        self._sideways(-1)

    def do_right(self) -> None:
        self._sideways(1)

    def do_page_up(self) -> None:
        self.go(self.row - self._page)

    def do_page_down(self) -> None:
        self.go(self.row + self._page)

    def do_first(self) -> None:
        self.go(*((None, 0) if self.by_cell else (0,)))

    def do_last(self) -> None:
        self.go(*((None, len(self.headings)) if self.by_cell else (self.count,)))

    def do_top(self) -> None:
        self.go(0)

    def do_bottom(self) -> None:
        self.go(self.count)
        self.find_last()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if self.by_cell:
            self._widen()
            self.post_message(self.Scrolled())

    def render_line(self, y: int) -> Strip:
        width, row = self.size.width, y - self._head + self.scroll_offset.y
        if not self.count and y == self._head:
            return painted(self, [(" " + fit(self.empty, width - 1), "muted")], width)
        if y >= self._head and row >= self.count:
            return painted(self, [], width)
        lit = "cursor" if self.has_focus or self.always_highlighted else "resting"
        pieces: list[Piece] = []
        fixed = self._fixed()
        for column, _, size in self._in_view():
            heading = self.headings[column]
            if y < self._head:
                here = self.by_cell and column == self.column and self.has_focus
                title = fit(heading.title, min(cell_len(printable(heading.title)), max(1, size - len(heading.mark))))
                cell = (
                    [(heading.subtitle, "muted")]
                    if y
                    else [(title, "key" if here else "heading"), (heading.mark, "key")]
                )
            else:
                cell = _pieces(self.cell(row, column))
            *cell, padding = fit_pieces(cell, size)
            cell = [(" ", ""), *([padding, *cell] if heading.right else [*cell, padding]), (" ", "")]
            if y >= self._head and row == self.row and (not self.by_cell or column == self.column):
                cell = [(text, f"{roles} {lit}") for text, roles in cell]
            pieces += [*cell[:-1], ("│", "guide")] if column == fixed - 1 else cell
        if y == 0 and self._head and self.virtual_size.width:
            left, right = ("◀" if self.scroll_x else " "), ("▶" if self.scroll_x < self.max_scroll_x else " ")
            pieces = [(left, "key"), *fit_pieces(pieces[1:], self._room - 2), (right, "key")]
        return painted(self, pieces, width)

    def row_at(self, y: int) -> int | None:
        row = y - self._head + self.scroll_offset.y
        return row if y >= self._head and row < self.count else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.y == 0 and self._head and not 0 < event.x < self._room - 1:
            self._sideways(max(1, len(self._in_view()) - 1) * (1 if event.x else -1))
            return
        column = next((column for column, x, size in self._in_view() if event.x < x + size + _GAP), None)
        self.go(self.row_at(event.y), column)

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and self.row_at(event.y) is not None:
            self.post_message(self.Clicked(event.chain))

    def on_resize(self) -> None:
        self._measure()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    @property
    def _room(self) -> int:
        return self.size.width - self.scrollbar_size_vertical

    @property
    def _page(self) -> int:
        return self.size.height - self.scrollbar_size_horizontal - self._head

    def _sideways(self, step: int) -> None:
        if self.by_cell:
            self.go(column=self.column + step)
        else:
            self.scroll_to(self.scroll_offset.x + step, animate=False, immediate=True)

    def _measure(self) -> None:
        hidden = max(0, self._first_beside(len(self.headings) - 1) - self._fixed()) if self.headings else 0
        self.virtual_size = Size(self._room + hidden if hidden else 0, self._head + max(1, self.count))

    def _width(self, column: int) -> int:
        if column not in self._widths:
            heading = self.headings[column]
            titles = max(1, cell_len(heading.title + heading.mark), len(heading.subtitle))
            first = self.scroll_offset.y if self.by_cell else 0
            self._widths[column] = min(heading.widest, max(titles, self._widest_of(column, first, _MEASURED_ROWS)))
        return self._widths[column]

    def _widest_of(self, column: int, first: int, rows: int) -> int:
        limit = self.headings[column].widest
        cells = (_pieces(self.cell(row, column)) for row in range(first, min(self.count, first + rows)))
        sizes = (sum(cell_len(printable(text[: limit + 1])) for text, _ in cell) for cell in cells)
        return min(limit, max(sizes, default=0))

    def _widen(self) -> None:
        """Makes room for the rows in sight, since a number that is cut reads as another number."""
        in_view = [column for column, _, _ in self._in_view()]
        wanted = {column: self._widest_of(column, self.scroll_offset.y, self.size.height) for column in in_view}
        if any(size > self._widths[column] for column, size in wanted.items()):
            self._widths = {column: max(size, self._widths[column]) for column, size in wanted.items()}
            self._measure()
            self.refresh()

    def _fixed(self) -> int:
        """Returns how many of the pinned columns stay in place. They leave a third of the room to the others."""
        edges = accumulate(self._width(column) + _GAP for column in range(min(self.pinned, len(self.headings))))
        return sum(edge <= self._room * 2 // 3 for edge in edges)

    def _first_beside(self, column: int) -> int:
        """Returns the leftmost column that can be in view together with this one."""
        stretches = not self.by_cell and column == len(self.headings) - 1
        fixed = self._fixed()
        room = self._room - min(self._width(column), 12 if stretches else self._room) - _GAP
        room -= sum(self._width(each) + _GAP for each in range(fixed))
        while column > fixed and (room := room - self._width(column - 1) - _GAP) >= 0:
            column -= 1
        return column

    def _in_view(self) -> list[tuple[int, int, int]]:
        """Returns each visible column with its left edge and width. In a list, the last one takes the rest."""
        shown, x, fixed = [], 0, self._fixed()
        for column in chain(range(fixed), range(fixed + self.scroll_offset.x, len(self.headings))):
            if (room := self._room - x - _GAP) < min(4, self._width(column)):
                break
            stretches = not self.by_cell and column == len(self.headings) - 1 and not self.headings[column].right
            shown.append((column, x, room if stretches else min(room, self._width(column))))
            x += shown[-1][2] + _GAP
        return shown


def _pieces(cell: Cell) -> list[Piece]:
    return [(cell, "")] if isinstance(cell, str) else [cell] if isinstance(cell, tuple) else cell
