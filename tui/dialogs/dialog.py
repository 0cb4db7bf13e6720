"""A dialog is a titled box over the screen, with its keys along the bottom."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widget import Widget

from tui.host import Abandoned, Host, QuestionScreen
from tui.keys import key_label
from tui.widgets.bar import Bar, BarItem
from tui.widgets.painting import printable

Answer = TypeVar("Answer")


class Dialog(QuestionScreen[Answer]):
    BINDINGS = [Binding("escape", "abandon", priority=True)]
    KEYS: ClassVar[dict[str, str]] = {"enter": "OK", "escape": "Cancel"}
    HOLDS_WORK: ClassVar[bool] = False  # Such a dialog holds more than a line of typing, which quitting would lose.
    app: Host

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Vertical(classes="box")
        self.box.border_title = Text(printable(title))
        self.bar = Bar()

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.show_keys(self.KEYS)
        with self.box:
            yield from self.body()
            yield self.bar

    def on_screen_resume(self) -> None:
        self.call_later(self.ready.set)

    def show_keys(self, keys: dict[str, str]) -> None:
        self.bar.show([BarItem(key_label(key), label, partial(self.press, key)) for key, label in keys.items()])

    def press(self, key: str) -> None:
        self.app.post_message(events.Key(key, None))

    def finish(self, answer: Answer) -> None:
        if self._close():
            self.answer.set_result(answer)

    def action_abandon(self) -> None:
        if self._close():
            self.answer.set_exception(Abandoned())

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and event.chain == 1:
            self.clicked_outside()

    def clicked_outside(self) -> Any:
        """Does nothing by default, since closing the dialog may lose what was typed."""

    def _close(self) -> bool:
        if is_open := self.is_active and not self.answer.done():
            self.app.pop_screen()
        return is_open
