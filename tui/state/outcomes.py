"""These functions say how a run ended, and what it left behind."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tui.state.formatting import duration, pluralize
from tui.state.progress import RunProgress

if TYPE_CHECKING:
    from tui.state.document import OpenDocument


def result_words(result: Any) -> str:
    if hasattr(result, "rows_moved"):
        written = pluralize(result.rows_written, "row")
        words = f"{written} written and {result.rows_moved:,} moved, in {duration(result.seconds)}"
    elif hasattr(result, "rows_written"):
        words = f"{pluralize(result.rows_written, 'row')} written"
        words += f", in {pluralize(len(result.files), 'file')}" * bool(result.files)
    else:
        words = f"run {result.id}"
    return f"{words}. Enter, in this tab, reviews it." if result.status == "HELD" else words


def canceled_words(document: OpenDocument, run: RunProgress) -> str:
    """Says that nothing was written, but only where that is certain."""
    run.catch_up()
    finished = [path[1] for path, part in run.parts.items() if len(path) == 2 and part.status == "SUCCESS"]
    if document.kind == "feed":
        return "What it had finished stays, and its next run goes on from there."
    if document.kind == "pipeline":
        kept = f"What {', '.join(finished)} did stays." if finished else "No step had finished."
        return f"{kept} A resume goes on from there."
    targets = {path[1] for path, part in run.parts.items() if len(path) == 2 and part.began.kind == "target"}
    if written := sorted(targets.intersection(finished)):
        return f"Only {', '.join(written)} had been written."
    stored = document.review.destinations if document.review else {}
    if unsafe := sorted(name for name in targets & stored.keys() if stored[name].destination.guarantee == "none"):
        return f"{', '.join(unsafe)} cannot roll back, and may hold some of the rows."
    return "Nothing was written."
