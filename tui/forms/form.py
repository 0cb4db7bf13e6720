"""A form has one row for each field, with its value and its help or problem. It shows only the fields that apply."""

import re
from dataclasses import replace

from textual.geometry import Offset, Region

from planner.diagnostics import Diagnostic, FieldPath
from tui.forms.field_editors import ask_key, can_tick, edit_field, tick_columns
from tui.forms.model import FormModel
from tui.forms.offers import connection_kind
from tui.forms.rows import FormRow, rows_of, sort_fields
from tui.host import Host
from tui.state.formatting import SEVERITIES, Piece
from tui.state.wording import for_form, problem_text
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
        self.rare: list[str] = []  # These fields are folded away, unless `is_unfolded`.
        self.is_unfolded = False
        self._idle: set[FieldPath] = set()  # These fields are set, although they do not apply.
        self._problems: dict[int, Diagnostic] = {}

    def present(self, model: FormModel) -> None:
        is_another, self.model = not self.model or self.model.at != model.at, model
        record, kind = value_at(model.data, model.at), connection_kind(self.app, model, model.at)
        usual, self.rare = sort_fields(model.shape, record, model.keys, kind)
        faulty = {path[0] for path, _ in model.problems if path}
        usual += [key for key in model.keys if key in faulty and key not in usual]
        self.rare = [key for key in self.rare if key not in faulty]
        self.is_unfolded = self.is_unfolded and not is_another
        self.rows = list(rows_of(model.shape, record, model.at, usual + self.rare * self.is_unfolded))
        self._idle = {(*model.at, key) for key in usual if not model.shape.applies(key, record, kind)}
        located = ((self._row_of((*model.at, *(path or _named_in(found)))), found) for path, found in model.problems)
        self._problems = {-1 if row is None else row: found for row, found in reversed(list(located))}
        self.show([Heading(widest=24), Heading()], len(self.rows) + bool(self.rare) + len(self.appendix), self._cell)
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
        if self.model and not self.is_unfolded and path[: len(self.model.at) + 1] in self._rare_paths(self.model):
            self.do_more()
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
        model, row = self.model, self.current
        if not (model and row):
            self.do_more()
        elif row.shape.is_boolean and "${" not in str(row.value):
            self.do_toggle()
        elif can_tick(model, listed := row.lone_in if row.lone_in and row.shape.holds != "expression" else row.shape):
            self._apply(await tick_columns(self.app, model, row.path, listed))
        else:
            in_place = self._value_region() if row.shape.kind == "text" else None
            self._apply(*await edit_field(self.app, replace(model, in_place=in_place), row.path, row.shape))
            if row.is_missing:
                self.go_to_missing()

    def do_toggle(self) -> None:
        if (row := self.current) and row.shape.is_boolean:
            self._apply(Put(row.path, "false" if row.is_on else "true"))

    def do_more(self) -> None:
        if self.model and self.rare:
            self.is_unfolded = not self.is_unfolded
            self.present(self.model)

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

    def _rare_paths(self, model: FormModel) -> list[FieldPath]:
        return [(*model.at, key) for key in self.rare]

    def _value_region(self) -> Region:
        x = next((x for column, x, _ in self._in_view() if column), 0)
        corner = self.content_region.offset + Offset(x, self.row - self.scroll_offset.y)
        return Region(*corner, self.size.width - x, 1)

    def _explain(self) -> None:
        row = self.current
        if problem := self._problems.get(self.row) or self._problems.get(-1):
            glyph, tone = SEVERITIES[problem.severity]
            self.note.say(f"{glyph} {problem_text(problem)}", tone)
        elif row and row.path in self._idle:
            self.note.say("! This does not apply with the other choices. Clear it.", "warning")
        else:
            self.note.say(for_form(row.shape.help) if row else "")

    def _cell(self, index: int, column: int) -> Cell:
        if index == len(self.rows) and self.rare:
            cells = ("▴ fewer", "") if self.is_unfolded else (f"▸ {len(self.rare)} more", ", ".join(self.rare))
            return cells[column], "guide" if column else "engine"
        if index >= len(self.rows):
            return self.appendix[index - len(self.rows) - bool(self.rare)][column], "null"
        row, problem = self.rows[index], self._problems.get(index)
        if column == 0:
            role = "warning" if row.path in self._idle else "name" if row.value or row.is_missing else "muted"
            return [(row.label, role), ("*" * row.shape.required, "warning")]
        value = self._value(row)
        if not problem:
            return value if row.value else [*value, (f"  {for_form(row.shape.help)}", "muted")]
        glyph, tone = SEVERITIES[problem.severity]
        return [(f"{glyph} ", tone), *value, (f"  {for_form(problem.message)}", tone)]

    def _value(self, row: FormRow) -> list[Piece]:
        if row.shape.is_boolean and (row.value or row.shape.default) in row.shape.choices:
            return [(f"{'■ yes' if row.is_on else '□ no':10}", "" if row.value else "muted")]
        if not isinstance(row.value, str):
            shown = (not row.value and row.shape.default) or ("" if row.shape.kind in ("text", "either") else "+ add")
            return [(f"{shown:10}", "null")]
        if row.shape.holds in ("expression", "sql"):
            return list(highlighted(row.value[:400]))
        return [(secrecy.shown(self.model.data if self.model else {}, row.path, row.shape), "")]


def _named_in(problem: Diagnostic) -> FieldPath:
    """Returns the field that a problem of the whole record asks for."""
    missing = re.match(r"'(\w+)' is missing|.* needs a `(\w+)`", problem.message)
    return (missing[1] or missing[2],) if missing else ()
