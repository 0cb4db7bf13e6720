"""Drives the real screen as a user does, and reads it as text."""

import asyncio
import os
from contextlib import asynccontextmanager

from textual import events

from tui.app import WorkbenchApp


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def data(self):
        return self.app.state.document.draft.data

    @property
    def told(self):
        return "\n".join(notification.message for notification in self.app._notifications)

    async def settle(self):
        """Waits for the workers, but not for a run."""
        quiet = 0
        while quiet < 2:
            await self.pilot._wait_for_screen()
            self.app.screen._on_timer_update()
            await asyncio.sleep(0.002)
            starting = not (self.app.imported.is_set() and self.app.screen._compositor.size)
            quiet = 0 if self.app.busy or starting else quiet + 1
        if self.app.faults:
            raise self.app.faults[0]

    async def until(self, condition):
        async with asyncio.timeout(float(os.environ.get("SCREEN_WAIT", 120))):
            while not condition():
                await asyncio.sleep(0.01)
        await self.settle()

    async def run_ends(self):
        await self.until(lambda: (run := self.app.state.document.run) and not run.running)
        return self.app.state.document.run

    def send(self, *keys):
        """All at once, as a fast typist or a paste without brackets would."""
        for key in keys:
            self.app.post_message(events.Key(_name(key), key if len(key) == 1 else None))

    async def press(self, *keys):
        self.send(*keys)
        await self.settle()

    async def type(self, text):
        await self.press(*text)

    async def answer(self, *texts):
        """Types each text into the open question, and presses Enter."""
        for text in texts:
            await self.type(text)
            await self.press("enter")

    async def field(self, name, *answers):
        """Edits a field of the focused form."""
        if name in self.app.focused.rare and not self.app.focused.is_unfolded:
            await self.press("+")
        row = [row.label.strip() for row in self.app.focused.rows].index(name)
        await self.press("home", *["down"] * row, "enter")
        await self.answer(*answers)

    def place(self, text, within=None, last=False):
        """Where a text is on the screen. In a dialog, only the dialog counts."""
        region = (within or getattr(self.app.screen, "box", self.app.screen)).region
        lines = list(enumerate(self.lines))[region.y : region.bottom]
        found = [(x, y) for y, line in lines if (x := line.find(text, region.x, region.right)) >= 0]
        assert found, f"'{text}' is not in\n{self.text}"
        return found[-1 if last else 0]

    async def mouse(self, kind, at, button=1):
        """As the terminal sends it, so that the application makes its own clicks and double clicks."""
        self.app.post_message(kind(None, *at, 0, 0, button, False, False, False, *at))
        await self.settle()

    async def click(self, target, within=None, button=1, times=1, last=False):
        if isinstance(target, str) and target not in self.text:
            await self.until(lambda: target in self.text)
        at = self.place(target, within, last) if isinstance(target, str) else target
        self.app._click_chain_last_offset = None
        for kind in (events.MouseDown, events.MouseUp) * times:
            self.app.post_message(kind(None, *at, 0, 0, button, False, False, False, *at))
        await self.settle()

    async def drag(self, start, end):
        await self.mouse(events.MouseDown, start)
        await self.mouse(events.MouseMove, ((start[0] + end[0]) // 2, (start[1] + end[1]) // 2))
        await self.mouse(events.MouseMove, end)
        await self.mouse(events.MouseUp, end)

    def node(self, name, outlet=False):
        canvas = self.app.main_screen.canvas
        box, (x, y) = canvas.scene.boxes[name], canvas.content_region.offset - canvas.scroll_offset
        return x + box.x + (box.width - 1 if outlet else 2), y + box.y + min(1, box.height - 1)


@asynccontextmanager
async def on_screen(root, name=None, size=(160, 48), notifications=False):
    app = WorkbenchApp(root, name)
    try:
        async with app.run_test(size=size, notifications=notifications) as pilot:
            user = User(app, pilot)
            await user.settle()
            try:
                yield user
            except Exception:
                print(user.text, user.told, sep="\n")
                raise
    finally:
        app.tasks.close()


def _name(key):
    from textual.keys import _character_to_key

    return _character_to_key(key) if len(key) == 1 else key
