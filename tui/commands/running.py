"""Starting, watching, pausing and cancelling runs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tui.background import cancel_soon, in_thread
from tui.commands.files import save
from tui.forms.dialog import FormDialog
from tui.state.progress import RunProgress
from tui.state.sheet import Sheet
from tui.state.words import counted, duration
from workbench.base.errors import RunError, WorkbenchError
from workbench.project.editing.run_form import RunForm
from workbench.runtime.history.recording import message_of, status_of

if TYPE_CHECKING:
    from tui.app import WorkbenchApp

_REDRAW_SECONDS = 0.1


async def run(
    app: WorkbenchApp, more: dict[str, Any] | None = None, with_options: bool = False, version: str = ""
) -> None:
    """Saves first, since it is the files that run, here as in batch."""
    sheet, workspace = app.desk.sheet, app.desk.workspace
    if sheet.kind == "feed":
        from workbench.jobs.feeds import run_once

        await save_all(app, sheet)
        await watch(
            app, sheet, lambda run: run_once(workspace, sheet.name, listener=run.listen, cancellation=run.cancellation)
        )
        return
    holder, name = workspace.resolve(version or sheet.name)
    form = RunForm(workspace, holder.document(name).data if version else sheet.draft.data, with_options)
    given = form.known(sheet.parameters)
    if form.shape.members():
        given = await app.ask(FormDialog(f"Run {version or name}", form.shape, given, form.problems, go="Run"))
    sheet.parameters, options = form.split(given)
    options |= more or {}
    if sheet.kind == "pipeline" and not version:
        options["breakpoints"] = sheet.stops
    await save_all(app, sheet)
    await watch(
        app,
        sheet,
        lambda run: workspace.run(
            version or name, sheet.parameters, listener=run.listen, cancellation=run.cancellation, **options
        ),
    )


async def run_with(app: WorkbenchApp) -> None:
    await run(app, with_options=True)


async def go_on(app: WorkbenchApp, step: bool = False) -> None:
    sheet = app.desk.sheet
    if sheet.run:
        await resume(app, sheet, sheet.run.result.id, step)


async def step(app: WorkbenchApp) -> None:
    await go_on(app, step=True)


async def resume(app: WorkbenchApp, sheet: Sheet, id: str, step: bool = False) -> None:
    from tui.dialogs.prompt import Prompt
    from workbench.jobs import pipelines

    workspace = app.desk.workspace
    record = await app.in_thread(lambda _: workspace.history.outermost(workspace.history.run(id)))
    secrets = {
        name: sheet.parameters.get(name) or await app.ask(Prompt(name, note="Secrets are not stored.", secret=True))
        for name in record.options.get("withheld", ())
    }
    stops = sheet.stops
    await save_all(app, sheet)
    await watch(
        app,
        sheet,
        lambda run: pipelines.resume(
            workspace, id, secrets, run.listen, run.cancellation, breakpoints=stops, step=step
        ),
        goes_on=True,
    )


def cancel(app: WorkbenchApp) -> None:
    if run := app.desk.sheet.run:
        run.summary = "Cancelling…"
        cancel_soon(run.cancellation)


async def operations(app: WorkbenchApp, view: str = "History") -> None:
    from tui.operations.screen import Operations

    await app.ask(Operations(view))


async def inspect(app: WorkbenchApp) -> None:
    from tui.operations.run_view import RunView

    run = app.desk.sheet.run
    if not (run and run.result):
        await operations(app)
    elif run.status == "HELD":
        app.perform("held.review", run.result.id)
    else:
        await app.ask(RunView(run.result.id))


def publish(app: WorkbenchApp) -> None:
    app.perform("versions.publish", app.desk.sheet.name)


def schedule(app: WorkbenchApp) -> None:
    app.perform("schedules.add", app.desk.sheet.name)


async def watch(app: WorkbenchApp, sheet: Sheet, start: Callable[[RunProgress], Any], goes_on: bool = False) -> None:
    def work(_: object) -> Any:
        try:
            return start(progress)
        finally:
            progress.ended.set()

    def redraw() -> None:
        progress.catch_up()
        app.desk.changed()

    if sheet.run and sheet.run.running:
        raise RunError(f"{sheet.name} is running already")
    progress = RunProgress(sheet.logic)
    if goes_on and sheet.run and sheet.run.status == "PAUSED":
        progress.parts = sheet.run.parts
    sheet.run = progress
    app.studio.tabs.switch("Run")
    timer = app.set_interval(_REDRAW_SECONDS, redraw)
    try:
        result = await in_thread(work, progress.cancellation)
        progress.finish(str(result.status), _summary(result), result)
    except Exception as error:
        result = getattr(error, "result", None)
        progress.finish(str(getattr(result, "status", status_of(error))), message_of(error), result)
        if sheet is not app.desk.current or not isinstance(error, WorkbenchError):
            raise
    finally:
        timer.stop()
        app.upkeep.forget()


async def save_all(app: WorkbenchApp, sheet: Sheet) -> None:
    """The sheet, and the open files that it calls."""
    from workbench.project.editing.files import calls

    pending, seen = [sheet], {sheet.name}
    while pending:
        if (each := pending.pop()).draft.dirty:
            await save(app, each)
        called = {name for _, name in calls(each.kind, each.draft.data)} - seen
        seen |= called
        pending += [app.desk.sheets[name] for name in called & app.desk.sheets.keys()]


def _summary(result: Any) -> str:
    if hasattr(result, "rows_moved"):
        written = counted(result.rows_written, "row")
        words = f"{written} written and {result.rows_moved:,} moved, in {duration(result.seconds)}"
    elif hasattr(result, "rows_written"):
        words = f"{counted(result.rows_written, 'row')} written, in {counted(len(result.files), 'file')}"
    else:
        words = f"run {result.id}"
    return f"{words}. Enter, in this tab, reviews it." if result.status == "HELD" else words
