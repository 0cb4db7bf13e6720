"""These commands start, watch, pause and cancel runs."""

from collections.abc import Callable
from typing import Any

from tui.app import WorkbenchApp
from tui.commands.history import open_run
from tui.commands.saving import save_for_use
from tui.forms.dialog import FormDialog
from tui.state.document import OpenDocument
from tui.state.outcomes import canceled_words, result_words
from tui.state.progress import RunProgress
from tui.threads import cancel_soon, in_thread
from workbench.api import Workspace
from workbench.base.errors import RunError, WorkbenchError
from workbench.project.editing.run_form import RunForm
from workbench.runtime.history.recording import message_of, status_of

_REDRAW_SECONDS = 0.1


async def run(
    app: WorkbenchApp, more: dict[str, Any] | None = None, with_options: bool = False, version: str = ""
) -> None:
    """Saves the document and runs it, since the screen runs the same files as a batch run does."""
    document, workspace = app.state.document, app.state.workspace
    if document.kind == "feed":
        from workbench.jobs.feeds import run_once

        await save_for_use(app, document.name)
        await watch(
            app,
            document,
            lambda run: run_once(workspace, document.name, listener=run.listen, cancellation=run.cancellation),
        )
        return
    holder, name = workspace.resolve(version or document.name)
    form = RunForm(workspace, holder.document(name).data if version else document.draft.data, with_options)
    given = form.known(document.parameters)
    if form.shape.members():
        given = await app.ask(FormDialog(f"Run {version or name}", form.shape, given, form.problems, go="Run"))
    document.parameters, options = form.split(given)
    options |= more or {}
    if document.kind == "pipeline" and not version:
        options["breakpoints"] = document.active_breakpoints
    if not version:
        await save_for_use(app, document.name)
    await watch(
        app,
        document,
        lambda run: workspace.run(
            version or name, document.parameters, listener=run.listen, cancellation=run.cancellation, **options
        ),
    )


async def run_with(app: WorkbenchApp) -> None:
    await run(app, with_options=True)


async def go_on(app: WorkbenchApp, step: bool = False) -> None:
    document = app.state.document
    if document.run:
        await resume(app, document, document.run.result.id, step)


async def resume_failed(app: WorkbenchApp) -> None:
    """Resumes the run. If a pipeline started it, that pipeline's run is resumed."""
    if run := app.state.document.run:
        await resume(app, await open_run(app, run.result.id), run.result.id)


async def step(app: WorkbenchApp) -> None:
    await go_on(app, step=True)


async def resume(app: WorkbenchApp, document: OpenDocument, id: str, step: bool = False) -> None:
    from tui.dialogs.prompt import Prompt
    from workbench.jobs import pipelines

    workspace = app.state.workspace
    record = await app.in_thread(lambda _: workspace.history.outermost(workspace.history.run(id)))
    secrets = {
        name: document.parameters.get(name) or await app.ask(Prompt(name, note="Secrets are not stored.", secret=True))
        for name in record.options.get("withheld", ())
    }
    active_breakpoints = document.active_breakpoints
    if "@" not in record.name:
        await save_for_use(app, document.name)
    await watch(
        app,
        document,
        lambda run: pipelines.resume(
            workspace, id, secrets, run.listen, run.cancellation, breakpoints=active_breakpoints, step=step
        ),
        goes_on=True,
    )


def cancel(app: WorkbenchApp) -> None:
    if run := app.state.document.run:
        run.summary = "Cancelling…"
        cancel_soon(run.cancellation)


async def operations(app: WorkbenchApp, view: str = "History") -> None:
    from tui.screens.operations import OperationsScreen

    await app.ask(OperationsScreen(view))


async def inspect(app: WorkbenchApp) -> None:
    from tui.screens.run_view import RunView

    run = app.state.document.run
    if not (run and run.result):
        await operations(app)
    elif run.status == "HELD":
        app.perform("held.review", run.result.id)
    else:
        await app.ask(RunView(run.result.id))


def publish(app: WorkbenchApp) -> None:
    app.perform("versions.publish", app.state.document.name)


def schedule(app: WorkbenchApp) -> None:
    app.perform("schedules.add", app.state.document.name)


async def watch(
    app: WorkbenchApp, document: OpenDocument, start: Callable[[RunProgress], Any], goes_on: bool = False
) -> None:
    def work(_: object) -> Any:
        try:
            _expect(progress, document, workspace)
            return start(progress)
        finally:
            progress.ended.set()

    def redraw() -> None:
        progress.catch_up()
        app.state.changed()

    if document.run and document.run.running:
        raise RunError(f"{document.name} is running already")
    progress, workspace = RunProgress(document.logic), app.state.workspace
    if goes_on and document.run and document.run.status == "PAUSED":
        progress.parts = document.run.parts
    document.run = progress
    app.main_screen.tabs.switch("Run")
    timer = app.set_interval(_REDRAW_SECONDS, redraw)
    try:
        result = await in_thread(work, progress.cancellation)
        progress.finish(str(result.status), result_words(result), result)
    except Exception as error:
        result = getattr(error, "result", None)
        status = str(getattr(result, "status", status_of(error)))
        progress.finish(
            status, canceled_words(document, progress) if status == "CANCELED" else message_of(error), result
        )
        if document is not app.state.current or not isinstance(error, WorkbenchError):
            raise
    finally:
        timer.stop()
        app.tasks.forget()


def _expect(progress: RunProgress, document: OpenDocument, workspace: Workspace) -> None:
    """Tells the progress what the plan and the last success lead one to expect."""
    plan = document.review and document.review.plan
    progress.stages = {stage.name: stage.estimated_rows or 1 for stage in plan.stages} if plan else {}
    successes = workspace.history.runs(document.name, "SUCCESS", limit=1)
    progress.usual_seconds = successes[0].seconds if successes else None
    if isinstance(steps := document.draft.data.get("steps"), dict):
        took = {step.name: step.seconds or 0 for run in successes for step in workspace.history.steps(run.id)}
        progress.steps = {name: took.get(name) for name in steps}
