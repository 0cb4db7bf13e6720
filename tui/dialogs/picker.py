"""A picker is a searchable list. The palette and the menus are pickers too."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from textual.binding import Binding
from textual.geometry import Offset
from textual.widget import Widget
from textual.widgets import Input

from tui.dialogs.dialog import Dialog
from tui.widgets.grid import Grid, Heading
from tui.widgets.lines import Note
from workbench.base.errors import WorkbenchError

_MOST_ROWS = 14


class Choice(NamedTuple):
    label: str
    value: Any
    detail: str = ""


def choices(labels: Iterable[str], detail: str = "") -> list[Choice]:
    return [Choice(label, label, detail) for label in labels]


def matching(offered: Sequence[Choice], text: str) -> list[Choice]:
    """Returns the exact matches, then the labels that start with the text, then those that hold its words."""
    text = text.strip().casefold()

    def rank(choice: Choice) -> int:
        label = choice.label.casefold()
        places = (label, f"{label} {choice.detail.casefold()}")
        tests = (label == text, label.startswith(text), *(all(w in place for w in text.split()) for place in places))
        return (*tests, True).index(True)

    return sorted((choice for choice in offered if rank(choice) < 4), key=rank) if text else list(offered)


class Picker(Dialog[Any]):
    BINDINGS = [
        Binding("enter", "choose", priority=True),
        Binding("up", "step(-1)", priority=True),
        Binding("down", "step(1)", priority=True),
        Binding("pageup", f"step(-{_MOST_ROWS})", priority=True),
        Binding("pagedown", f"step({_MOST_ROWS})", priority=True),
        Binding("tab", "complete", priority=True),
    ]
    KEYS = {"enter": "Choose", "escape": "Cancel"}

    def __init__(
        self,
        title: str,
        offered: Sequence[Choice] = (),
        *,
        note: str = "",
        current: Any = None,
        typed: Literal["first", "last"] | None = None,
        later: Callable[[], Awaitable[Sequence[Choice]]] | None = None,
        at: Offset | None = None,
    ) -> None:
        """`typed` offers the typed text too. `later` loads slow choices. `at` opens the picker there as a menu."""
        super().__init__(title)
        self.offered, self.current, self.typed, self.later, self.at = list(offered), current, typed, later, at
        self.input = Input(placeholder="Search, or type a value" if typed else "Search", compact=True)
        self.grid = Grid(always_highlighted=True)
        self.grid.can_focus = False
        self.note = Note([[(note, "muted")]])
        self.note.display = bool(note)
        self.shown: list[Choice] = []
        self._searched: str | None = None

    def body(self) -> Iterable[Widget]:
        return (self.note, self.input, self.grid)

    def on_mount(self) -> None:
        self._offer()
        if self.later:
            self.run_worker(self._load(self.later))
        if self.at:
            self.add_class("menu")
            room, height = self.app.size, min(len(self.offered), _MOST_ROWS) + 4
            self.box.styles.offset = (
                max(0, min(self.at.x, room.width - 40)),
                max(0, min(self.at.y, room.height - height)),
            )

    def on_input_changed(self) -> None:
        self._search()

    def on_grid_clicked(self) -> None:
        self.action_choose()

    def clicked_outside(self) -> None:
        self.action_abandon()

    def action_step(self, rows: int) -> None:
        self._search()
        self.grid.go(self.grid.row + rows)

    def action_complete(self) -> None:
        self._search()
        if self.shown:
            self.input.value = self.shown[self.grid.row].label
            self.input.cursor_position = len(self.input.value)

    def action_choose(self) -> None:
        self._search()
        if self.shown:
            self.finish(self.shown[self.grid.row].value)

    async def _load(self, later: Callable[[], Awaitable[Sequence[Choice]]]) -> None:
        try:
            self.offered += await later()
        except WorkbenchError as error:
            self.note.say(str(error), "error")
            self.note.display = True
        self.later = None
        self._offer()

    def _offer(self) -> None:
        self.grid.styles.height = max(
            1, min(len(self.offered) + bool(self.typed), _MOST_ROWS, self.app.size.height - 10)
        )
        self._searched = None
        self._search()

    def _search(self) -> None:
        if (text := self.input.value) == self._searched:
            return
        self._searched, self.shown = text, matching(self.offered, text)
        if self.typed and text.strip() and all(choice.label != text.strip() for choice in self.shown):
            self.shown.insert(0 if self.typed == "first" else len(self.shown), Choice(text, text.strip(), "as typed"))
        shown = self.shown
        self.grid.show(
            [Heading(widest=30 if self.at else 44), Heading()],
            len(shown),
            lambda row, column: (shown[row].detail, "muted") if column else shown[row].label,
            "Loading…" if self.later else "Nothing matches" if self.offered else "Nothing to choose from",
        )
        self.grid.go(0 if text else next((n for n, choice in enumerate(shown) if choice.value == self.current), 0))
