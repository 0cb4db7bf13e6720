"""What every tab is: one main widget, and a note under it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from tui.state.sheet import Sheet
from tui.widgets.grid import Grid
from tui.widgets.lines import Note

if TYPE_CHECKING:
    from tui.app import WorkbenchApp


class Panel(Widget):
    scope = ""
    app: WorkbenchApp

    def __init__(self, main: Widget, note: Note | None = None) -> None:
        super().__init__()
        self.main, self.note = main, note or Note()

    def compose(self) -> ComposeResult:
        yield self.main
        yield self.note

    @property
    def sheet(self) -> Sheet:
        return self.app.desk.sheet

    def update(self, sheet: Sheet) -> None:
        """Called on every change while the tab shows, so it must be quick."""
        raise NotImplementedError

    def take_focus(self) -> None:
        self.screen.set_focus(self.main)

    def on_grid_clicked(self, event: Grid.Clicked) -> None:
        """A double click does what Enter does."""
        event.stop()
        if event.times == 2 and (action := self.app.keymap.find("enter", self.scope.split(), self.app.desk.facts())):
            self.app.perform(action.id)
