"""These commands control the open feed, or the one that is chosen in the list."""

from tui.app import WorkbenchApp
from tui.commands.saving import save_for_use
from tui.dialogs.picker import Choice, Picker
from tui.screens.list_screen import chosen, close_lists, reload
from workbench.jobs import feeds


def show(app: WorkbenchApp) -> None:
    if app.screen is not app.main_screen:
        app.state.open(chosen(app))
        close_lists(app)
        app.main_screen.tabs.switch("Status", focus=True)


async def start(app: WorkbenchApp) -> None:
    workspace, name = app.state.workspace, _name(app)
    await save_for_use(app, name)
    await app.in_thread(lambda _: feeds.start(workspace, name))
    _done(app, f"Started {name}. The scheduler runs it.")


async def stop(app: WorkbenchApp) -> None:
    workspace, name = app.state.workspace, _name(app)
    ways = [Choice("Stop", False, "A run that is under way goes on to its end"), Choice("Stop now", True, "Cancels it")]
    force = await app.ask(Picker(f"Stop {name}", ways))
    await app.in_thread(lambda _: feeds.stop(workspace, name, force))
    _done(app, f"Stopped {name}")


async def reset(app: WorkbenchApp) -> None:
    workspace, name = app.state.workspace, _name(app)
    ways = [
        Choice("Reset", False, "Forgets what it took, and so takes all again"),
        Choice("Reset and purge", True, "Also empties its table, or deletes the files that it wrote"),
    ]
    purge = await app.ask(Picker(f"Reset {name}?", ways))
    await app.in_thread(lambda _: feeds.reset(workspace, name, purge))
    _done(app, f"Reset {name}")


def _name(app: WorkbenchApp) -> str:
    return app.state.document.name if app.screen is app.main_screen else str(chosen(app))


def _done(app: WorkbenchApp, words: str) -> None:
    app.tell(words)
    app.tasks.forget()
    reload(app)
