"""This tab lists the problems of the file or of the selection. Choosing one goes to its field."""

from dataclasses import replace
from pathlib import Path

from planner.diagnostics import Diagnostic
from tui.panels.details import DetailsPanel
from tui.panels.panel import Panel
from tui.panels.quick_fixes import choices_hint, choose, has_choices
from tui.panels.tabs import Tabs
from tui.state.document import OpenDocument
from tui.state.formatting import SEVERITIES
from tui.state.wording import for_form, place_text, problem_text
from tui.widgets.grid import Cell, Grid


class ValidationPanel(Panel):
    scope = "validation"

    def __init__(self) -> None:
        self.grid = Grid()
        super().__init__(self.grid)
        self.only_selected = False
        self.listed: list[Diagnostic] = []

    def update(self, document: OpenDocument) -> None:
        at = (*document.at, document.node) if self.only_selected and document.node else ()
        self.listed = sorted(
            (found for _, found in document.problems_at(at)), key=lambda found: list(SEVERITIES).index(found.severity)
        )
        rows: list[list[Cell]] = [
            [
                (f"{SEVERITIES[found.severity][0]} {found.severity}", found.severity),
                (_where(document, found), "name"),
                for_form(found.message),
            ]
            for found in self.listed
        ]
        self.grid.fill(
            ["", "", ""], rows, f"✓ No problems{f' in {document.node}' * bool(at)}." if document.review else "Checking…"
        )
        self.on_grid_moved()

    def on_grid_moved(self) -> None:
        found = self.listed[self.grid.row] if self.listed else None
        if found and has_choices(self.app, found):
            found = replace(found, fix=choices_hint(found))
        self.note.say(problem_text(found) if found else "", "")

    def do_filter(self) -> None:
        self.only_selected = not self.only_selected
        self.update(self.document)

    async def do_go(self) -> None:
        if not self.listed:
            return
        found, state, tabs = self.listed[self.grid.row], self.app.state, self.query_ancestor(Tabs)
        document = self.document
        if has_choices(self.app, found):
            await choose(self.app, found)
            return
        if not document.owns(found):
            if (name := Path(found.file or "").stem) in state.workspace.names():
                document = state.open(name)
            elif found.field[:1] == ("connections",) and len(found.field) > 1:
                self.app.perform("connections.edit", found.field[1])
                return
            else:
                self.app.perform("connections.settings")
                return
        place = document.place_of(found)
        depth = next(
            (n for n in range(len(place) // 2 * 2, 0, -2) if place[n - 2] in ("operators", "steps", "on_failure")), 0
        )
        document.at = place[: depth - 1] if depth else document.at
        state.select(str(place[depth - 1]) if depth else None)
        for title in ("Parameters", "Configuration", "Details"):
            if title in tabs.offered and isinstance(panel := tabs.panel(title), DetailsPanel):
                panel.update(document)
                if panel.form.go_to(place) or title == "Details":
                    tabs.switch(title, focus=True)
                    return


def _where(document: OpenDocument, found: Diagnostic) -> str:
    inside = place_text((found.operator, *found.field))
    return inside if document.owns(found) else f"{Path(found.file or '').stem}: {inside}"
