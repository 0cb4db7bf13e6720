"""A list screen takes its keys from the action table, and keeps its rows up to date."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from textual.widget import Widget

from planner.diagnostics import Problem
from tui.dialogs.dialog import Dialog
from tui.host import Host
from tui.keys import key_label
from tui.widgets.bar import BarItem
from tui.widgets.grid import Grid

_REFRESH_SECONDS = 2


class ListScreen(Dialog[None]):
    scope = ""

    def __init__(self, title: str, below: Widget) -> None:
        super().__init__(title)
        self.grid, self.below = Grid(), below
        self.items: list[Any] = []
        self._loading = False

    def body(self) -> Iterable[Widget]:
        return (self.grid, self.below)

    async def load(self) -> None:
        raise NotImplementedError

    def reload(self) -> None:
        async def once() -> None:
            self._loading = True
            try:
                await self.load()
            finally:
                self._loading = False

        actions = (action for action in self.app.actions(*self.scope.split()) if action.bar and action.keys)
        keys = [BarItem(key_label(a.keys.split()[0]), a.bar, partial(self.app.perform, a.id)) for a in actions]
        self.bar.show(keys, [BarItem("esc", "Back", self.action_abandon)])
        self.app.start(once(), replacing=f"screen {id(self)}")

    def on_mount(self) -> None:
        self.set_interval(_REFRESH_SECONDS, self._refresh_when_idle)

    def _refresh_when_idle(self) -> None:
        if self.is_active and not self._loading:
            self.reload()

    def on_screen_resume(self) -> None:
        self.reload()

    def on_grid_clicked(self, event: Grid.Clicked) -> None:
        if event.times == 2:
            self.press("enter")


def chosen(app: Host) -> Any:
    """Returns the item that the cursor is on."""
    screen = app.screen
    if not (isinstance(screen, ListScreen) and screen.items):
        raise Problem("there is nothing here to choose")
    return screen.items[screen.grid.row]


def reload(app: Host) -> None:
    if isinstance(app.screen, ListScreen):
        app.screen.reload()


def close_lists(app: Host) -> None:
    while isinstance(app.screen, ListScreen):
        app.screen.action_abandon()
