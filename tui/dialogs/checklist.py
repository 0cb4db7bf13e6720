"""A checklist is a picker from which several choices are ticked, in an order."""

from collections.abc import Awaitable, Callable, Sequence

from textual.binding import Binding
from textual.message import Message

from tui.dialogs.picker import Choice, Picker, choices
from tui.state.formatting import Piece

_DESCENDING = " desc"


class Checklist(Picker):
    """Its answer is the list of the ticked labels. With `sorts`, a second tick turns `day` into `day desc`."""

    BINDINGS = [Binding("space", "tick", priority=True)]
    KEYS = {"space": "Tick", "enter": "Done", "escape": "Cancel"}

    def __init__(
        self,
        title: str,
        later: Callable[[], Awaitable[Sequence[Choice]]],
        ticked: Sequence[str] = (),
        *,
        note: str = "",
        sorts: bool = False,
        at_least_one: bool = False,
    ) -> None:
        self.sorts, self.at_least_one = sorts, at_least_one
        self.ticked = {text.removesuffix(_DESCENDING) if sorts else text: text for text in ticked}
        super().__init__(title, choices(self.ticked), note=note, later=later)

    def on_mount(self) -> None:
        if self.sorts:
            self.show_keys(self.KEYS | {"space": "Ascending, descending or off"})

    def on_grid_clicked(self, event: Message) -> None:  # type: ignore[override]
        event.prevent_default()
        self._tick()

    def clicked_outside(self) -> None:
        """Does nothing, since closing would lose the ticks."""

    async def action_tick(self) -> None:
        await self.wait_for_choices()
        self._tick()

    def choose(self) -> None:
        """Enter also takes the choice that was searched for, or the current one if one is needed."""
        is_meant = self.input.value or (self.at_least_one and not self.ticked)
        if is_meant and self.shown and self.shown[self.grid.row].label not in self.ticked:
            self._tick()
        self.finish(list(self.ticked.values()))

    def lead(self, row: int) -> Piece:
        if (label := self.shown[row].label) not in self.ticked:
            return "·    ", "guide"
        mark = "✓" if not self.sorts else "↑" if self.ticked[label] == label else "↓"
        return f"{mark} {list(self.ticked).index(label) + 1:<3}", "key"

    def _tick(self) -> None:
        if not self.shown:
            return
        choice = self.shown[self.grid.row]
        if choice.label not in self.ticked:
            self.ticked[choice.label] = choice.label
        elif self.sorts and self.ticked[choice.label] == choice.label:
            self.ticked[choice.label] += _DESCENDING
        else:
            del self.ticked[choice.label]
        self.input.value = ""
        self._search()
        self.grid.go(self.shown.index(choice))
