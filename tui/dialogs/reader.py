"""Shows text: help, a profile, a statement, a log."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.widget import Widget

from tui.dialogs.dialog import Dialog
from tui.widgets.lines import Line, Lines


class Reader(Dialog[None]):
    BINDINGS = [
        Binding("enter", "accept", priority=True),
        Binding("q,question_mark,f1", "abandon"),
        Binding("y", "copy"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def __init__(self, title: str, lines: Iterable[Line], accept: str | None = None) -> None:
        """With `accept`, it asks for that to be confirmed."""
        super().__init__(title)
        self.lines, self.accept = Lines(lines), accept

    def body(self) -> Iterable[Widget]:
        return (self.lines,)

    def on_mount(self) -> None:
        self.show_keys({"enter": self.accept, "escape": "Cancel"} if self.accept else {"escape": "Close", "y": "Copy"})

    def clicked_outside(self) -> None:
        self.action_abandon()

    def action_accept(self) -> None:
        self.finish(None)

    def action_scroll(self, lines: int) -> None:
        self.lines.scroll_relative(y=lines, animate=False)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.lines.text)
        self.notify("Copied")
