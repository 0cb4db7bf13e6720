"""All the file's problems, or the selection's. Choosing one goes to its field."""

from pathlib import Path

from planner.diagnostics import Diagnostic
from tui.panels.choosing import choose, has_choices, invitation
from tui.panels.details import Details
from tui.panels.panel import Panel
from tui.state.sheet import Sheet
from tui.state.words import SEVERITIES
from tui.widgets.grid import Cell, Grid


class Validation(Panel):
    scope = "validation"

    def __init__(self) -> None:
        self.grid = Grid()
        super().__init__(self.grid)
        self.only_selected = False
        self.listed: list[Diagnostic] = []

    def update(self, sheet: Sheet) -> None:
        at = (*sheet.at, sheet.node) if self.only_selected and sheet.node else ()
        self.listed = sorted(
            (found for _, found in sheet.problems_at(at)), key=lambda found: list(SEVERITIES).index(found.severity)
        )
        rows: list[list[Cell]] = [
            [
                (f"{SEVERITIES[found.severity][0]} {found.severity}", found.severity),
                (_where(sheet, found), "name"),
                found.message,
            ]
            for found in self.listed
        ]
        self.grid.fill(
            ["", "", ""], rows, f"✓ No problems{f' in {sheet.node}' * bool(at)}." if sheet.review else "Checking…"
        )
        self.on_grid_moved()

    def on_grid_moved(self) -> None:
        found = self.listed[self.grid.row] if self.listed else None
        fix = found and (invitation(found) if has_choices(self.app, found) else found.fix)
        self.note.say(f"{found.message.rstrip('.')}. {fix or ''}" if found else "", "")

    def do_filter(self) -> None:
        self.only_selected = not self.only_selected
        self.update(self.sheet)

    async def do_go(self) -> None:
        if not self.listed:
            return
        found, desk, tabs = self.listed[self.grid.row], self.app.desk, self.app.studio.tabs
        sheet = self.sheet
        if has_choices(self.app, found):
            await choose(self.app, found)
            return
        if not sheet.owns(found):
            if (name := Path(found.file or "").stem) in desk.workspace.names():
                sheet = desk.open(name)
            elif found.field[:1] == ("connections",) and len(found.field) > 1:
                self.app.perform("connections.edit", found.field[1])
                return
            else:
                self.app.perform("connections.settings")
                return
        place = sheet.place_of(found)
        depth = next(
            (n for n in range(len(place) // 2 * 2, 0, -2) if place[n - 2] in ("operators", "steps", "on_failure")), 0
        )
        sheet.at = place[: depth - 1] if depth else sheet.at
        desk.select(str(place[depth - 1]) if depth else None)
        for title in ("Parameters", "Configuration", "Details"):
            if title in tabs.offered and isinstance(panel := tabs.panel(title), Details):
                panel.update(sheet)
                if panel.form.go_to(place) or title == "Details":
                    tabs.switch(title, focus=True)
                    return


def _where(sheet: Sheet, found: Diagnostic) -> str:
    inside = ".".join(str(part) for part in (found.operator, *found.field) if part is not None)
    return inside if sheet.owns(found) else f"{Path(found.file or '').stem}: {inside}"
