"""The host is what widgets, dialogs and screens may ask of the application, so that none of them imports it."""

import asyncio
import weakref
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Generic, TypeVar

from textual.app import App
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen

from planner.diagnostics import Problem
from tui.keys import EVERYWHERE, Action, Keymap
from tui.state.app_state import AppState
from tui.threads import in_thread
from workbench.base.cancellation import Cancellation
from workbench.base.errors import WorkbenchError
from workbench.base.secrets import redact

Result = TypeVar("Result")


class Abandoned(Exception):
    """The user backed out of a question, and so out of the command that asked it."""


class QuestionScreen(ModalScreen[None], Generic[Result]):
    """A screen whose answer a command awaits."""

    def __init__(self) -> None:
        super().__init__()
        self.answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self.ready = asyncio.Event()  # This is set once the screen takes keys.


class Host(App[None], inherit_bindings=False):
    keymap: Keymap

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.imported = asyncio.Event()  # This is set once the planner is imported, after the first paint.
        self.busy = 0  # This counts the work that is under way in threads, apart from runs.
        self.faults: list[BaseException] = []
        self._asking: asyncio.Event | None = None

    def perform(self, id: str, *arguments: Any) -> None:
        """Starts an action of the action table."""
        raise NotImplementedError

    def scopes_in(self, screen: Screen[Any]) -> list[str]:
        """Returns the scopes of a screen, from the focused widget outwards."""
        own = [scope for node in focus_chain(screen) for scope in scopes_of(node)]
        return [*own, *EVERYWHERE] if screen is self.screen_stack[0] else own

    def actions(self, *scopes: str) -> list[Action]:
        return self.keymap.available(dict.fromkeys(scopes), self.state.facts())

    def start(self, work: Coroutine[Any, Any, object], replacing: str | None = None) -> None:
        """Starts work in the background. Earlier work with the same `replacing` name is canceled."""

        async def guarded() -> None:
            try:
                await work
            except Abandoned:
                pass
            except Exception as error:
                self.report(error)

        weakref.finalize(guarded, work.close)  # Work that is replaced before it starts is never awaited.
        self.run_worker(guarded, group=replacing or "commands", exclusive=replacing is not None)  # type: ignore[arg-type]

    async def in_thread(self, work: Callable[[Cancellation], Result], after: float = 0) -> Result:
        """Runs work in a thread. During the pause `after`, newer work can replace it before it has cost anything."""
        self.busy += 1
        try:
            await self.imported.wait()
            await asyncio.sleep(after)
            return await in_thread(work)
        finally:
            self.busy -= 1

    def ask(self, dialog: QuestionScreen[Result]) -> Awaitable[Result]:
        """Shows a dialog. Its answer raises Abandoned, which ends the command quietly, if the user backs out."""
        self._asking = dialog.ready
        self.push_screen(dialog)
        return dialog.answer

    def tell(self, text: str, severity: Any = "information") -> None:
        lines = ("".join(filter(str.isprintable, line)) for line in redact(text)[:1000].split("\n"))
        self.notify("\n".join(lines), severity=severity, markup=False, timeout=3 if severity == "information" else 8)

    def report(self, error: Exception) -> None:
        """Shows an error as a notice, so that no failure closes the screen or loses the user's place."""
        if not isinstance(error, WorkbenchError | Problem | OSError):
            self.faults.append(error)
            self.tell(
                f"A fault in Flow Workbench; details follow on quitting. {type(error).__name__}: {error}", "error"
            )
        else:
            self.tell(str(error), "error")


def focus_chain(screen: Screen[Any]) -> list[DOMNode]:
    return (screen.focused or screen).ancestors_with_self


def scopes_of(node: DOMNode) -> list[str]:
    return str(getattr(node, "scope", "")).split()
