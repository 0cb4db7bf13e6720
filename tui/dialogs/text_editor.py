"""This dialog edits the text of a file that is too broken to be shown as forms."""

from collections.abc import Callable, Iterable

from textual.binding import Binding
from textual.widget import Widget

from tui.dialogs.editing import EditingDialog
from tui.widgets.lines import Note
from tui.widgets.text_area import PlainArea
from workbench.base.errors import DefinitionError


class TextEditor(EditingDialog[str]):
    BINDINGS = [Binding("ctrl+s", "accept", priority=True)]
    go = "Save"
    KEYS = {"ctrl+s": "Save", "escape": "Cancel"}

    def __init__(self, title: str, text: str, check: Callable[[str], object]) -> None:
        """`check` raises an error if the text is not valid."""
        super().__init__(title)
        self.check, self._before = check, text
        self.area, self.note = PlainArea(text, compact=True, show_line_numbers=True), Note()

    @property
    def is_changed(self) -> bool:
        return self.area.text != self._before

    def body(self) -> Iterable[Widget]:
        return (self.area, self.note)

    def on_mount(self) -> None:
        self._validate(go_there=True)

    def on_text_area_changed(self) -> None:
        self._validate(go_there=False)

    def action_accept(self) -> None:
        if self._validate(go_there=True):
            self.finish(self.area.text)

    def _validate(self, go_there: bool) -> bool:
        try:
            self.check(self.area.text)
        except DefinitionError as error:
            found = error.diagnostics[0]
            place = f"line {found.line}: " if found.line else ""
            self.note.say(f"✗ {place}{found.message.rstrip('.')}. {found.fix or ''}", "error")
            if go_there and found.line:
                self.area.move_cursor(self.area.clamp_visitable((found.line - 1, 0)))
            return False
        self.note.say("✓ It can be read.", "success")
        return True
