"""This tab shows sample rows of the selection, and fetches them again after every edit."""

from collections.abc import Callable
from typing import Any

from planner.columns.column import Column
from planner.diagnostics import Diagnostic
from tui.dialogs.picker import Picker, choices
from tui.dialogs.text_viewer import TextViewer
from tui.panels.columns import ask_filter, group_of, outputs_of, within
from tui.panels.panel import Panel
from tui.panels.quick_fixes import choices_hint, choose, has_choices
from tui.state.document import OpenDocument
from tui.state.formatting import pluralize
from tui.widgets.grid import Grid, Heading
from tui.widgets.lines import Line, split_lines
from tui.widgets.painting import fit
from tui.widgets.values import column_reader, value_cell
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError, WorkbenchError
from workbench.runtime.execution.profile import SampleProfile, profile, value_text
from workbench.runtime.results import Preview

ROWS = 200
PROFILED_ROWS = 10_000

_KEY_REPEAT = 0.04  # Keys repeat faster than this many seconds, so no preview starts while an arrow is held.
_BAR = 30


class DataPanel(Panel):
    scope = "data"

    def __init__(self) -> None:
        self.grid = Grid(by_cell=True)
        super().__init__(self.grid)
        self.preview: Preview | None = None
        self.at = self.filter = ""
        self._chosen = ""  # The user chose this one of an operator's several outputs.
        self._wanted = ""
        self._waits_for_consent = False
        self._open_choice: Diagnostic | None = None  # A choice would mend this problem of the preview.
        self._asked: tuple[object, ...] = ()
        self._shown: list[int] = []
        self._values: Callable[[int], list[Any]] = lambda index: []

    def update(self, document: OpenDocument) -> None:
        outputs = outputs_of(document)
        at = self._chosen if self._chosen in outputs else next(iter(outputs), "")
        asked = (at, document, document.logic, dict(document.parameters), self.app.state.generation)
        if asked != self._asked:
            moved, self._asked = document in self._asked and at not in self._asked, asked
            self.note.say(f"Sampling {at}…" if at else "")
            self.app.start(self._load(document, at, _KEY_REPEAT if moved else 0), replacing="preview")

    @property
    def column(self) -> Column:
        if not (self.preview and self._shown):
            raise RunError("there are no columns here yet")
        return self.preview.columns[self._shown[self.grid.column]]

    def reveal(self, name: str) -> None:
        """Scrolls to the column of this name, now or when it arrives."""
        self._wanted, titles = name, [heading.title for heading in self.grid.headings]
        if name in titles:
            self.grid.go(column=titles.index(name))

    async def do_filter(self) -> None:
        self.filter = await ask_filter(self.app, self.filter, self.preview.columns if self.preview else ())
        self._present()

    async def do_port(self) -> None:
        self._chosen = await self.app.ask(Picker("Output", choices(outputs_of(self.document)), current=self.at))
        self.update(self.document)

    async def do_inspect(self) -> None:
        if self._open_choice:
            await choose(self.app, self._open_choice)
            return
        if self._waits_for_consent:
            self.app.state.runs_python, self._asked = True, ()
            self.update(self.document)
            return
        column = self.column
        if self.grid.count:
            value = self._values(self._shown[self.grid.column])[self.grid.row]
            piece = ("∅ NULL", "null") if value is None else (value_text(value), "")
            await self.app.ask(TextViewer(f"{column.name}: {column.type}", split_lines([piece])))

    async def do_profile(self) -> None:
        column, index = self.column, self._shown[self.grid.column]
        reviewer, data, at = self.app.state.reviewer(self.document), self.document.draft.data, self.at
        found = await self.app.in_thread(
            lambda cancellation: profile(
                column_reader(reviewer.preview(data, at, PROFILED_ROWS, cancellation).table)(index)
            )
        )
        await self.app.ask(TextViewer(f"{column.name}: {column.type}", _profile_lines(found, column)))

    async def do_prepare(self) -> None:
        from tui.panels.preparations import prepare

        await prepare(self.app, self.at, self.column.name)

    async def do_prepare_all(self) -> None:
        from tui.panels.preparations import prepare

        await prepare(self.app, self.at, group_of(self.filter))

    async def _load(self, document: OpenDocument, at: str, pause: float) -> None:
        reviewer, data = self.app.state.reviewer(document), document.draft.data

        def sample(stop: Cancellation) -> Preview | None:
            may_run = self.app.state.runs_python or not reviewer.needs_python(data, at)
            return reviewer.preview(data, at, ROWS, stop) if may_run else None

        self._waits_for_consent, self._open_choice = False, None
        slow = self.set_timer(0.3, lambda: self._clear("Waiting for rows…") if at != self.at else None)
        try:
            if not at:
                self._clear("Select an operator to see its rows.")
                return
            preview = await self.app.in_thread(sample, after=pause)
        except WorkbenchError as error:
            found = error.diagnostics[0]
            self._open_choice = found if has_choices(self.app, found) else None
            self._clear(choices_hint(found) if self._open_choice else "No rows, until this is mended:")
            self.note.say(f"✗ {found}", "error")
            return
        except Exception:
            self._clear("The preview failed. F5 tries again.")
            self.note.say("")
            raise
        finally:
            slow.stop()
        if preview is None:  # Merely looking at a workspace must not run its code.
            self._waits_for_consent = True
            self._clear("These rows come from the workspace's Python code.")
            self.note.say("Enter, in this tab, lets previews run it.", "warning")
            return
        if at != self.at:
            self.grid.row = self.grid.column = 0
            self.grid.scroll_to(0, 0, animate=False, immediate=True)
        self.preview, self.at, self._values = preview, at, column_reader(preview.table)
        self._present()

    def _clear(self, words: str) -> None:
        self.preview, self._shown = None, []
        self.grid.fill((), (), words)

    def _present(self) -> None:
        if not (preview := self.preview):
            return
        shown = self._shown = within(group_of(self.filter), preview.columns)
        columns, values, rows = [preview.columns[index] for index in shown], self._values, preview.table.num_rows
        headings = [Heading(c.name, str(c.type), c.type.is_numeric, 60 if c.type.is_numeric else 40) for c in columns]
        self.grid.show(headings, rows, lambda row, column: value_cell(values(shown[column])[row]), "No rows.")
        if self.has_class("beside") and not self.grid.has_focus:
            self.reveal(self._wanted)
        parts = [
            f"{'first ' * (rows == ROWS)}{pluralize(rows, 'row')}{' from a sample' * preview.sampled}",
            f"{len(shown)} of {len(preview.columns)} columns match {self.filter}"
            if self.filter
            else pluralize(len(shown), "column"),
            *(["o shows another output"] if len(outputs_of(self.document)) > 1 else ()),
        ]
        self.note.show([[(self.at, "name"), (f": {', '.join(parts)}", "muted")]])


def _profile_lines(found: SampleProfile, column: Column) -> list[Line]:
    def fact(name: str, text: str) -> Line:
        return [(f"{name:10}", "muted"), (text, "")]

    def bars(title: str, counts: list[tuple[str, int]]) -> list[Line]:
        most, width = (
            max((count for _, count in counts), default=1),
            min(30, max((len(t) for t, _ in counts), default=0)),
        )
        rows = [
            [(fit(text, width + 2), ""), ("▇" * -(-count * _BAR // most), "engine"), (f" {count:,}", "muted")]
            for text, count in counts
        ]
        return [[], [(title, "heading")], *rows] if counts else []

    return [
        fact("Rows", f"{found.rows:,}, of the preview"),
        fact("Nulls", f"{found.nulls:,} ({found.nulls / max(1, found.rows):.1%})"),
        *([fact("Empty", f"{found.empty:,}")] if found.empty else ()),
        fact("Distinct", f"{found.distinct:,}"),
        *([fact("Range", " to ".join(text[:40] for text in found.range))] if found.range else ()),
        *bars("Histogram" if column.type.is_numeric or column.type.is_temporal else "Lengths", found.histogram),
        *bars("Top values", found.top),
    ]
