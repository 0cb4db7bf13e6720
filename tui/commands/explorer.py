"""These commands act on the entry under the tree's cursor."""

from planner.diagnostics import Problem
from tui.app import WorkbenchApp


def use(app: WorkbenchApp) -> None:
    explorer = app.main_screen.explorer
    if not (template := explorer.template(explorer.entry)):
        raise Problem("this cannot go on the canvas", "Choose a table, a file, a flow or an entry of the palette.")
    app.perform("nodes.drop", template, None)


def rename(app: WorkbenchApp) -> None:
    _on_entry(app, file="files.rename")


def duplicate(app: WorkbenchApp) -> None:
    _on_entry(app, file="files.duplicate")


def delete(app: WorkbenchApp) -> None:
    _on_entry(app, file="files.delete", connection="connections.delete")


def edit(app: WorkbenchApp) -> None:
    _on_entry(app, connection="connections.edit")


def test(app: WorkbenchApp) -> None:
    _on_entry(app, connection="connections.test")


def _on_entry(app: WorkbenchApp, **actions: str) -> None:
    entry = app.main_screen.explorer.entry
    if entry.kind not in actions:
        raise Problem(f"choose a {' or a '.join(actions)} first")
    app.perform(actions[entry.kind], entry.name)
