"""This dialog holds a form over data of its own, such as a connection, a schedule or a run's parameters."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from textual.binding import Binding
from textual.widget import Widget

from planner.diagnostics import Diagnostic
from tui.dialogs.editing import EditingDialog
from tui.forms.form import Form
from tui.forms.model import FormModel
from tui.state.document import OpenDocument
from tui.widgets.lines import Line, Note, TextLines
from workbench.base.errors import WorkbenchError
from workbench.project.editing.requests import Data, Request, applied
from workbench.project.editing.shapes import Shape


class FormDialog(EditingDialog[Data]):
    BINDINGS = [Binding("ctrl+s,ctrl+j", "accept"), Binding("r", "run"), Binding("t", "test")]

    def __init__(
        self,
        title: str,
        shape: Shape,
        data: Data,
        check: Callable[[Data], Sequence[Diagnostic]],
        *,
        hidden: Sequence[str] = (),
        test: Callable[[Data], Awaitable[str]] | None = None,
        go: str = "Save",
        document: OpenDocument | None = None,
        preview: Callable[[Data], list[Line]] | None = None,
    ) -> None:
        """`check` returns the problems that keep the form from being accepted. `preview` tells what the data does."""
        super().__init__(title)
        self.shape, self.data, self.check, self.test, self.go, self.document = shape, data, check, test, go, document
        self.keys = [key for key in shape.members() if key not in hidden]
        self.note = Note()
        self.form = Form(self.note)
        self.preview, self.outcome, self._before = preview, TextLines(classes="preview"), data
        self.outcome.display, self.outcome.can_focus = preview is not None, False

    @property
    def is_changed(self) -> bool:
        return self.data != self._before

    def body(self) -> Iterable[Widget]:
        return (self.form, self.note, self.outcome)

    def on_mount(self) -> None:
        accept = {"ctrl+s" if self.go == "Save" else "r": self.go}
        self.show_keys(
            accept | ({"t": "Test"} if self.test else {}) | {"enter": "Edit", "d": "Clear", "escape": "Cancel"}
        )
        self._apply()
        self.form.go_to_missing()

    def action_accept(self) -> None:
        if problems := self.check(self.data):
            self.form.go_to(problems[0].field)
        else:
            self.finish(self.data)

    def action_run(self) -> None:
        if self.go != "Save":
            self.action_accept()

    def action_test(self) -> None:
        async def attempt(test: Callable[[Data], Awaitable[str]]) -> None:
            self.note.say("Connecting…")
            try:
                self.note.say(f"✓ {await test(self.data)}", "success")
            except WorkbenchError as error:
                self.note.say(f"✗ {error}", "error")

        if self.test:
            self.app.start(attempt(self.test), replacing="test")

    def _apply(self, *requests: Request) -> None:
        self.data = applied(self.data, *requests)
        problems = [(found.field, found) for found in self.check(self.data)]
        self.form.present(
            FormModel(
                self.data,
                (),
                self.shape,
                self.keys,
                self._apply,
                problems,
                self.document,
                self.document.node if self.document else None,
                self.go != "Run",
                self.preview,
            )
        )
        self.outcome.show(self.preview(self.data) if self.preview else [])
