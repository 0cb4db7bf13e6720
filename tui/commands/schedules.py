"""These commands edit the schedules in `workbench.yaml`."""

from dataclasses import replace

from planner.diagnostics import Problem
from tui.app import WorkbenchApp
from tui.commands.connections import change_settings, remove_setting
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from tui.forms.dialog import FormDialog
from tui.screens.list_screen import chosen, reload
from workbench.project.editing.models import problems_of, shape_of
from workbench.project.editing.requests import Data, Drop, Put, value_at
from workbench.project.schedules import Schedule


async def add(app: WorkbenchApp, run: str = "") -> None:
    def check(name: str) -> None:
        if not name.strip() or name in app.state.workspace.settings.schedules:
            raise Problem("it needs a name of its own")

    name = await app.ask(Prompt("Name of the schedule", run.replace("@", "_"), check=check))
    await _fill_in(app, name, {"run": run} if run else {})


async def edit(app: WorkbenchApp) -> None:
    name = chosen(app)
    await _fill_in(app, name, value_at(app.state.workspace.settings_document.data, ("schedules", name)))


def toggle(app: WorkbenchApp) -> None:
    path = ("schedules", name := chosen(app), "enabled")
    change_settings(app, Put(path, "false") if app.state.workspace.settings.schedules[name].enabled else Drop(path))
    reload(app)


async def delete(app: WorkbenchApp) -> None:
    name = chosen(app)
    await app.ask(Picker(f"Delete the schedule {name}?", [Choice("Delete", True)]))
    remove_setting(app, "schedules", name)


async def _fill_in(app: WorkbenchApp, name: str, written: Data) -> None:
    workspace, shape = app.state.workspace, shape_of(Schedule)
    offered = {
        "run": (*workspace.names("pipeline"), *workspace.names("flow")),
        "context": tuple(workspace.settings.contexts),
    }
    members = {key: replace(each, choices=offered.get(key, each.choices)) for key, each in shape.members().items()}
    form = FormDialog(
        f"Schedule {name}", replace(shape, members=lambda: members), written, lambda data: problems_of(Schedule, data)
    )
    change_settings(app, Put(("schedules", name), await app.ask(form)))
