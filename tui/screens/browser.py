"""The browser shows the rows of one table or file."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from textual.widget import Widget

from planner.diagnostics import Diagnostic
from tui.dialogs.picker import Choice, Picker
from tui.rows.paged import Remedy
from tui.rows.view import RowsView
from tui.screens.full_screen import FullScreen
from workbench.base.errors import WorkbenchError
from workbench.jobs.browsing.rows import Origin
from workbench.project.editing.requests import Put, applied


class TableRows(RowsView):
    """The rows of a table. What the user settles about reading it goes into its source, and so into a flow."""

    def __init__(self, connection: str, entity: str) -> None:
        super().__init__()
        self.subject, self.origin = entity, Origin.of_table(connection, entity)

    def remedy_for(self, error: WorkbenchError) -> Remedy | None:
        if (found := error.diagnostics[0]).choices:
            return Remedy(f"Enter shows what each {found.field[-1]} gives.", partial(self._choose, found))
        return None

    async def _choose(self, found: Diagnostic) -> None:
        offered = [Choice(value, value, gives) for value, gives in found.choices]
        picker = Picker(f"Which {found.field[-1]}?", offered, note=found.message, typed="last")
        self._read_with(found.field, await self.app.ask(picker))

    def _read_with(self, field: tuple[str | int, ...], value: Any) -> None:
        origin = self.rows.origin
        source = origin.at.partition(".")[0]
        self.origin = replace(origin, data=applied(origin.data, Put(("operators", source, *field), value)))
        self.load()


class BrowserScreen(FullScreen):
    scope = "screen"

    def __init__(self, connection: str, entity: str) -> None:
        super().__init__(f"{connection}: {entity}")
        self.rows = TableRows(connection, entity)

    def body(self) -> Iterable[Widget]:
        return (self.rows,)

    def on_mount(self) -> None:
        self.rows.load()

    def do_cancel(self) -> None:
        self.rows.cancel()

    def do_refresh(self) -> None:
        self.app.state.workspace.runtime().forget()
        self.rows.load()
