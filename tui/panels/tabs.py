"""Which tabs there are for what is selected, and which one shows."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.containers import Horizontal

from tui.state.sheet import Sheet
from tui.widgets.painting import printable
from tui.widgets.titles import TitleTabs

if TYPE_CHECKING:
    from tui.app import WorkbenchApp
    from tui.panels.panel import Panel

_ROOM_FOR_TWO = 120  # columns from which the rows stay in view beside the form


class Tab(NamedTuple):
    title: str
    panel: str  # module and class, in this package
    kinds: str
    applies: Callable[[Sheet], bool] = lambda sheet: True


def _maps(sheet: Sheet) -> bool:
    """A new entity takes its columns from the input, so there is nothing to map."""
    if not sheet.node or "map" not in sheet.graph.shape(sheet.node).members() or not sheet.review:
        return False
    return sheet.node in sheet.review.destinations


TABS = (
    Tab("Details", "details.Details", "flow pipeline feed"),
    Tab("Attributes", "attributes.Attributes", "flow"),
    Tab("Map", "mapping.Mapping", "flow", _maps),
    Tab("Data", "data.Data", "flow"),
    Tab("Plan", "plan.PlanPanel", "flow"),
    Tab("Configuration", "details.Configuration", "pipeline"),
    Tab("Output", "output.Output", "pipeline"),
    Tab("Status", "feed.FeedPanel", "feed"),
    Tab("Validation", "validation.Validation", "flow pipeline feed"),
    Tab("Parameters", "details.Parameters", "flow pipeline"),
    Tab("Run", "run.RunPanel", "flow pipeline feed"),
)


class Tabs(Horizontal):
    app: WorkbenchApp

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.wanted = "Data"
        self.shown: list[Panel] = []
        self._subject = ""
        self._titles = TitleTabs(self)
        self._panels: dict[str, Panel] = {}

    @property
    def offered(self) -> list[str]:
        sheet = self.app.desk.current
        return [tab.title for tab in TABS if sheet and sheet.kind in tab.kinds.split() and tab.applies(sheet)]

    @property
    def active(self) -> str | None:
        return self.wanted if self.wanted in self.offered else next(iter(self.offered), None)

    def panel(self, title: str) -> Panel:
        if title not in self._panels:
            module, _, name = next(tab.panel for tab in TABS if tab.title == title).partition(".")
            self._panels[title] = getattr(import_module(f"tui.panels.{module}"), name)()
            self.mount(self._panels[title], before=0 if title == "Details" and self.children else None)
        return self._panels[title]

    def show(self) -> None:
        active, sheet = self.active, self.app.desk.current
        self._titles.show({title: title for title in self.offered}, active)
        subject = printable(f"{sheet.node} · {sheet.graph.type(sheet.node)}") if sheet and sheet.node else ""
        if subject != self._subject:
            self._subject, self.border_subtitle = subject, Text(subject)
        if not self.app.upkeep.imported.is_set():
            return
        beside = active == "Details" and "Data" in self.offered and self.size.width >= _ROOM_FOR_TWO
        shown = self.shown = [self.panel(title) for title in ([active] if active else []) + ["Data"] * beside]
        had_focus = [panel for panel in self._panels.values() if panel.has_focus_within and panel not in shown]
        for title, panel in self._panels.items():
            panel.display = panel in shown
            panel.set_class(beside and title == "Data", "beside")
            if sheet and panel in shown:
                panel.update(sheet)
        if had_focus:
            self.screen.set_focus(shown[0].main if shown else self.app.studio.canvas)

    def switch(self, title: str, focus: bool = False) -> None:
        self.wanted = title
        self.show()
        if focus and self.active and self.app.upkeep.imported.is_set():
            self.panel(self.active).take_focus()

    def step(self, by: int) -> None:
        offered = self.offered
        self.switch(offered[(offered.index(self.active or "") + by) % len(offered)], focus=self.has_focus_within)

    def click_at(self, x: int, y: int) -> bool:
        if title := self._titles.at(x, y):
            self.switch(title, focus=True)
        return title is not None
