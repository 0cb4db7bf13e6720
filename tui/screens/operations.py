"""This screen has a tab for each list of what runs and has run."""

from textual import events

from tui.screens.list_screen import ListScreen
from tui.screens.listings import LISTINGS
from tui.widgets.lines import Note
from tui.widgets.titles import TitleTabs
from workbench.base.errors import WorkbenchError


class OperationsScreen(ListScreen):
    def __init__(self, title: str) -> None:
        self.note = Note()
        super().__init__("", self.note)
        self.titles = TitleTabs(self.box)
        self.listing = LISTINGS[title]
        self.scope = f"{self.listing.scope} operations"

    async def load(self) -> None:
        listing, workspace = self.listing, self.app.state.workspace
        self.titles.show({title: title for title in LISTINGS}, listing.title)
        try:
            found = await self.app.in_thread(lambda _: list(listing.read(workspace)))
        except WorkbenchError as error:
            self.note.say(f"✗ {error}", "error")
            return
        before = self.items[self.grid.row : self.grid.row + 1]
        self.items = [item for item, _ in found]
        if before and before[0] in self.items:  # The cursor stays on its entry as newer ones arrive.
            self.grid.row = self.items.index(before[0])
        self.grid.fill(listing.headings, [cells for _, cells in found], listing.empty)
        self.note.say(listing.note)

    def do_next(self) -> None:
        self._step(1)

    def do_previous(self) -> None:
        self._step(-1)

    def on_click(self, event: events.Click) -> None:
        if title := self.titles.at(*event.screen_offset):
            self._switch(title)

    def _step(self, by: int) -> None:
        titles = list(LISTINGS)
        self._switch(titles[(titles.index(self.listing.title) + by) % len(titles)])

    def _switch(self, title: str) -> None:
        self.listing, self.items = LISTINGS[title], []
        self.scope = f"{self.listing.scope} operations"
        self.grid.fill((), (), "Loading…")
        self.reload()
