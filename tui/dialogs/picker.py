"""A picker is a searchable list. The palette and the menus are pickers too."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from textual.binding import Binding
from textual.geometry import Offset
from textual.widget import Widget
from textual.widgets import Input

from tui.dialogs.dialog import Dialog
from tui.state.formatting import Piece
from tui.widgets.grid import Cell, Grid, Heading
from tui.widgets.lines import Note
from workbench.base.errors import WorkbenchError

_MOST_ROWS = 14
_IN_DETAIL, _NOWHERE = 3, 4  # These are the last ranks of a match.
_PATIENCE_SECONDS = 2
_NUMBERS = "123456789"


class Choice(NamedTuple):
    label: str
    value: Any
    detail: str = ""


def choices(labels: Iterable[str], detail: str = "") -> list[Choice]:
    return [Choice(label, label, detail) for label in labels]


def matching(offered: Sequence[Choice], text: str) -> list[Choice]:
    """Returns the exact matches, then the labels that start with the text, then those that hold its words."""
    text = text.strip().casefold()
    ranked = ((_rank(choice, text), choice) for choice in offered)
    return [choice for rank, choice in sorted(ranked, key=itemgetter(0)) if rank < _NOWHERE] if text else list(offered)


def _rank(choice: Choice, text: str) -> int:
    label = choice.label.casefold()
    places = (label, f"{label} {choice.detail.casefold()}")
    tests = (label == text, label.startswith(text), *(all(w in place for w in text.split()) for place in places))
    return (*tests, True).index(True)


class _SearchInput(Input):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Lets the picker's own bindings go first, since some of them are characters."""
        return False


class Picker(Dialog[Any]):
    BINDINGS = [
        Binding("enter", "choose", priority=True),
        Binding("up", "step(-1)", priority=True),
        Binding("down", "step(1)", priority=True),
        Binding("pageup", f"step(-{_MOST_ROWS})", priority=True),
        Binding("pagedown", f"step({_MOST_ROWS})", priority=True),
        Binding("tab", "complete", priority=True),
        *(Binding(key, f"number({index})", priority=True) for index, key in enumerate(_NUMBERS)),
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
        as_typed: str = "as typed",
        numbered: bool = False,
    ) -> None:
        """`later` loads slow choices. `at` opens the picker there as a menu. With `numbered`, a digit chooses.

        `typed` offers the typed text too, with the detail `as_typed`: first if it is most likely a new name, and
        otherwise after the labels that it matches.
        """
        super().__init__(title)
        self.as_typed, self.numbered = as_typed, numbered
        self._loaded, self._has_waited = asyncio.Event(), False
        self.offered, self.current, self.typed, self.later, self.at = list(offered), current, typed, later, at
        hint = "Search, or type a value" if typed else "Search, or press a number" if numbered else "Search"
        self.input = _SearchInput(placeholder=hint, compact=True)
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
        self.choose()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "number" or (self.numbered and not self.input.value)

    def clicked_outside(self) -> None:
        self.action_abandon()

    async def action_step(self, rows: int) -> None:
        await self.wait_for_choices()
        self.grid.go(self.grid.row + rows)

    async def action_complete(self) -> None:
        await self.wait_for_choices()
        if self.shown:
            self.input.value = self.shown[self.grid.row].label
            self.input.cursor_position = len(self.input.value)

    async def action_choose(self) -> None:
        if await self.wait_for_choices():
            self.choose()

    def action_number(self, index: int) -> None:
        self._search()
        if index < len(self.shown):
            self.finish(self.shown[index].value)

    def choose(self) -> None:
        if self.shown:
            self.finish(self.shown[self.grid.row].value)

    async def wait_for_choices(self) -> bool:
        """A fast typist means the choices that are still on their way. Returns False, once, if they take too long."""
        is_late = False
        if self.later and not self._has_waited:
            self._has_waited = True
            with suppress(TimeoutError):
                await asyncio.wait_for(self._loaded.wait(), _PATIENCE_SECONDS)
            if is_late := bool(self.later):
                self.note.say("The choices have not arrived yet. Enter again goes on without them.", "warning")
                self.note.display = True
        self._search()
        return not is_late

    def lead(self, row: int) -> Piece:
        """Returns what stands before a label."""
        number = _NUMBERS[row : row + 1] * (not self._searched)
        return f"{number:2}" * self.numbered, "key"

    async def _load(self, later: Callable[[], Awaitable[Sequence[Choice]]]) -> None:
        try:
            known = {choice.label for choice in self.offered}
            self.offered += [choice for choice in await later() if choice.label not in known]
        except WorkbenchError as error:
            self.note.say(str(error), "error")
            self.note.display = True
        self.later = None
        self._offer()
        self._loaded.set()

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
        shown, word = self.shown, text.strip()
        if self.typed and word and all(choice.label != word for choice in shown):
            ahead = 0 if self.typed == "first" else sum(_rank(each, word.casefold()) < _IN_DETAIL for each in shown)
            shown.insert(ahead, Choice(text, word, self.as_typed))

        def cell(row: int, column: int) -> Cell:
            return (shown[row].detail, "muted") if column else [self.lead(row), (shown[row].label, "")]

        self.grid.show(
            [Heading(widest=30 if self.at else 52), Heading()],
            len(shown),
            cell,
            "Loading…" if self.later else "Nothing matches" if self.offered else "Nothing to choose from",
        )
        self.grid.go(0 if text else next((n for n, choice in enumerate(shown) if choice.value == self.current), 0))
