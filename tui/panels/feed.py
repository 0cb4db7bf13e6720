"""This tab shows a feed's state, and what became of each file, or a replica's lag and tables."""

from functools import partial

from tui.panels.panel import Panel
from tui.state.document import OpenDocument
from tui.state.formatting import clock, feed_state, lag
from tui.widgets.grid import Cell, Grid, Heading
from workbench.base.errors import WorkbenchError
from workbench.jobs import feeds
from workbench.jobs.feeds.results import counted

_REFRESH_SECONDS = 2
_MARKS = {
    "loaded": ("✓", "success"),
    "exported": ("✓", "success"),
    "failed": ("✗", "error"),
    "changed": ("!", "warning"),
}


class FeedPanel(Panel):
    scope = "feeds"

    def __init__(self) -> None:
        self.grid = Grid()
        super().__init__(self.grid)
        self._asked: object = None

    def update(self, document: OpenDocument) -> None:
        if (asked := (document, document.draft.dirty, self.app.state.generation)) != self._asked:
            self._asked = asked
            self.grid.fill((), (), "Looking…")
            self.app.start(self._load(document.name), replacing="feed")

    async def _load(self, name: str) -> None:
        workspace = self.app.state.workspace
        try:
            feed = await self.app.in_thread(lambda _: feeds.status(workspace, name))
        except WorkbenchError as error:
            self.grid.fill((), (), "No status, until this is mended and saved:")
            self.note.say(f"✗ {error}", "error")
            return
        if feed.type == "replicate":
            self._show_replica(feed)
            return

        def cell(row: int, column: int) -> Cell:
            file = feed.files[row]
            glyph, role = _MARKS.get(file.status, ("·", "muted"))
            rows = "" if file.rows is None else f"{file.rows:,}"
            return (file.name, (f"{glyph} {file.status}", role), rows, file.reason or file.at or "")[column]

        self.grid.show(
            [Heading("File"), Heading("Status"), Heading("Rows", right=True), Heading()],
            len(feed.files),
            cell,
            "No files.",
        )
        facts = [*(f"{count:,} {status}" for status, count in counted(feed.files).items())]
        facts += [f"next run {clock(feed.next_run)}"] if feed.next_run else []
        self.note.show([[feed_state(feed.state, feed.running), (f"  {', '.join(facts)}", "muted")]])

    def _show_replica(self, feed: feeds.FeedStatus) -> None:
        rows: list[list[Cell]] = [
            [(t.name, "name"), t.target, t.capture, (t.reason or "", "muted")] for t in feed.tables
        ]
        self.grid.fill(["Table", "Target", "Changes come from", ""], rows, "It has no tables until its first run.")
        held = f"The source keeps {feed.log_bytes / 1e6:,.1f} MB of log for it" if feed.log_bytes is not None else ""
        facts = ". ".join(filter(None, (held, feed.capture_reason)))
        state = feed_state(feed.state, feed.running)
        self.note.show([[state, ("  ", ""), lag(feed.lag_seconds), (f"  {facts}", "muted")]])
        if feed.state == "started":  # The lag changes by itself.
            self.set_timer(_REFRESH_SECONDS, partial(self._look_again, feed.name, self._asked))

    def _look_again(self, name: str, asked: object) -> None:
        if asked == self._asked and self.is_on_screen:
            self.app.start(self._load(name), replacing="feed")
        elif asked == self._asked:
            self._asked = None
