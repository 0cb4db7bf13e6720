"""Every tab is a panel: one main widget, and a note under it."""

from textual.app import ComposeResult
from textual.widget import Widget

from tui.host import Host
from tui.state.document import OpenDocument
from tui.widgets.grid import Grid
from tui.widgets.lines import Note


class Panel(Widget):
    scope = ""
    app: Host

    def __init__(self, main: Widget, note: Note | None = None) -> None:
        super().__init__()
        self.main, self.note = main, note or Note()

    def compose(self) -> ComposeResult:
        yield self.main
        yield self.note

    @property
    def document(self) -> OpenDocument:
        return self.app.state.document

    def update(self, document: OpenDocument) -> None:
        """Shows the document. It is called on every change while the tab is visible, so it must be quick."""
        raise NotImplementedError

    def take_focus(self) -> None:
        self.screen.set_focus(self.main)

    def on_grid_clicked(self, event: Grid.Clicked) -> None:
        """A double click does what Enter does."""
        event.stop()
        if event.times == 2 and (action := self.app.keymap.find("enter", self.scope.split(), self.app.state.facts())):
            self.app.perform(action.id)
