"""A prompt asks for one line of text, and can show the answer's effect before it is accepted."""

from collections.abc import Callable, Iterable

from textual.binding import Binding
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Input

from planner.diagnostics import Problem
from tui.dialogs.dialog import Dialog
from tui.widgets.lines import Line, Note, TextLines
from workbench.base.errors import WorkbenchError

_IN_PLACE_LINES, _PREVIEW_LINES, _LEAST_WIDTH = 4, 4, 40


class Prompt(Dialog[str]):
    BINDINGS = [Binding("enter", "accept", priority=True)]

    def __init__(
        self,
        title: str,
        text: str = "",
        *,
        note: str = "",
        check: Callable[[str], object] | None = None,
        preview: Callable[[str], list[Line]] | None = None,
        secret: bool = False,
        over: Region | None = None,
    ) -> None:
        """`check` and `preview` raise an error if the text is not valid. `over` is a value to edit in its place."""
        super().__init__(title)
        self.over = over
        self.input = Input(text, compact=True, password=secret)
        self.help, self.check, self.preview = note, check, preview
        self.note, self.outcome = Note(), TextLines()
        self.outcome.display = preview is not None
        self.outcome.can_focus = False

    def body(self) -> Iterable[Widget]:
        return (self.input, self.note, self.outcome)

    def on_mount(self) -> None:
        self._validate(quiet=True)
        if self.over:
            self.add_class("in-place")
            room, height = self.app.size, _IN_PLACE_LINES + _PREVIEW_LINES * bool(self.preview)
            self.box.styles.width = width = min(room.width, max(self.over.width, _LEAST_WIDTH))
            self.box.styles.offset = (
                min(self.over.x, room.width - width),
                max(0, min(self.over.y, room.height - height)),
            )

    def on_input_changed(self) -> None:
        self._validate(quiet=not self.input.value)

    def action_accept(self) -> None:
        if self._validate(quiet=False):
            self.finish(self.input.value)

    def _validate(self, quiet: bool) -> bool:
        self.note.say(self.help)
        try:
            self.outcome.show(self.preview(self.input.value) if self.preview else [])
            if self.check:
                self.check(self.input.value)
        except (WorkbenchError, Problem) as error:
            self.outcome.show([])
            if not quiet:
                self.note.say(f"✗ {error}", "error")
            return False
        return True
