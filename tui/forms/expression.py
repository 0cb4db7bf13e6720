"""This editor completes expressions and SQL, shows the signature and the type, and marks errors during typing."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from rich.text import Text
from textual.binding import Binding
from textual.widget import Widget

from planner.diagnostics import Diagnostic, FieldPath
from tui.dialogs.editing import EditingDialog
from tui.forms.model import FormModel
from tui.forms.offers import entities
from tui.host import Host
from tui.state.wording import for_form, place_text, problem_text
from tui.widgets.grid import Grid, Heading
from tui.widgets.highlighting import highlighted
from tui.widgets.lines import Note
from tui.widgets.painting import style_of
from tui.widgets.text_area import PlainArea
from workbench.base.errors import WorkbenchError
from workbench.jobs.editing.completion import Completion, Vocabulary, native_vocabulary, vocabulary
from workbench.project.editing.requests import Put, applied, value_at
from workbench.project.editing.shapes import Shape

# It returns a text's problem and type, and may be slow.
ExpressionCheck = Callable[[str], tuple[Diagnostic | None, str]]

_TYPING_PAUSE = 0.08


async def edit_expression(app: Host, model: FormModel, path: FieldPath, shape: Shape) -> str:
    document, text, check_text = model.document, value_at(model.data, path), None
    words = vocabulary(app.state.workspace, document.graph, document.review, model.node) if document else Vocabulary()
    if document and model.data is document.draft.data:
        reviewer, base = app.state.reviewer(document), document.draft.document

        def check_text(text: str) -> tuple[Diagnostic | None, str]:
            return reviewer.check_expression(document.kind, base(), applied(model.data, Put(path, text)), path)

    title = place_text(path[1:] if model.node and document else path)
    editor = ExpressionEditor(title, text if isinstance(text, str) else "", shape, words, check_text)
    if shape.holds == "sql" and "spark" not in shape.kinds:
        editor.words = native_vocabulary(words)
        if connection := model.nearest(path, "connection"):
            app.start(_add_tables(app, editor, connection), replacing="tables")
    return await app.ask(editor)


async def _add_tables(app: Host, editor: "ExpressionEditor", connection: str) -> None:
    with suppress(WorkbenchError):  # A statement can be written while its server is down.
        editor.words = native_vocabulary(editor.words, await entities(app, connection))


class CodeArea(PlainArea):
    wrong: tuple[int, int] | None = None

    def mark(self, span: tuple[int, int] | None) -> None:
        self.wrong = span
        self.notify_style_update()
        self.refresh()

    def get_line(self, line_index: int) -> Text:
        line, start = super().get_line(line_index), self.document.get_index_from_location((line_index, 0))  # type: ignore[attr-defined]
        spans, position = [], 0
        for text, role in highlighted(self.text):
            spans.append((position, position := position + len(text), role))
        for first, last, role in [*spans, *([(*self.wrong, "wrong")] if self.wrong else ())]:
            if role and last > start and first - start < len(line):
                line.stylize(style_of(self.app, role), max(0, first - start), last - start)
        return line


class ExpressionEditor(EditingDialog[str]):
    BINDINGS = [
        Binding("enter", "enter", priority=True),
        Binding("ctrl+s", "accept", priority=True),
        Binding("ctrl+j", "new_line", priority=True),
        Binding("tab", "complete", priority=True),
        Binding("up", "step(-1)", priority=True),
        Binding("down", "step(1)", priority=True),
    ]

    def __init__(
        self, title: str, text: str, shape: Shape, words: Vocabulary, check_text: ExpressionCheck | None
    ) -> None:
        super().__init__(title)
        self.help, self.is_statement, self.words, self.check_text = (
            for_form(shape.help),
            shape.holds != "expression",
            words,
            check_text,
        )
        self.area = CodeArea(text, compact=True, highlight_cursor_line=False)
        self.area.cursor_blink, self._before = False, text
        self.verdict, self.signature, self.grid = Note(), Note(), Grid(always_highlighted=True)
        self.grid.can_focus = False
        self.offered: list[Completion] = []
        self._word: tuple[str, int] | None = None
        self.set_class(self.is_statement, "statement")

    @property
    def is_changed(self) -> bool:
        return self.area.text != self._before

    def body(self) -> Iterable[Widget]:
        return (self.area, self.verdict, self.signature, self.grid)

    def on_mount(self) -> None:
        accept = {"ctrl+s": "Apply"} if self.is_statement else {"enter": "Apply", "ctrl+j": "New line"}
        self.show_keys(accept | {"tab": "Complete", "escape": "Cancel"})
        self.area.move_cursor(self.area.document.end)
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        self.area.mark(None)
        self._suggest()
        self.run_worker(self._check, exclusive=True)  # type: ignore[arg-type]

    def on_text_area_selection_changed(self) -> None:
        self._suggest()

    def on_grid_clicked(self) -> None:
        self.action_complete()

    def action_enter(self) -> None:
        self.action_new_line() if self.is_statement else self.action_accept()

    def action_accept(self) -> None:
        self.finish(self.area.text if self.area.text.strip() else "")

    def action_new_line(self) -> None:
        self.area.insert("\n")

    def action_step(self, by: int) -> None:
        """Moves through the completions while a word is being typed, and otherwise through the lines."""
        if self.area.document.line_count == 1 or (self.offered and self._word and self._word[0]):
            self.grid.go(self.grid.row + by)
        else:
            self.area.move_cursor_relative(rows=by)

    def action_complete(self) -> None:
        self._suggest()
        if self.offered and self._word:
            row, column = self.area.cursor_location
            self.area.replace(self.offered[self.grid.row].text, (row, column - len(self._word[0])), (row, column))

    def _suggest(self) -> None:
        before = self.area.get_text_range((0, 0), self.area.cursor_location)
        word, offered = self.words.complete(before)
        if (word, len(before)) != self._word:
            self._word, self.offered = (word, len(before)), offered
            self.grid.show(
                [Heading(), Heading()],
                len(offered),
                lambda row, column: (
                    (offered[row].detail, "muted") if column else (offered[row].text, offered[row].role)
                ),
            )
            self.grid.go(0)
        self.signature.say(*((found, "function") if (found := self.words.signature(before)) else (self.help,)))

    async def _check(self) -> None:
        text, check_text = self.area.text, self.check_text
        problem, type = (
            await self.app.in_thread(lambda _: check_text(text), after=_TYPING_PAUSE)
            if check_text and text.strip()
            else (None, "")
        )
        if problem:
            self.area.mark(problem.span)
            self.verdict.say(f"✗ {problem_text(problem)}", "error")
        else:
            self.verdict.say(f"✓ {type}" if type else "", "success")
