"""These functions bring up to date what the screen knows of a document: its review, and its latest run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui.host import Host
from tui.state.document import OpenDocument
from tui.state.progress import RunProgress

if TYPE_CHECKING:
    from workbench.jobs.editing.review import Review


async def current_review(app: Host, document: OpenDocument) -> Review:
    review, key = document.review, document.reviewed
    while not review or key != app.state.review_key(document):  # The user may edit while a server is slow to answer.
        key = app.state.review_key(document)
        review = await app.in_thread(
            lambda _: app.state.reviewer(document).review(document.kind, document.draft.document())
        )
    return review


async def recall_latest_run(app: Host, document: OpenDocument) -> None:
    """Shows the document's latest run if a pipeline, the scheduler or a command has started one since."""
    workspace, shown = app.state.workspace, document.run
    if shown and shown.running:
        return

    def latest(_: object) -> RunProgress | None:
        history = workspace.history
        runs = (run for run in history.runs(document.name) if run.context == workspace.context)
        if not (run := next(runs, None)) or (shown and not shown.is_behind(run)):
            return None
        is_as_run = run.started and document.draft.path.stat().st_mtime <= run.started.timestamp()
        logic = document.logic if is_as_run and not document.draft.dirty else ""
        return RunProgress.recalled(logic, run, history.steps(run.id))

    if (found := await app.in_thread(latest)) and document.run is shown:
        document.run = found
        app.state.changed()
