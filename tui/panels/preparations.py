"""This module asks for a preparation of a column or a group, shows its effect, and edits the flow."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.widget import Widget

from planner.columns.preparation import PREPARATIONS, ColumnGroup, Preparation
from tui.dialogs.dialog import Dialog
from tui.dialogs.picker import Choice, Picker
from tui.forms.dialog import FormDialog
from tui.host import Host
from tui.rows.columns import within
from tui.state.formatting import Piece
from tui.widgets.grid import Grid, Heading
from tui.widgets.lines import Note
from tui.widgets.values import value_cell
from workbench.base.cancellation import Cancellation
from workbench.base.errors import WorkbenchError
from workbench.jobs.browsing.profiles import Effect, effects
from workbench.jobs.browsing.rows import Origin, Rows
from workbench.jobs.browsing.values import column_reader
from workbench.project.editing.models import problems_of, shape_of, summary
from workbench.project.editing.preparing import prepared
from workbench.project.editing.requests import Data, applied

_ROWS = 100


async def prepare(app: Host, output: str, columns: str | ColumnGroup) -> None:
    document, is_one = app.state.document, isinstance(columns, str)
    subject = (
        columns if isinstance(columns, str) else f"{columns.pattern}{f' of type {columns.type}' * bool(columns.type)}"
    )
    offered = [
        Choice(title, title, summary(model)) for title, model in PREPARATIONS.items() if is_one or model.takes_group
    ]
    title = await app.ask(Picker(f"Prepare {subject}", offered))
    model, fields = PREPARATIONS[title], Data()
    if model.model_fields:
        form = FormDialog(
            f"{title}: {subject}",
            shape_of(model),
            {},
            lambda data: problems_of(model, data),
            go="Preview",
            document=document,
        )
        fields = await app.ask(form)
    preparation = model.model_validate(fields)
    requests, before, after = prepared(document.graph, output, preparation.content(columns))
    data = applied(document.draft.data, *requests)
    await app.ask(PreparationPreview(f"{title}: {subject}", before, data, after, preparation, columns))
    app.state.edit(*requests, select=after.partition(".")[0])


class PreparationPreview(Dialog[None]):
    """A dialog that shows each changed column before and after the preparation."""

    BINDINGS = [Binding("enter", "accept", priority=True)]
    KEYS = {"enter": "Apply", "escape": "Cancel"}

    def __init__(
        self, title: str, before: str, data: Data, after: str, preparation: Preparation, columns: str | ColumnGroup
    ) -> None:
        super().__init__(title)
        self.before, self.data, self.after = before, data, after
        self.preparation, self.columns = preparation, columns
        self.grid, self.effect, self.note = Grid(by_cell=True), Note(), Note()

    def body(self) -> Iterable[Widget]:
        return (self.grid, self.effect, self.note)

    def on_mount(self) -> None:
        self.note.say("Sampling…")
        self.run_worker(self._load())
        self.run_worker(self._count())

    def action_accept(self) -> None:
        self.finish(None)

    async def _count(self) -> None:
        """Says what happens to all the rows, since the sample seldom holds the few values that go wrong."""
        document, chosen = self.app.state.document, self.columns
        origin = Origin(document.name, document.draft.data, self.before, dict(document.parameters))
        rows = Rows(self.app.state.workspace, origin)

        def count(stop: Cancellation) -> list[Effect]:
            all = rows.columns()
            if isinstance(chosen, str):
                return effects(rows, self.preparation, [each for each in all if each.name == chosen], stop)
            return effects(rows, self.preparation, [all[at] for at in within(chosen, all)], stop)

        self.effect.say("Counting the values that would change…")
        try:
            found = await self.app.in_thread(count)
        except WorkbenchError as error:
            self.effect.say(f"✗ Over all rows: {error.diagnostics[0]}", "error")
        else:
            self.effect.show([_effect_line(found)] if found else [])

    async def _load(self) -> None:
        document = self.app.state.document
        reviewer, data = self.app.state.reviewer(document), document.draft.data
        try:
            old = await self.app.in_thread(lambda stop: reviewer.preview(data, self.before, _ROWS, stop))
            new = await self.app.in_thread(lambda stop: reviewer.preview(self.data, self.after, _ROWS, stop))
        except WorkbenchError as error:
            self.note.say(f"✗ {error}", "error")
            return
        sides = []
        for word, this, other in (("before", old, new), ("after", new, old)):
            places, values = (
                {column.name: index for index, column in enumerate(other.columns)},
                column_reader(this.table),
            )
            for index, column in enumerate(this.columns):
                twin = places.get(column.name)
                if twin is None or not this.table.column(index).equals(other.table.column(twin)):
                    sides.append(
                        (index, Heading(column.name, f"{word}: {column.type}", column.type.is_numeric), values)
                    )
        sides.sort(key=lambda side: side[0])
        rows = min(old.table.num_rows, new.table.num_rows) if sides else 0
        self.grid.show(
            [heading for _, heading, _ in sides],
            rows,
            lambda row, column: value_cell(sides[column][2](sides[column][0])[row]),
            "It changes nothing in these rows.",
        )
        self.note.say(f"It becomes part of {self.after}. Undo removes it.")


def _effect_line(found: list[Effect]) -> list[Piece]:
    changed, values = sum(each.changed for each in found), sum(each.rows for each in found)
    lost = {each.column: each.turned_null for each in found if each.turned_null}
    where = f" ({', '.join(f'{name} {count:,}' for name, count in lost.items())})" * (len(found) > 1)
    nulls = (f"! {sum(lost.values()):,} would turn null{where}.", "warning") if lost else ("None would turn null.", "")
    return [(f"Over all rows, {changed:,} of {values:,} values would change. ", ""), nulls]
