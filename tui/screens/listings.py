"""These functions read the rows of each list, on a thread."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tui.state.formatting import clock, duration, feed_state, lag, status_piece
from tui.widgets.grid import Cell, Heading
from workbench.api import Workspace
from workbench.base.errors import WorkbenchError

Rows = Iterator[tuple[Any, list[Cell]]]  # Each row comes with the id that the commands take.

_RUNS = 500


class Listing(NamedTuple):
    title: str
    scope: str
    headings: list[Heading | str]
    read: Callable[[Workspace], Rows]
    empty: str
    note: str = ""


def _runs(workspace: Workspace, status: str | None = None) -> Rows:
    for run in workspace.history.runs(status=status, limit=_RUNS):
        remark = (run.error, "error") if run.error else (f"{run.context or ''} {run.comment or ''}".strip(), "muted")
        rows = f"{run.counts['rows']:,}" if "rows" in run.counts else ""
        yield (
            run.id,
            [clock(run.started), (run.name, "name"), status_piece(run.status), rows, duration(run.seconds), remark],
        )


def _schedules(workspace: Workspace) -> Rows:
    from workbench.jobs.scheduling.timetable import list_schedules

    for each in list_schedules(workspace, count=1):
        state = ("● on", "success") if each["enabled"] else ("○ off", "muted")
        upcoming = "".join(each["next"]).replace("T", " ")
        yield each["name"], [(each["name"], "name"), each["run"], state, each["when"], each["context"] or "", upcoming]


def _feeds(workspace: Workspace) -> Rows:
    from workbench.jobs.feeds import status

    for name in workspace.names("feed"):
        try:
            feed = status(workspace, name, files=False)
        except WorkbenchError as error:
            yield name, [(name, "name"), "", "", "", (f"✗ {error}", "error")]
            continue
        last = status_piece(feed.last_run["status"]) if feed.last_run else ("never", "muted")
        when = lag(feed.lag_seconds) if feed.type == "replicate" else clock(feed.next_run)
        yield name, [(name, "name"), feed.type, feed_state(feed.state, feed.running), last, when]


def _versions(workspace: Workspace) -> Rows:
    from workbench.project.versions import list_versions

    for version in reversed(list_versions(workspace.root)):
        manifest = version.manifest
        yield (
            str(version),
            [(str(version), "name"), clock(manifest.published), str(len(manifest.files)), manifest.comment or ""],
        )


_RUN_HEADINGS: list[Heading | str] = [
    "Started",
    "Name",
    "Status",
    Heading("Rows", right=True),
    Heading("Time", right=True),
    "",
]
_SCHEDULER = "`workbench scheduler` is the process that runs them."

LISTINGS = {
    listing.title: listing
    for listing in (
        Listing("History", "history", _RUN_HEADINGS, _runs, "Nothing has run yet."),
        Listing("Held", "held", _RUN_HEADINGS, lambda workspace: _runs(workspace, "HELD"), "No run is held."),
        Listing(
            "Schedules",
            "schedules",
            ["Name", "Runs", "State", "When", "Context", "Next"],
            _schedules,
            "There are no schedules.",
            _SCHEDULER,
        ),
        Listing(
            "Feeds",
            "feeds",
            ["Name", "Type", "State", "Last run", "Next, or lag"],
            _feeds,
            "There are no feeds.",
            _SCHEDULER,
        ),
        Listing(
            "Versions", "versions", ["Version", "Published", "Files", "Comment"], _versions, "Nothing is published."
        ),
    )
}
