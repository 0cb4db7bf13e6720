"""The application turns keys into actions, and finds each action's widget or command by its id."""

from __future__ import annotations

import asyncio
import gc
import inspect
import math
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from textual import events
from textual._xterm_parser import XTermParser
from textual.drivers.headless_driver import HeadlessDriver

from planner.diagnostics import Diagnostic
from tui.hangup import ending_on_signals
from tui.host import Host, focus_chain, scopes_of
from tui.keys import Action, Keymap
from tui.preferences import Preferences, read_preferences
from tui.screens.main import MainScreen
from tui.state.app_state import AppState
from tui.tasks import BackgroundTasks
from workbench.base.errors import DefinitionError, RunError, WorkbenchError
from workbench.base.secrets import redact

_NEEDS_NO_PLANNER = ("canvas.", "grid.", "view.help", "view.leave")
_IMPATIENT = ("escape", "backspace", "ctrl+c", "ctrl+q")  # These drop the keys that have been waiting for rows.


class WorkbenchApp(Host, inherit_bindings=False):
    TITLE = "Flow Workbench"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False  # Our palette is a Picker over the action table.

    def __init__(self, root: Path, name: str | None = None, context: str | None = None) -> None:
        super().__init__(AppState(root, lambda: self.main_screen.redraw()))
        self.animation_level = "none"
        self.is_leaving = False  # This is true while the questions before quitting are open.
        self.main_screen = MainScreen(lambda document: self.tasks.follow(document))
        self.tasks: BackgroundTasks = BackgroundTasks(self, self.main_screen, name, context)
        self._early: list[events.Event] | None = []  # Keys wait here until the first paint gives a widget the focus.
        self._held_since = math.inf  # Keys also wait there for a grid's rows, and have done so since this time.
        try:
            preferences = read_preferences(list(self.available_themes))
        except WorkbenchError as error:
            preferences = Preferences()
            self.call_later(self.report, error)
        self.keymap, self.theme = Keymap(preferences.keys), preferences.theme
        self.tasks.open_first()

    def get_default_screen(self) -> MainScreen:
        return self.main_screen

    async def run_async(self, *, headless: bool = False, **options: Any) -> None:
        needs_terminal = not (headless or issubclass(self.driver_class, HeadlessDriver))
        if needs_terminal and not (sys.__stdin__ and sys.__stdin__.isatty()):
            raise DefinitionError(Diagnostic("the screen needs a terminal", "`workbench --help` lists the commands."))
        await super().run_async(headless=headless, **options)

    def on_ready(self) -> None:
        self.call_after_refresh(self.call_later, self._begin)

    async def _begin(self) -> None:
        self.start(self.tasks.begin())
        await self._replay()

    def _hold(self, event: events.Key, awaited: asyncio.Event) -> None:
        """Keeps a key, and those after it, until the rows that it is meant for have arrived."""

        async def release() -> None:
            self.busy += 1
            try:
                await awaited.wait()
                self.call_later(self._replay)
            finally:
                self.busy -= 1

        self._early, self._held_since = [event], time.monotonic()
        self.start(release(), replacing="held keys")

    async def _replay(self) -> None:
        self._held_since = math.inf
        early, self._early = self._early or [], None
        for event in early:
            await self.on_event(event)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and event.key in _IMPATIENT and time.monotonic() > self._held_since + 0.5:
            self._early, self._held_since = None, math.inf
        if self._early is not None and isinstance(event, events.Key | events.Paste):
            self._early.append(event)
        elif isinstance(event, events.Key) and not event.is_forwarded:
            await self._press(event)
        else:
            await super().on_event(event)

    async def _press(self, event: events.Key) -> None:
        """Handles one key to its end, since keys that were typed ahead are meant for whatever this one opens."""

        def meant() -> Action | None:
            leave = self.keymap.actions["view.leave"]
            if event.key in leave.keys.split() and not event.is_printable:  # Quitting works from within any dialog too.
                return leave
            return self.keymap.find(event.key, self.scopes_in(self.screen), self.state.facts())

        if not self.imported.is_set() and self.screen is self.main_screen:
            action = None if self.tasks.may_open_a_screen else meant()
            if not (action and action.id.startswith(_NEEDS_NO_PLANNER)):
                await self.imported.wait()
                await self._finish_key()
        if action := meant():
            waits = (node.awaited_by(action.id) for node in focus_chain(self.screen) if hasattr(node, "awaited_by"))
            if awaited := next(filter(None, waits), None):
                self._hold(event, awaited)
                return
            self.perform(action.id)
        elif bound := self.screen.active_bindings.get(event.key):
            # If the key bubbled back up from the widget, it would act after the keys that follow it.
            await self.run_action(bound.binding.action, bound.node)
        else:
            await super().on_event(event)
            for receiver in filter(None, (self.screen, self.focused)):
                if receiver.call_later((handled := asyncio.Event()).set):
                    await _briefly(handled)
        await self._finish_key()

    async def _finish_key(self) -> None:
        for _ in range(4):  # In these turns of the loop, a command takes its answer and asks its next question.
            await asyncio.sleep(0)
        if self._asking:
            await _briefly(self._asking)

    def perform(self, id: str, *arguments: Any) -> None:
        self.start(self._perform(id, *arguments))

    async def _perform(self, id: str, *arguments: Any) -> None:
        scope, name = id.split(".")
        if not id.startswith(_NEEDS_NO_PLANNER):
            await self.imported.wait()
        owners = (node for node in (*focus_chain(self.screen), self.main_screen.canvas) if scope in scopes_of(node))
        if method := getattr(next(owners, None), f"do_{name}", None):
            outcome = method(*arguments)
        else:
            outcome = getattr(import_module(f"tui.commands.{scope}"), name)(self, *arguments)
        if inspect.isawaitable(outcome):
            await outcome


async def _briefly(event: asyncio.Event) -> None:
    with suppress(TimeoutError):  # The widget that was to set the event may have closed.
        await asyncio.wait_for(event.wait(), 0.5)


def open_screen(path: Path, name: str | None = None, context: str | None = None, typed: str = "") -> None:
    """Runs the screen until the user quits. `typed` holds the keys that were typed while the program started."""
    import traceback

    app = WorkbenchApp(Path(path).resolve(), name, context)
    for key in XTermParser().feed(typed) if typed else ():
        app.post_message(key)
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    # Each of a key's many short steps waits this long for a thread that is planning.
    sys.setswitchinterval(0.0005)
    # A garbage collection stops every thread, so the young ones must be short, and a full one must be rare.
    gc.set_threshold(10_000, 2, 1000)
    try:
        with ending_on_signals(app.exit, app.tasks.close):
            app.run()
    finally:
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)
        app.tasks.close()
    for fault in app.faults:
        print(redact("".join(traceback.format_exception(fault))), file=sys.stderr)
    if app.return_code:
        raise RunError("the screen ended on a fault", "Unsaved edits come back when it is opened again.")
