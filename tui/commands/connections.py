"""These commands edit the connections, the contexts and the rest of `workbench.yaml`, and save at once."""

from planner.diagnostics import Problem
from tui.app import WorkbenchApp
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from tui.forms.dialog import FormDialog
from workbench.jobs.editing.catalogue import connection_shapes, settings_shape
from workbench.jobs.editing.renaming import users_of
from workbench.project.editing import connections
from workbench.project.editing.requests import Data, Drop, Put, Request


async def add(app: WorkbenchApp) -> None:
    def check(name: str) -> None:
        if not name.replace("-", "_").isidentifier():
            raise Problem("a name is letters, digits and underscores")
        if app.state.opened and name in app.state.opened.settings.connections:
            raise Problem(f"there is already a connection '{name}'")

    type = await app.ask(
        Picker("Connect to", [Choice(key, key, shape.help) for key, shape in connection_shapes().items()])
    )
    name = await app.ask(Prompt("Name of the connection", check=check, note="Flows use it by this name."))
    await _fill_in(app, name, {"type": type})


async def edit(app: WorkbenchApp, name: str) -> None:
    written = app.state.workspace.settings.connections[name]
    if written.get("type") not in connection_shapes():
        written = written | {"type": await app.ask(Picker("Type", [Choice(key, key) for key in connection_shapes()]))}
    await _fill_in(app, name, written)


async def delete(app: WorkbenchApp, name: str) -> None:
    drafts = {other: document.draft.data for other, document in app.state.documents.items()}
    if users := users_of(app.state.workspace, name, drafts):
        note = f"It is used by {', '.join(users)}, which will fail without it."
        offered = [Choice("Keep it", False), Choice("Remove it anyway", True, "Its data is not touched")]
    else:
        note, offered = "Nothing uses it.", [Choice("Remove", True, "Its data is not touched")]
    if await app.ask(Picker(f"Remove the connection {name}?", offered, note=note)):
        remove_setting(app, "connections", name)


async def test(app: WorkbenchApp, name: str) -> None:
    from workbench.runtime.connection_check import probe

    workspace = app.state.workspace
    app.tell(f"{name}: {await app.in_thread(lambda _: probe(workspace.runtime().connectors[name]))}")


async def switch_context(app: WorkbenchApp) -> None:
    workspace = app.state.workspace
    offered = [Choice("default", None, "No overrides"), *(Choice(name, name) for name in workspace.settings.contexts)]
    app.tasks.reopen(await app.ask(Picker("Context", offered, current=workspace.context)))


async def settings(app: WorkbenchApp) -> None:
    old, hidden = app.state.workspace.settings_document.data, ("format", "connections")
    new = await app.ask(FormDialog("Workspace", settings_shape(), old, connections.settings_problems, hidden=hidden))
    changed = [key for key in old | new if old.get(key) != new.get(key)]
    change_settings(app, *(Put((key,), new[key]) if key in new else Drop((key,)) for key in changed))


def refresh(app: WorkbenchApp) -> None:
    app.tasks.reopen(app.state.workspace.context)


async def _fill_in(app: WorkbenchApp, name: str, written: Data) -> None:
    async def attempt(data: Data) -> str:
        return await app.in_thread(lambda _: connections.check_connection(app.state.root, name, data))

    shape, title = connection_shapes()[written["type"]], f"{name} ({written['type']})"
    data = await app.ask(FormDialog(title, shape, written, connections.problems, hidden=("type",), test=attempt))
    app.tasks.ensure_workspace()
    change_settings(app, Put(("connections", name), data))


def remove_setting(app: WorkbenchApp, *path: str) -> None:
    app.state.removal = connections.remove_setting(app.state.workspace, path)
    app.tell(f"Removed {path[-1]}. Undo brings it back, and a copy is in .workbench/deleted.")
    refresh(app)


def change_settings(app: WorkbenchApp, *requests: Request) -> None:
    connections.change_settings(app.state.root, *requests)
    refresh(app)
