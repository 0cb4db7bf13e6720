"""This tab shows the selection's rows, and reads them again after every edit. A target shows its stored rows too."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from planner.diagnostics import Problem
from tui.dialogs.picker import Picker, choices
from tui.panels.columns import outputs_of
from tui.panels.panel import Panel
from tui.panels.quick_fixes import choices_hint, choose, has_choices
from tui.rows.paged import Remedy
from tui.rows.view import RowsView
from tui.state.document import OpenDocument
from tui.state.formatting import pluralize
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError, WorkbenchError
from workbench.jobs.browsing.paging import Pager
from workbench.jobs.browsing.rows import Origin, Rows, inserted
from workbench.jobs.browsing.view import View
from workbench.jobs.editing.review import Reviewer
from workbench.project.editing.requests import Data
from workbench.runtime.execution.pages import Page

ROWS = 200

_KEY_REPEAT = 0.04  # Keys repeat faster than this many seconds, so no preview starts while an arrow is held.
_ROOM_FOR_TWO = 100


class _NeedsConsent(RunError):
    """Merely looking at a workspace must not run its code."""


class _Sample(Pager):
    """The rows of a preview. They have no further pages."""

    is_partial = False  # Some source has more rows than were read.

    @property
    def length(self) -> int:
        return min(self.reach, self.size)


class OperatorRows(RowsView):
    """An operator's rows come from samples, until something is done to them or the cursor reaches their end."""

    def __init__(self) -> None:
        super().__init__()
        self.wants_all = False
        self.hint = self.wanted_column = ""

    def first_page(self, rows: Rows, cancellation: Cancellation) -> Pager:
        origin = rows.origin
        reviewer = Reviewer(rows.workspace, origin.name, origin.parameters)
        if not self.app.state.runs_python and reviewer.needs_python(origin.data, origin.at):
            raise _NeedsConsent("These rows come from the workspace's Python code.")
        if self.wants_all or rows.view.of_rows != View():
            return super().first_page(rows, cancellation)
        preview = reviewer.preview(origin.then(()).data, origin.at, ROWS + 1, cancellation)
        sample = _Sample(Page(preview.columns, preview.table, in_order=False), ROWS)
        sample.is_partial = preview.sampled
        return sample

    def remedy_for(self, error: WorkbenchError) -> Remedy | None:
        found = error.diagnostics[0]
        if isinstance(error, _NeedsConsent):
            return Remedy("Enter, in this tab, lets previews run it.", self._consent)
        return Remedy(choices_hint(found), partial(choose, self.app, found)) if has_choices(self.app, found) else None

    def arrived(self, pager: Pager) -> None:
        if not isinstance(pager, _Sample):
            super().arrived(pager)
        if self.wanted_column and not self.grid.has_focus:
            self.reveal(self.wanted_column)

    def amount(self, pager: Pager) -> str:
        if not isinstance(pager, _Sample):
            return super().amount(pager)
        return (
            f"{'first ' * (pager.total is None)}{pluralize(pager.length, 'row')}{' from a sample' * pager.is_partial}"
        )

    def remarks(self) -> list[str]:
        return [self.hint] * bool(self.hint)

    def known_total(self) -> int | None:
        return None if isinstance(self.pager, _Sample) else super().known_total()

    def fill(self) -> None:
        if isinstance(self.pager, _Sample) and self.pager.total is None and self.grid.row == ROWS - 1:
            self.read_all()
        super().fill()

    def jump(self, row: int | None = None) -> None:
        if row is None or row >= self.grid.count:
            self.read_all()
        super().jump(row)

    def read_all(self) -> None:
        if (
            isinstance(sample := self.pager, _Sample)
            and (sample.is_partial or sample.total is None)
            and not self.is_reading
        ):
            self.wants_all = True
            self.load()

    async def do_to_flow(self) -> None:
        await self.loaded()
        if not self.view.operators():
            raise Problem("nothing has been done to these rows", "Sort them, keep or drop some, or hide a column.")
        requests, last = inserted(self.app.state.document.graph, self.rows.origin.at, self.view)
        self.view, self.filter = View(), ""
        self.app.state.edit(*requests, select=last)

    async def _consent(self) -> None:
        self.app.state.runs_python = True
        self.load()


class StoredRows(RowsView):
    """The rows that a target holds now. They are counted only on request, since merely selecting it shows them."""

    def arrived(self, pager: Pager) -> None:
        if self.view.conditions:
            super().arrived(pager)

    def failed(self, error: WorkbenchError) -> None:
        found = error.diagnostics[0]
        if found.field == ("entity",) and " has no " in found.message:
            self.clear("Nothing is stored yet.")
            self.note.show([[(self.subject, "name")]])
        else:
            super().failed(error)


class DataPanel(Panel):
    scope = "data"

    def __init__(self) -> None:
        self.rows, self.stored = OperatorRows(), StoredRows(classes="second")
        self.grid = self.rows.grid
        super().__init__(self.grid, self.rows.note)
        self.at = ""
        self._chosen = ""  # The user chose this one of an operator's several outputs.
        self._asked: tuple[object, ...] = ()
        self._stored_asked: tuple[object, ...] = ()
        self._target: Data | None = None
        self._shows_stored = False  # Where there is room for one grid only, it is that of the stored rows.

    def compose(self) -> ComposeResult:
        yield Horizontal(self.rows, self.stored)

    def on_mount(self) -> None:
        self.update(self.document)

    def on_resize(self) -> None:
        self._arrange()

    def update(self, document: OpenDocument) -> None:
        if not self.rows.is_attached:
            return
        outputs, rows = outputs_of(document), self.rows
        at = self._chosen if self._chosen in outputs else next(iter(outputs), "")
        asked = (at, document, document.logic, dict(document.parameters), self.app.state.generation)
        if asked == self._asked:
            return
        moved = document in self._asked and at != self.at
        if asked[:2] != self._asked[:2]:
            rows.reset()
            rows.wants_all = self._shows_stored = False
        self._asked, self.at = asked, at
        node = document.graph.nodes.get(at, {})
        self._target = node if node.get("type") == "target" and node.get("connection") and node.get("entity") else None
        rows.subject, rows.origin = at, Origin(document.name, document.draft.data, at, dict(document.parameters))
        if at:
            rows.load(pause=_KEY_REPEAT if moved else 0)
        else:
            rows.stop()
            rows.clear("Select an operator to see its rows.")
            rows.note.say("")
        self._arrange()

    def reveal(self, name: str) -> None:
        """Scrolls to the column of this name, now or when it arrives."""
        self.rows.wanted_column = name
        self.rows.reveal(name)

    async def do_port(self) -> None:
        if self._target:
            self._shows_stored = not self.stored.grid.has_focus
            self._arrange()
            self.screen.set_focus(self.main)
        else:
            self._chosen = await self.app.ask(Picker("Output", choices(outputs_of(self.document)), current=self.at))
            self.update(self.document)

    def do_all_rows(self) -> None:
        self.rows.read_all()

    async def do_prepare(self) -> None:
        from tui.panels.preparations import prepare

        await prepare(self.app, self.at, (await self._incoming().column()).name)

    async def do_prepare_all(self) -> None:
        from tui.panels.preparations import prepare

        await prepare(self.app, self.at, self._incoming().view.group)

    def _incoming(self) -> OperatorRows:
        if self.stored.grid.has_focus:
            raise Problem("stored rows cannot be prepared", "Press o for the rows that arrive.")
        return self.rows

    def _arrange(self) -> None:
        if not (document := self.app.state.current) or not self.rows.is_attached:
            return
        has_room, had_focus = self.size.width >= _ROOM_FOR_TWO, self.has_focus_within
        self.stored.display = bool(self._target) and (has_room or self._shows_stored)
        self.rows.display = has_room or not self.stored.display
        self.main = self.stored.grid if self._target and self._shows_stored else self.grid
        if had_focus and not all(each.display for each in (self.rows, self.stored) if each.grid.has_focus):
            self.screen.set_focus(self.main)
        others = "o shows another output" * (len(outputs_of(document)) > 1)
        self.rows.hint = ("incoming" if has_room else "o shows the stored rows") if self._target else others
        self.rows.describe()
        if self._target and self.stored.display:
            self._read_stored(document, self._target)
        else:
            self.stored.stop()
            self._stored_asked = ()

    def _read_stored(self, document: OpenDocument, target: Data) -> None:
        source = {"type": "source"} | {key: target[key] for key in ("connection", "entity", "format") if key in target}
        data = {key: value for key, value in document.draft.data.items() if key in ("parameters", "engine")}
        origin = Origin(document.name, data | {"operators": {self.at: source}}, self.at, dict(document.parameters))
        if (asked := (origin, self.app.state.generation)) != self._stored_asked:
            if origin != self.stored.origin:
                self.stored.reset()
                self.stored.clear("")
            self._stored_asked, self.stored.origin = asked, origin
            self.stored.subject = f"Stored in {target['entity']}"
            self.stored.load(pause=_KEY_REPEAT)
