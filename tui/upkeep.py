"""What happens without a key: opening, importing the planner, reviewing edits and following the files on disk."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterable
from concurrent.futures import wait
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from planner.diagnostics import Diagnostic
from tui.background import in_thread
from tui.state.sheet import Sheet
from workbench.base.errors import WorkbenchError
from workbench.base.layout import FOLDERS, SETTINGS_FILE, Kind
from workbench.base.threads import in_background
from workbench.project import Workspace
from workbench.project.editing.draft import unsaved_names
from workbench.project.editing.repair import unreadable_file
from workbench.project.editing.requests import value_at

if TYPE_CHECKING:
    from tui.app import WorkbenchApp

_WATCH_SECONDS = 1.0
_CLOSING_SECONDS = 3.0
# By one thread, before any worker starts: two that enter a package by different modules can deadlock on its import.
_FIRST_NEEDED = (
    "workbench.project.editing.review",
    "planner.dialects.native",
    "planner.writes.lowering",
    "workbench.runtime.execution.runtime",
    "workbench.runtime.execution.running",
    "workbench.runtime.execution.previews",
    "workbench.connectors.duckdb",
    "workbench.runtime.history",
    "workbench.runtime.writing",
    "workbench.jobs.pipelines",
    "workbench.jobs.feeds",
    "tui.panels.details",
)
_SOON_NEEDED = ("tui.commands.nodes", "tui.commands.running", "tui.forms.expression")
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.04, 0.3


class Upkeep:
    def __init__(self, app: WorkbenchApp, first: str | None, context: str | None) -> None:
        self.app, self._first, self._context = app, first, context
        self.imported = asyncio.Event()
        self._pause = _SHORTEST_PAUSE
        self._reviewed: object = None
        self._settings_stamp: int | None = None
        self._retired: list[Workspace] = []

    def open_first(self) -> None:
        """Reads one file and connects to nothing, so that the first paint has the flow in it."""
        desk, self._settings_stamp = self.app.desk, self._stamp()
        if not (desk.root / SETTINGS_FILE).exists():
            return
        desk.trouble, desk.unreadable = "", None
        try:
            workspace = desk.opened = desk.opened or Workspace(desk.root, self._context)
            names = [name for name in unsaved_names(desk.root) if name in workspace.names()]
            first = [self._first] if self._first else names or workspace.names("flow") or workspace.names()
            for name in [*(name for name in names if name not in first[:1]), *first[:1]]:
                if desk.open(name).draft.recovered:
                    self.app.call_later(self.app.tell, f"Recovered unsaved edits to {name}. Undo takes them back.")
        except WorkbenchError as error:
            desk.trouble, desk.unreadable = str(error), unreadable_file(error)
            if desk.current:  # otherwise the empty canvas says it
                self.app.call_later(self.app.report, error)
            desk.changed()

    async def begin(self) -> None:
        """After the first paint."""
        kinds = {sheet.kind for sheet in self.app.desk.sheets.values()}
        self.app.busy += 1
        try:
            await in_thread(lambda _: _import(_FIRST_NEEDED, kinds))
        finally:
            self.app.busy -= 1
            self.imported.set()
        self.app.set_interval(_WATCH_SECONDS, self.watch)
        self.app.desk.changed()
        if not (self.app.desk.root / SETTINGS_FILE).exists():
            self.app.perform("files.start")
        while self.app.busy:
            await asyncio.sleep(_SHORTEST_PAUSE)
        await in_thread(lambda _: _import((*self._drivers(), *_SOON_NEEDED), FOLDERS))

    def follow(self, sheet: Sheet) -> None:
        """Reviews the sheet again if its logic, its parameters or the settings have changed."""
        from workbench.project.editing.catalogue import node_shapes

        desk = self.app.desk
        sheet.shapes = node_shapes(sheet.kind)
        if (state := (sheet, sheet.logic, dict(sheet.parameters), desk.generation)) != self._reviewed:
            self._reviewed = state
            self.app.start(self._review(sheet), replacing="review")

    def ensure_workspace(self) -> None:
        from workbench.project.creating import create_workspace

        if not self.app.desk.opened:
            if not (self.app.desk.root / SETTINGS_FILE).exists():
                create_workspace(self.app.desk.root)
            self.reopen(None)

    def reopen(self, context: str | None) -> None:
        """A new Workspace, since a run may still be using the old one's connections."""
        desk = self.app.desk
        self._settings_stamp = self._stamp()
        workspace = Workspace(desk.root)
        known = workspace.settings_document.data.get("contexts")
        workspace.context = context if isinstance(known, dict) and context in known else None
        if context != workspace.context:
            self.app.tell(f"The context {context} is gone, so this is the default one", "warning")
        self._retired += filter(None, [desk.opened])
        desk.opened, desk.trouble = workspace, ""
        desk.generation += 1
        desk.changed()

    def forget(self) -> None:
        """After a run, whose tables may be new or changed."""
        desk = self.app.desk
        with suppress(WorkbenchError):
            desk.workspace.runtime().forget()
        desk.generation += 1
        desk.changed()

    def watch(self) -> None:
        app, desk = self.app, self.app.desk
        while self._retired and not any(sheet.run and sheet.run.running for sheet in desk.sheets.values()):
            in_background(self._retired.pop().close)
        if app.screen is not app.studio:  # a question may be about the very text that would change
            return
        try:
            if self._stamp() != self._settings_stamp:
                self.reopen(desk.opened.context) if desk.opened else self.open_first()
            app.studio.explorer.follow()
            for sheet in list(desk.sheets.values()):
                match sheet.draft.check():
                    case "reloaded":
                        app.tell(f"Reloaded {sheet.name}, which changed outside")
                        desk.changed()
                    case "conflict":
                        app.perform("files.settle", sheet)
                    case "missing":
                        app.tell(
                            f"{FOLDERS[sheet.kind]}/{sheet.draft.path.name} is gone. Saving restores it.", "warning"
                        )
        except Exception as error:
            app.report(error)

    def close(self) -> None:
        """Stops runs and connections, but does not wait long for a server that is gone."""
        desk = self.app.desk

        def close_all() -> None:
            for run in filter(None, (sheet.run for sheet in desk.sheets.values())):
                run.cancellation.cancel()
                run.ended.wait()
            for workspace in filter(None, (desk.opened, *self._retired)):
                workspace.close()

        wait([in_background(close_all)], _CLOSING_SECONDS)

    async def _review(self, sheet: Sheet) -> None:
        from workbench.project.editing.review import Review
        from workbench.runtime.history.recording import message_of

        def review(_: object) -> Review:
            begun = time.thread_time()
            found = reviewer.review(sheet.kind, sheet.draft.document())
            self._pause = min(_LONGEST_PAUSE, _SHORTEST_PAUSE + 2 * (time.thread_time() - begun))
            return found

        # Planning shares the interpreter with the keys, so the dearer it is, the longer a lull it waits for.
        reviewer = self.app.desk.reviewer(sheet)
        try:
            sheet.review = await self.app.in_thread(review, after=self._pause if sheet.review else 0)
        except Exception as error:
            sheet.review = Review((Diagnostic(f"this could not be checked: {message_of(error)}", "F5 tries again."),))
            self.app.report(error)
        self.app.desk.changed()

    def _drivers(self) -> list[str]:
        """The modules of the connections' types. Importing one connects to nothing."""
        from workbench.project.editing.catalogue import connection_shapes

        opened = self.app.desk.opened
        written = opened.settings_document.data.get("connections") if opened else None
        types = [value_at(each, ("type",)) for each in written.values()] if isinstance(written, dict) else []
        return [f"workbench.connectors.{type}.connector" for type in connection_shapes() if type in types]

    def _stamp(self) -> int | None:
        with suppress(OSError):
            return (self.app.desk.root / SETTINGS_FILE).stat().st_mtime_ns
        return None


def _import(modules: Iterable[str], kinds: Iterable[Kind]) -> None:
    from workbench.project.editing.catalogue import node_shapes

    for module in modules:
        import_module(module)
    for kind in kinds:
        node_shapes(kind)
