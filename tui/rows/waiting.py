"""This dialog stays while long work is done, and cancels the work if it is closed."""

import asyncio
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from textual.widget import Widget

from tui.dialogs.dialog import Dialog
from tui.widgets.lines import Note
from workbench.base.cancellation import Cancellation

Result = TypeVar("Result")


class Waiting(Dialog[Result]):
    KEYS = {"escape": "Cancel"}

    def __init__(self, title: str, work: Callable[[Cancellation], Result]) -> None:
        super().__init__(title)
        self.work, self.note = work, Note([[("Working…", "muted")]])

    def body(self) -> Iterable[Widget]:
        return (self.note,)

    def on_mount(self) -> None:
        begun = time.monotonic()
        self.set_interval(1, lambda: self.note.say(f"Working… {time.monotonic() - begun:.0f} s"))
        self.run_worker(self._work())

    async def _work(self) -> None:
        try:
            result = await self.app.in_thread(self.work)
        except Exception as error:
            self.app.report(error)
            await self._on_top()
            self.action_abandon()
        else:
            await self._on_top()
            self.finish(result)

    async def _on_top(self) -> None:
        """Waits for a question that has opened above this dialog, such as the one before quitting."""
        while not self.is_active:
            await asyncio.sleep(0.1)
