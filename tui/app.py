"""The application: turns keys into actions, runs them, and puts their questions."""

from __future__ import annotations

import asyncio
import gc
import inspect
import sys
import weakref
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.dom import DOMNode
from textual.drivers.headless_driver import HeadlessDriver
from textual.screen import Screen

from planner.diagnostics import Diagnostic, Problem
from tui.background import in_thread
from tui.dialogs.dialog import Abandoned, Dialog
from tui.hangup import ending_on_signals
from tui.keys import EVERYWHERE, Action, Keymap
from tui.preferences import Preferences, read_preferences
from tui.state.desk import Desk
from tui.studio import Studio
from tui.upkeep import Upkeep
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError, RunError, WorkbenchError
from workbench.base.secrets import redact

Result = TypeVar("Result")

_NEEDS_NO_PLANNER = ("canvas.", "grid.", "view.help", "view.leave")


class WorkbenchApp(App[None], inherit_bindings=False):
    TITLE = "Flow Workbench"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours is a Picker over the action table

    def __init__(self, root: Path, name: str | None = None, context: str | None = None) -> None:
        super().__init__()
        self.animation_level = "none"
        self.busy = 0  # pieces of work under way, runs aside
        self.is_leaving = False  # while the questions before quitting are open
        self.faults: list[BaseException] = []
        self.studio = Studio()
        self.desk = Desk(root, self.studio.redraw)
        self.upkeep = Upkeep(self, name, context)
        self._asking: asyncio.Event | None = None
        self._early: list[events.Event] | None = []  # what is typed before the first paint, when nothing has the focus
        try:
            preferences = read_preferences(list(self.available_themes))
        except WorkbenchError as error:
            preferences = Preferences()
            self.call_later(self.report, error)
        self.keymap, self.theme = Keymap(preferences.keys), preferences.theme
        self.upkeep.open_first()

    def get_default_screen(self) -> Studio:
        return self.studio

    async def run_async(self, *, headless: bool = False, **options: Any) -> None:
        needs_terminal = not (headless or issubclass(self.driver_class, HeadlessDriver))
        if needs_terminal and not (sys.__stdin__ and sys.__stdin__.isatty()):
            raise DefinitionError(Diagnostic("the screen needs a terminal", "`workbench --help` lists the commands."))
        await super().run_async(headless=headless, **options)

    def on_ready(self) -> None:
        self.call_after_refresh(self.call_later, self._begin)

    async def _begin(self) -> None:
        self.start(self.upkeep.begin())
        early, self._early = self._early or [], None
        for event in early:
            await self.on_event(event)

    async def on_event(self, event: events.Event) -> None:
        if self._early is not None and isinstance(event, events.Key | events.Paste):
            self._early.append(event)
        elif isinstance(event, events.Key) and not event.is_forwarded:
            await self._press(event)
        else:
            await super().on_event(event)

    async def _press(self, event: events.Key) -> None:
        """Keys that were typed ahead are meant for whatever this one opens, so it is seen through before the next."""

        def meant() -> Action | None:
            leave = self.keymap.actions["view.leave"]
            if event.key in leave.keys.split() and not event.is_printable:  # from within any dialog too
                return leave
            return self.keymap.find(event.key, self.scopes_in(self.screen), self.desk.facts())

        if not self.upkeep.imported.is_set() and self.screen is self.studio:
            action = meant() if self.desk.current else None  # without a file, a welcome may be on its way
            if not (action and action.id.startswith(_NEEDS_NO_PLANNER)):
                await self.upkeep.imported.wait()
                await self._see_through()
        if action := meant():
            self.perform(action.id)
        elif bound := self.screen.active_bindings.get(event.key):
            # Left to bubble back up from the widget, it would act after the keys that follow it.
            await self.run_action(bound.binding.action, bound.node)
        else:
            await super().on_event(event)
            for receiver in filter(None, (self.screen, self.focused)):
                if receiver.call_later((handled := asyncio.Event()).set):
                    await _briefly(handled)
        await self._see_through()

    async def _see_through(self) -> None:
        for _ in range(4):  # turns of the loop in which a command takes its answer and puts its next question
            await asyncio.sleep(0)
        if self._asking:
            await _briefly(self._asking)

    def scopes_in(self, screen: Screen[Any]) -> list[str]:
        """From the focused widget outwards."""
        own = [scope for node in _focus_chain(screen) for scope in _scopes_of(node)]
        return [*own, *EVERYWHERE] if screen is self.studio else own

    def actions(self, *scopes: str) -> list[Action]:
        return self.keymap.available(dict.fromkeys(scopes), self.desk.facts())

    def perform(self, id: str, *arguments: Any) -> None:
        self.start(self._perform(id, *arguments))

    async def _perform(self, id: str, *arguments: Any) -> None:
        scope, name = id.split(".")
        if not id.startswith(_NEEDS_NO_PLANNER):
            await self.upkeep.imported.wait()
        owners = (node for node in (*_focus_chain(self.screen), self.studio.canvas) if scope in _scopes_of(node))
        if method := getattr(next(owners, None), f"do_{name}", None):
            outcome = method(*arguments)
        else:
            outcome = getattr(import_module(f"tui.commands.{scope}"), name)(self, *arguments)
        if inspect.isawaitable(outcome):
            await outcome

    def start(self, work: Coroutine[Any, Any, object], replacing: str | None = None) -> None:
        """`replacing` names a kind of work of which only the latest matters; the one before is cancelled."""

        async def guarded() -> None:
            try:
                await work
            except Abandoned:
                pass
            except Exception as error:
                self.report(error)

        weakref.finalize(guarded, work.close)  # work that is replaced before it starts is never awaited
        self.run_worker(guarded, group=replacing or "commands", exclusive=replacing is not None)  # type: ignore[arg-type]

    async def in_thread(self, work: Callable[[Cancellation], Result], after: float = 0) -> Result:
        """`after` is a pause, in which newer work can replace this before it has cost anything."""
        self.busy += 1
        try:
            await self.upkeep.imported.wait()
            await asyncio.sleep(after)
            return await in_thread(work)
        finally:
            self.busy -= 1

    def ask(self, dialog: Dialog[Result]) -> Awaitable[Result]:
        """Raises Abandoned, which ends the command quietly, if the user backs out."""
        self._asking = dialog.ready
        self.push_screen(dialog)
        return dialog.answer

    def tell(self, text: str, severity: Any = "information") -> None:
        lines = ("".join(filter(str.isprintable, line)) for line in redact(text)[:1000].split("\n"))
        self.notify("\n".join(lines), severity=severity, markup=False, timeout=3 if severity == "information" else 8)

    def report(self, error: Exception) -> None:
        """Nothing that goes wrong beneath it takes the screen, and the user's place in it, down."""
        if not isinstance(error, WorkbenchError | Problem | OSError):
            self.faults.append(error)
            self.tell(
                f"A fault in Flow Workbench; details follow on quitting. {type(error).__name__}: {error}", "error"
            )
        else:
            self.tell(str(error), "error")


def _focus_chain(screen: Screen[Any]) -> list[DOMNode]:
    return (screen.focused or screen).ancestors_with_self


def _scopes_of(node: DOMNode) -> list[str]:
    return str(getattr(node, "scope", "")).split()


async def _briefly(event: asyncio.Event) -> None:
    with suppress(TimeoutError):  # the widget that was to set it may have closed
        await asyncio.wait_for(event.wait(), 0.5)


def open_screen(path: Path, name: str | None = None, context: str | None = None, typed: str = "") -> None:
    """`typed` is what was read from the terminal before the screen was there."""
    import traceback

    app = WorkbenchApp(Path(path).resolve(), name, context)
    for key in XTermParser().feed(typed) if typed else ():
        app.post_message(key)
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    # A key's many short steps each wait this long for a thread that is planning.
    sys.setswitchinterval(0.0005)
    # A collection stops every thread: the young ones must be short, and a full one rare.
    gc.set_threshold(10_000, 2, 1000)
    try:
        with ending_on_signals(app.exit, app.upkeep.close):
            app.run()
    finally:
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)
        app.upkeep.close()
    for fault in app.faults:
        print(redact("".join(traceback.format_exception(fault))), file=sys.stderr)
    if app.return_code:
        raise RunError("the screen ended on a fault", "Unsaved edits come back when it is opened again.")
