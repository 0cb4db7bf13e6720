"""These commands publish, compare, run and delete versions."""

from tui.app import WorkbenchApp
from tui.commands import running
from tui.commands.files import coloured_difference
from tui.commands.saving import save_for_use
from tui.dialogs.picker import Choice, Picker, choices
from tui.dialogs.prompt import Prompt
from tui.dialogs.text_viewer import TextViewer
from tui.screens.list_screen import chosen, close_lists, reload
from workbench.jobs.publishing import comparing, freezing
from workbench.project.versions import list_versions


async def publish(app: WorkbenchApp, name: str | None = None) -> None:
    workspace = app.state.workspace
    design = name or str(
        await app.ask(Picker("Publish", choices([*workspace.names("pipeline"), *workspace.names("flow")])))
    )
    comment = await app.ask(Prompt(f"Publish {design}", note="A comment, if you like."))
    await save_for_use(app, design)
    app.tell(f"Published {await app.in_thread(lambda _: freezing.publish(workspace, design, comment or None))}")
    reload(app)


async def compare(app: WorkbenchApp) -> None:
    workspace, version = app.state.workspace, chosen(app)
    others = [str(each) for each in list_versions(workspace.root, version.partition("@")[0]) if str(each) != version]
    other = await app.ask(Picker(f"Compare {version} with", [Choice("the design", None), *choices(reversed(others))]))
    text = await app.in_thread(lambda _: comparing.compare(workspace, version, other))
    lines = coloured_difference(text.splitlines()) or [[("They are the same.", "muted")]]
    await app.ask(TextViewer(f"From {version} to {other or 'the design'}", lines))


async def run(app: WorkbenchApp) -> None:
    version = chosen(app)
    app.state.open(version.partition("@")[0])
    close_lists(app)
    await running.run(app, with_options=True, version=version)


def schedule(app: WorkbenchApp) -> None:
    app.perform("schedules.add", chosen(app))


async def delete(app: WorkbenchApp) -> None:
    workspace, version = app.state.workspace, chosen(app)
    await app.ask(Picker(f"Delete {version}?", [Choice("Delete", True)]))
    await app.in_thread(lambda _: freezing.delete_version(workspace, version))
    reload(app)
