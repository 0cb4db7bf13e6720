"""This dialog shows text, such as the help, a profile, a statement or a log."""

from collections.abc import Iterable

from textual import events
from textual.binding import Binding
from textual.widget import Widget

from tui.dialogs.dialog import Dialog
from tui.widgets.lines import Line, TextLines


class TextViewer(Dialog[str]):
    BINDINGS = [
        Binding("enter,q,question_mark,f1", "abandon"),
        Binding("y", "copy"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def __init__(self, title: str, lines: Iterable[Line], answers: dict[str, str] | None = None) -> None:
        """`answers` maps keys to labels. Such a key closes the dialog, and is its answer."""
        super().__init__(title)
        self.lines, self.answers = TextLines(lines), answers or {}

    def body(self) -> Iterable[Widget]:
        return (self.lines,)

    def on_mount(self) -> None:
        self.show_keys(self.answers | {"escape": "Close", "y": "Copy"})

    def clicked_outside(self) -> None:
        self.action_abandon()

    def on_key(self, event: events.Key) -> None:
        if event.key in self.answers:
            self.finish(event.key)

    def action_scroll(self, lines: int) -> None:
        self.lines.scroll_relative(y=lines, animate=False)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.lines.text)
        self.notify("Copied")
