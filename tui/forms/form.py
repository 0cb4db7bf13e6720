"""A form has one row for each field, with its value and its help or problem. Enter asks for a new value."""

from planner.diagnostics import Diagnostic, FieldPath
from tui.forms.field_editors import ask_key, edit_field
from tui.forms.model import FormModel
from tui.forms.rows import FormRow, rows_of
from tui.host import Host
from tui.state.formatting import SEVERITIES
from tui.widgets.grid import Cell, Grid, Heading
from tui.widgets.highlighting import highlighted
from tui.widgets.lines import Note
from workbench.project.editing import secrecy
from workbench.project.editing.requests import Drop, Put, Rename, Request, Shift, value_at


class Form(Grid):
    scope = "form grid"
    app: Host

    def __init__(self, note: Note) -> None:
        super().__init__()
        self.note = note
        self.model: FormModel | None = None
        self.rows: list[FormRow] = []
        self.appendix: list[tuple[str, str]] = []  # These rows cannot be edited.
        self._problems: dict[int, Diagnostic] = {}

    def present(self, model: FormModel) -> None:
        is_another, self.model = not self.model or self.model.at != model.at, model
        self.rows = list(rows_of(model.shape, value_at(model.data, model.at), model.at, model.keys))
        located = ((self._row_of((*model.at, *path)), found) for path, found in reversed(model.problems))
        self._problems = {-1 if row is None else row: found for row, found in located}
        self.show([Heading(widest=24), Heading()], len(self.rows) + len(self.appendix), self._cell)
        if is_another:  # The cursor starts past the links, which are easier to edit on the canvas.
            self.scroll_to(0, 0, animate=False, immediate=True)
            ranks = [(row.is_link, not (row.value or row.is_missing)) for row in self.rows]
            self.go(ranks.index(min(ranks)) if ranks else 0)
        self._explain()

    @property
    def current(self) -> FormRow | None:
        return self.rows[self.row] if self.row < len(self.rows) else None

    def go_to(self, path: FieldPath) -> bool:
        """Moves the cursor to a field, and returns whether the form has it."""
        self.go(row := self._row_of(path))
        return row is not None

    def go_to_missing(self) -> None:
        """Moves to the first required field that is empty. A source needs either an entity or a query."""
        given = {row.path[-1] for row in self.rows if row.value}
        lacking = [
            index
            for index, row in enumerate(self.rows)
            if (row.is_missing and not row.is_link) or (row.shape.holds == "entity" and not given & {"entity", "query"})
        ]
        self.go(next(iter(lacking), None))

    async def do_edit(self) -> None:
        if self.model and (row := self.current):
            self._apply(*await edit_field(self.app, self.model, row.path, row.shape))
            if row.is_missing:
                self.go_to_missing()

    async def do_add(self) -> None:
        """Adds an entry to the list or map at the cursor, or else to the one that the cursor is in."""
        path = self.current.path if self.current else ()
        around = [row for row in reversed(self.rows) if path[: len(row.path)] == row.path]
        holder = next((row for row in around if row.lone_in or row.shape.kind in ("list", "map")), None)
        if holder and self.model:
            self._apply(*await edit_field(self.app, self.model, holder.path, holder.lone_in or holder.shape))
        else:
            await self.do_edit()

    def do_clear(self) -> None:
        if self.model and (current := self.current):
            path = current.path
            is_last = len(path) > len(self.model.at) + 1 and len(value_at(self.model.data, path[:-1])) == 1
            is_entry = any(row.path == path[:-1] and row.named for row in self.rows)
            self._apply(Drop(path[:-1] if is_last and not is_entry and current.value is not None else path))

    async def do_rename(self) -> None:
        if self.model and (row := self.current) and row.named:
            self._apply(Rename(row.path, await ask_key(self.app, self.model, row.path[:-1], str(row.path[-1]))))
        elif self.model and self.model.node:
            self.app.perform("nodes.rename")

    def do_earlier(self) -> None:
        self._shift(-1)

    def do_later(self) -> None:
        self._shift(1)

    def on_grid_moved(self) -> None:
        self._explain()

    def on_grid_clicked(self, event: Grid.Clicked) -> None:
        event.stop()
        if event.times == 2:
            self.app.perform("form.edit")

    def _apply(self, *requests: Request) -> None:
        if self.model:
            self.model.apply(*requests)
            if isinstance(requests[-1], Put):
                self.go_to(requests[-1].path)

    def _shift(self, by: int) -> None:
        if self.model and self.current and self.current.depth:
            *parent, key = path = self.current.path
            self.model.apply(Shift(path, by))
            self.go_to((*parent, max(0, key + by)) if isinstance(key, int) else path)

    def _row_of(self, path: FieldPath) -> int | None:
        """Returns the deepest row on the way to a path."""
        on_the_way = [index for index, row in enumerate(self.rows) if path[: len(row.path)] == row.path]
        return on_the_way[-1] if on_the_way else None

    def _explain(self) -> None:
        if problem := self._problems.get(self.row) or self._problems.get(-1):
            glyph, tone = SEVERITIES[problem.severity]
            self.note.say(f"{glyph} {problem.message.rstrip('.')}. {problem.fix or ''}", tone)
        else:
            self.note.say(self.current.shape.help if self.current else "")

    def _cell(self, index: int, column: int) -> Cell:
        if index >= len(self.rows):
            return self.appendix[index - len(self.rows)][column], "null"
        row, problem = self.rows[index], self._problems.get(index)
        if column == 0:
            return [
                (row.label, "name" if row.value or row.is_missing else "muted"),
                ("*" * row.shape.required, "warning"),
            ]
        if isinstance(row.value, str):
            is_code = row.shape.holds in ("expression", "sql")
            value = (
                list(highlighted(row.value[:400]))
                if is_code
                else [(secrecy.shown(self.model.data if self.model else {}, row.path, row.shape), "")]
            )
        else:
            shown = (not row.value and row.shape.default) or ("" if row.shape.kind in ("text", "either") else "+ add")
            value = [(f"{shown:10}", "null"), ("" if row.value or problem else f"  {row.shape.help}", "muted")]
        glyph, tone = SEVERITIES[problem.severity] if problem else ("", "")
        return [(f"{glyph} ", tone), *value, (f"  {problem.message}", tone)] if problem else value
