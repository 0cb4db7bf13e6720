"""Background tasks open the workspace, import the planner, review edits and follow the files on disk."""

import asyncio
import time
from collections.abc import Iterable
from concurrent.futures import wait
from contextlib import suppress
from importlib import import_module

from planner.diagnostics import Diagnostic
from tui.host import Host
from tui.reviewing import recall_latest_run
from tui.screens.main import MainScreen
from tui.state.document import OpenDocument
from tui.threads import in_thread
from workbench.api import Workspace
from workbench.base.errors import WorkbenchError
from workbench.base.layout import FOLDERS, SETTINGS_FILE, Kind
from workbench.base.threads import in_background
from workbench.project.editing.draft import unsaved_names
from workbench.project.editing.repair import unreadable_file
from workbench.project.editing.requests import value_at

_WATCH_SECONDS = 1.0
_CLOSING_SECONDS = 3.0
# One thread imports these after the first paint, so that the first key and the first preview do not wait for them.
_FIRST_NEEDED = (
    "workbench.jobs.editing.review",
    "planner.sql.native_types",
    "planner.targets.lowering",
    "workbench.runtime.execution.runtime",
    "workbench.runtime.execution.running",
    "workbench.runtime.execution.previews",
    "workbench.plugin.embedded",
    "workbench.runtime.history",
    "workbench.runtime.writing",
    "workbench.jobs.pipelines",
    "workbench.jobs.feeds",
    "tui.panels.details",
    "tui.screens.browser",
)
_SOON_NEEDED = ("tui.commands.nodes", "tui.commands.running", "tui.forms.expression")
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.04, 0.3


class BackgroundTasks:
    def __init__(self, app: Host, main_screen: MainScreen, first: str | None, context: str | None) -> None:
        self.app, self._main_screen, self._first, self._context = app, main_screen, first, context
        self._table: list[str] = []  # This connection and entity are shown first.
        if first and ":" in first:
            self._first, self._table = None, first.split(":", 1)
        self._pause = _SHORTEST_PAUSE
        self._reviewed: object = None
        self._settings_stamp: int | None = None
        self._retired: list[Workspace] = []

    @property
    def may_open_a_screen(self) -> bool:
        """Tells whether the welcome dialog or the browser may be about to open, and to take the keys."""
        return bool(self._table) or not self.app.state.current

    def open_first(self) -> None:
        """Reads one file and connects to nothing, so that the first paint has the flow in it."""
        state, self._settings_stamp = self.app.state, self._stamp()
        if not (state.root / SETTINGS_FILE).exists():
            return
        state.open_error, state.unreadable = "", None
        try:
            workspace = state.opened = state.opened or Workspace(state.root, self._context)
            names = [name for name in unsaved_names(state.root) if name in workspace.names()]
            drawn = [name for name in (*workspace.names("flow"), *workspace.names()) if not state.is_sql(name)]
            first = [self._first] if self._first else names or drawn
            if self._first and state.is_sql(self._first):
                self.app.call_later(self.app.perform, "explore.pad", self._first)
                first, self._first = names, None
            for name in [*(name for name in names if name not in first[:1]), *first[:1]]:
                if state.open(name).draft.recovered:
                    self.app.call_later(self.app.tell, f"Recovered unsaved edits to {name}. Undo takes them back.")
        except WorkbenchError as error:
            state.open_error, state.unreadable = str(error), unreadable_file(error)
            if state.current:  # Otherwise the empty canvas shows the error.
                self.app.call_later(self.app.report, error)
            state.changed()

    async def begin(self) -> None:
        """Imports the planner and starts watching the files. It runs after the first paint."""
        kinds = {document.kind for document in self.app.state.documents.values()}
        self.app.busy += 1
        try:
            await in_thread(lambda _: _import(_FIRST_NEEDED, kinds))
        finally:
            self.app.busy -= 1
            self.app.imported.set()
        self.app.set_interval(_WATCH_SECONDS, self.watch)
        self.app.state.changed()
        if not (self.app.state.root / SETTINGS_FILE).exists():
            self.app.perform("files.start")
        elif self._table:
            self.app.perform("explore.table", *self._table)
        while self.app.busy:
            await asyncio.sleep(_SHORTEST_PAUSE)
        await in_thread(lambda _: _import((*self._drivers(), *_SOON_NEEDED), FOLDERS))

    def follow(self, document: OpenDocument) -> None:
        """Reviews the document again if its logic, its parameters or the settings have changed."""
        from workbench.jobs.editing.catalogue import node_shapes

        state = self.app.state
        document.shapes = node_shapes(document.kind)
        if (key := state.review_key(document)) != self._reviewed:
            self._reviewed = key
            self.app.start(self._review(document, key), replacing="review")
            if document.run and not document.run.running:
                self.app.start(recall_latest_run(self.app, document), replacing="recall")

    def ensure_workspace(self) -> None:
        from workbench.project.creating import create_workspace

        if not self.app.state.opened:
            if not (self.app.state.root / SETTINGS_FILE).exists():
                create_workspace(self.app.state.root)
            self.reopen(None)

    def reopen(self, context: str | None) -> None:
        """Opens the workspace anew, since a run may still be using the old one's connections."""
        state = self.app.state
        self._settings_stamp = self._stamp()
        workspace = Workspace(state.root)
        known = workspace.settings_document.data.get("contexts")
        workspace.context = context if isinstance(known, dict) and context in known else None
        if context != workspace.context:
            self.app.tell(f"The context {context} is gone, so this is the default one", "warning")
        self._retired += filter(None, [state.opened])
        state.opened, state.open_error = workspace, ""
        state.generation += 1
        state.changed()

    def forget(self) -> None:
        """Drops the cached metadata after a run, whose tables may be new or changed."""
        state = self.app.state
        with suppress(WorkbenchError):
            state.workspace.runtime().forget()
        state.generation += 1
        state.changed()

    def watch(self) -> None:
        app, state = self.app, self.app.state
        while self._retired and not any(document.run and document.run.running for document in state.documents.values()):
            in_background(self._retired.pop().close)
        if app.screen is not self._main_screen:  # An open question may be about the very text that would change.
            return
        try:
            if self._stamp() != self._settings_stamp:
                self.reopen(state.opened.context) if state.opened else self.open_first()
            self._main_screen.explorer.follow()
            for document in list(state.documents.values()):
                match document.draft.check():
                    case "reloaded":
                        app.tell(f"Reloaded {document.name}, which changed outside")
                        state.changed()
                    case "conflict":
                        app.perform("files.resolve_conflict", document)
                    case "missing":
                        app.tell(
                            f"{FOLDERS[document.kind]}/{document.draft.path.name} is gone. Saving restores it.",
                            "warning",
                        )
        except Exception as error:
            app.report(error)

    def close(self) -> None:
        """Stops runs and connections, but does not wait long for a server that is gone."""
        state = self.app.state

        def close_all() -> None:
            for run in filter(None, (document.run for document in state.documents.values())):
                run.cancellation.cancel()
                run.ended.wait()
            for workspace in filter(None, (state.opened, *self._retired)):
                workspace.close()

        wait([in_background(close_all)], _CLOSING_SECONDS)

    async def _review(self, document: OpenDocument, key: object) -> None:
        from workbench.jobs.editing.review import Review
        from workbench.runtime.history.recording import message_of

        def review(_: object) -> Review:
            begun = time.thread_time()
            found = reviewer.review(document.kind, document.draft.document())
            self._pause = min(_LONGEST_PAUSE, _SHORTEST_PAUSE + 2 * (time.thread_time() - begun))
            return found

        # Planning shares the interpreter with the keys, so a slower plan waits for a longer pause in typing.
        reviewer = self.app.state.reviewer(document)
        try:
            document.review = await self.app.in_thread(review, after=self._pause if document.review else 0)
            document.reviewed = key
        except Exception as error:
            document.review = Review(
                (Diagnostic(f"this could not be checked: {message_of(error)}", "F5 tries again."),)
            )
            self.app.report(error)
        self.app.state.changed()

    def _drivers(self) -> list[str]:
        """Returns the modules of the connections' types. Importing one connects to nothing."""
        from workbench.plugin.discovery import PLUGINS

        opened = self.app.state.opened
        written = opened.settings_document.data.get("connections") if opened else None
        types = [value_at(each, ("type",)) for each in written.values()] if isinstance(written, dict) else []
        return [plugin.connector.partition(":")[0] for type, plugin in PLUGINS.working().items() if type in types]

    def _stamp(self) -> int | None:
        with suppress(OSError):
            return (self.app.state.root / SETTINGS_FILE).stat().st_mtime_ns
        return None


def _import(modules: Iterable[str], kinds: Iterable[Kind]) -> None:
    from workbench.jobs.editing.catalogue import node_shapes

    for module in modules:
        import_module(module)
    for kind in kinds:
        node_shapes(kind)
