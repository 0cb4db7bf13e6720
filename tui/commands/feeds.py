"""A feed's controls, for the open one or for the one chosen in the list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui.commands.files import save
from tui.dialogs.picker import Choice, Picker
from tui.operations.board import chosen, close_boards, reload
from workbench.jobs import feeds

if TYPE_CHECKING:
    from tui.app import WorkbenchApp


def show(app: WorkbenchApp) -> None:
    if app.screen is not app.studio:
        app.desk.open(chosen(app))
        close_boards(app)
        app.studio.tabs.switch("Status", focus=True)


async def start(app: WorkbenchApp) -> None:
    workspace, name = app.desk.workspace, _name(app)
    if (sheet := app.desk.sheets.get(name)) and sheet.draft.dirty:
        await save(app, sheet)
    await app.in_thread(lambda _: feeds.start(workspace, name))
    _done(app, f"Started {name}. The scheduler runs it.")


async def stop(app: WorkbenchApp) -> None:
    workspace, name = app.desk.workspace, _name(app)
    ways = [Choice("Stop", False, "A run that is under way goes on to its end"), Choice("Stop now", True, "Cancels it")]
    force = await app.ask(Picker(f"Stop {name}", ways))
    await app.in_thread(lambda _: feeds.stop(workspace, name, force))
    _done(app, f"Stopped {name}")


async def reset(app: WorkbenchApp) -> None:
    workspace, name = app.desk.workspace, _name(app)
    ways = [
        Choice("Reset", False, "Forgets what it took, and so takes all again"),
        Choice("Reset and purge", True, "Also empties its table, or deletes the files that it wrote"),
    ]
    purge = await app.ask(Picker(f"Reset {name}?", ways))
    await app.in_thread(lambda _: feeds.reset(workspace, name, purge))
    _done(app, f"Reset {name}")


def _name(app: WorkbenchApp) -> str:
    return app.desk.sheet.name if app.screen is app.studio else str(chosen(app))


def _done(app: WorkbenchApp, words: str) -> None:
    app.tell(words)
    app.upkeep.forget()
    reload(app)
