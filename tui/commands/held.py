"""These commands review a held run, and commit or reject it."""

from collections.abc import Iterator

from rich.cells import cell_len

from planner.diagnostics import Problem
from tui.app import WorkbenchApp
from tui.commands.history import chosen_run, open_run
from tui.commands.running import watch
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.text_viewer import TextViewer
from tui.widgets.lines import Line
from tui.widgets.painting import fit
from workbench.jobs import held
from workbench.jobs.pipelines.review import held_steps
from workbench.runtime.writing.review import KINDS, HeldReview

_MARKS = {"new": ("+", "success"), "before": ("<", "muted"), "changed": (">", "warning"), "deleted": ("-", "error")}


async def review(app: WorkbenchApp, id: str | None = None) -> None:
    workspace, run = app.state.workspace, id or chosen_run(app)
    found, steps = await app.in_thread(lambda _: (held.reviews(workspace, run), held_steps(workspace.history, run)))
    if not (found or steps):
        raise Problem(f"run {run} holds nothing")
    lines = [line for reviews in found.values() for each in reviews for line in _lines(each)]
    for step in steps:
        lines += [[(step.step, "heading"), (f"  {step.type}", "muted")]]
        lines += [[(f"  {text}", "")] for text in (*step.lines, "")]
    answer = await app.ask(TextViewer(f"Held run {run}", lines, {"c": "Commit", "x": "Reject"}))
    await (reject(app, run) if answer == "x" else _commit(app, run))


async def reject(app: WorkbenchApp, id: str | None = None) -> None:
    workspace, run = app.state.workspace, id or chosen_run(app)
    await app.ask(Picker(f"Reject run {run}?", [Choice("Reject", True, "Its staged rows are discarded")]))
    await watch(app, await open_run(app, run), lambda progress: held.reject(workspace, run, progress.listen))


async def _commit(app: WorkbenchApp, run: str) -> None:
    workspace = app.state.workspace
    await watch(
        app,
        await open_run(app, run),
        lambda progress: held.commit(workspace, run, progress.listen, progress.cancellation),
    )


def _lines(review: HeldReview) -> Iterator[Line]:
    yield [(review.target, "heading"), (f"  {review.mode} into {review.connection}: {review.entity}", "muted")]
    yield [(f"  {getattr(review, kind):,} {kind}", _MARKS.get(kind, ("", "muted"))[1]) for kind in KINDS]
    examples = review.examples
    changes = zip(examples.get("before", ()), examples.get("changed", ()), strict=False)
    rows = [
        *(("new", row) for row in examples.get("new", ())),
        *(entry for pair in changes for entry in zip(("before", "changed"), pair, strict=True)),
        *(("deleted", row) for row in examples.get("deleted", ())),
    ]
    table = [review.columns, *(["∅ NULL" if text is None else text for text in row] for _, row in rows)]
    widths = [min(24, max(map(cell_len, column))) for column in zip(*table, strict=False)]
    for (glyph, role), row in (
        zip([(" ", "name"), *(_MARKS[kind] for kind, _ in rows)], table, strict=True) if rows else ()
    ):
        yield [(f"  {glyph} {'  '.join(map(fit, row, widths))}".rstrip(), role)]
    yield []
