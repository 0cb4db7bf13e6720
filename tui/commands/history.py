"""These commands show past runs, and resume them."""

from planner.diagnostics import Problem
from tui.app import WorkbenchApp
from tui.screens.list_screen import chosen, close_lists
from tui.screens.run_view import RunView
from tui.state.document import OpenDocument


async def show(app: WorkbenchApp) -> None:
    """Shows the chosen run. Within a run, it shows the run that the chosen step started."""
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


async def open_run(app: WorkbenchApp, id: str) -> OpenDocument:
    """Opens the flow or pipeline of a run, so that the run can be watched there."""
    history = app.state.workspace.history
    run = await app.in_thread(lambda _: history.outermost(history.run(id)))
    document = app.state.open(run.name.partition("@")[0])
    close_lists(app)
    return document
