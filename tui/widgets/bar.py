"""A bar is one line of labels that can be clicked, such as the keys of a pane or the title bar."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rich.cells import cell_len
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tui.state.formatting import Piece
from tui.widgets.painting import painted, printable


class BarItem(NamedTuple):
    key: str
    label: str
    press: Callable[[], object] | None = None
    role: str = ""

    @property
    def pieces(self) -> list[Piece]:
        return [(f" {self.key}" if self.key else "", "key"), (f" {printable(self.label)} ", self.role)]

    @property
    def width(self) -> int:
        return sum(cell_len(text) for text, _ in self.pieces)


class Bar(Widget):
    """A bar that is too narrow drops items on the left, from the last one, and keeps those on the right."""

    ALLOW_SELECT = False

    def __init__(self, left: Sequence[BarItem] = (), right: Sequence[BarItem] = (), **options: Any) -> None:
        super().__init__(**options)
        self.left, self.right = left, right

    def show(self, left: Sequence[BarItem], right: Sequence[BarItem] = ()) -> None:
        changed = [item.pieces for item in (*left, *right)] != [item.pieces for item in (*self.left, *self.right)]
        self.left, self.right = left, right
        if changed:
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return painted(self, [piece for item in self._placed() for piece in item.pieces], self.size.width, "pane chip")

    def on_click(self, event: events.Click) -> None:
        event.stop()
        x = event.x
        for item in self._placed():
            if 0 <= x < item.width and item.press:
                item.press()
            x -= item.width

    def _placed(self) -> list[BarItem]:
        room = self.size.width - sum(item.width for item in self.right)
        fitting = []
        for item in self.left:
            if item.width > room:
                break
            fitting.append(item)
            room -= item.width
        return [*fitting, *([BarItem("", " " * (room - 2))] if room >= 2 else []), *self.right]
