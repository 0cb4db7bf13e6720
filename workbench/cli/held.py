"""`workbench review`, `commit` and `reject`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from workbench.cli import frame
from workbench.cli.output import emit, print_table, say, tell
from workbench.cli.progress import showing_progress

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace
    from workbench.writing.review import Review

Run = Annotated[str, typer.Argument(metavar="RUN", help="The id of a held run.", autocompletion=frame.recent_runs)]


def review(ctx: typer.Context, run: Run, as_json: frame.Json = False) -> None:
    """Show how many of each target's rows are new, changed, unchanged and deleted, with examples."""
    workspace = frame.open_workspace(ctx, None)
    if as_json:
        emit({"id": run, "review": reviews_of(workspace, run)})
    elif found := reviews_of(workspace, run):
        print_reviews(found)
    else:
        say(f"Run {run} holds nothing.")


def commit(ctx: typer.Context, run: Run, as_json: frame.Json = False) -> None:
    """Publish exactly what was reviewed. A pipeline then goes on to its next hold."""
    from workbench.writing import held

    workspace = frame.open_workspace(ctx, None)
    with frame.cancel_on_signals() as cancellation, showing_progress(False) as listener:
        result = held.commit(workspace, run, listener, cancellation)
    _show(workspace, result, as_json)


def reject(ctx: typer.Context, run: Run, as_json: frame.Json = False) -> None:
    """Discard what a held run has staged."""
    from workbench.writing import held

    workspace = frame.open_workspace(ctx, None)
    _show(workspace, held.reject(workspace, run), as_json)


def reviews_of(workspace: Workspace, run: str) -> list[Review]:
    from workbench.writing import held

    return [review for reviews in held.reviews(workspace, run).values() for review in reviews]


def print_reviews(reviews: list[Review]) -> None:
    for each in reviews:
        counts = f"{each.new:,} new, {each.changed:,} changed, {each.unchanged:,} unchanged, {each.deleted:,} deleted"
        say(f"{each.target} ({each.mode} {each.connection}: {each.entity}): {counts}")
        rows = [("new", *row) for row in each.examples["new"]]
        for before, after in zip(each.examples["before"], each.examples["changed"], strict=False):
            rows.append(
                (
                    "changed",
                    *(
                        new if old == new else f"{_cell(old)} → {_cell(new)}"
                        for old, new in zip(before, after, strict=True)
                    ),
                )
            )
        rows += [("deleted", *row) for row in each.examples["deleted"]]
        if rows:
            print_table(["", *each.columns], ([_cell(value) for value in row] for row in rows))


def _cell(value: str | None) -> str:
    return "NULL" if value is None else value


def _show(workspace: Workspace, result: Any, as_json: bool) -> None:
    record = result.as_json()
    waiting = reviews_of(workspace, record["id"]) if record["status"] == "HELD" else []
    if as_json:
        emit(record | {"rows_written": record.get("rows", 0), "review": waiting})
        return
    words = {"inserts": "inserted", "updates": "updated", "deletes": "deleted"}
    changes = ", ".join(f"{record[count]:,} {word}" for count, word in words.items() if record.get(count))
    say(f"{record['status']} (run {record['id']})" + (f": {changes}" if changes else ""))
    print_reviews(waiting)
    if waiting:
        tell(f"The next step is held. Go on with `workbench commit {record['id']}` or `reject {record['id']}`.")
