"""Looking into past runs, and taking them up again."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planner.diagnostics import Problem
from tui.operations.board import chosen, close_boards
from tui.operations.run_view import RunView
from tui.state.sheet import Sheet

if TYPE_CHECKING:
    from tui.app import WorkbenchApp


async def show(app: WorkbenchApp) -> None:
    """A run; or within one, the run that a step started."""
    entry = chosen(app)
    id = entry if isinstance(entry, str) else getattr(entry, "child", None) or getattr(entry, "id", None)
    if not id or (isinstance(app.screen, RunView) and id == app.screen.run_id):
        raise Problem("this started no other run")
    await app.ask(RunView(id))


async def resume(app: WorkbenchApp) -> None:
    from tui.commands import running

    id = chosen_run(app)
    await running.resume(app, await open_run(app, id), id)


def review(app: WorkbenchApp) -> None:
    app.perform("held.review", chosen_run(app))


def chosen_run(app: WorkbenchApp) -> str:
    return app.screen.run_id if isinstance(app.screen, RunView) else str(chosen(app))


async def open_run(app: WorkbenchApp, id: str) -> Sheet:
    """Goes to the file that the run is of, to watch it there."""
    history = app.desk.workspace.history
    run = await app.in_thread(lambda _: history.outermost(history.run(id)))
    sheet = app.desk.open(run.name.partition("@")[0])
    close_boards(app)
    return sheet
