"""This module decides which tabs the selection has, and which of them is visible."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.containers import Horizontal

from tui.host import Host
from tui.state.document import OpenDocument
from tui.widgets.painting import printable
from tui.widgets.titles import TitleTabs

if TYPE_CHECKING:
    from tui.panels.panel import Panel

_ROOM_FOR_TWO = 120  # From this many columns on, the rows stay in view beside the form.


class Tab(NamedTuple):
    title: str
    panel: str  # This names a module of this package, and its class.
    kinds: str
    applies: Callable[[OpenDocument], bool] = lambda document: True


def _maps(document: OpenDocument) -> bool:
    """Returns whether the selection is an existing target. A new table takes its columns from the input."""
    if not document.node or "map" not in document.graph.shape(document.node).members() or not document.review:
        return False
    return document.node in document.review.destinations


TABS = (
    Tab("Details", "details.DetailsPanel", "flow pipeline feed"),
    Tab("Attributes", "attributes.AttributesPanel", "flow"),
    Tab("Map", "mapping.MappingPanel", "flow", _maps),
    Tab("Data", "data.DataPanel", "flow"),
    Tab("Plan", "plan.PlanPanel", "flow"),
    Tab("Configuration", "details.ConfigurationPanel", "pipeline"),
    Tab("Output", "output.OutputPanel", "pipeline"),
    Tab("Status", "feed.FeedPanel", "feed"),
    Tab("Validation", "validation.ValidationPanel", "flow pipeline feed"),
    Tab("Parameters", "details.ParametersPanel", "flow pipeline"),
    Tab("Run", "run.RunPanel", "flow pipeline feed"),
)


class Tabs(Horizontal):
    app: Host

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.wanted = "Data"
        self.shown: list[Panel] = []
        self._subject = ""
        self._titles = TitleTabs(self)
        self._panels: dict[str, Panel] = {}

    @property
    def offered(self) -> list[str]:
        document = self.app.state.current
        return [tab.title for tab in TABS if document and document.kind in tab.kinds.split() and tab.applies(document)]

    @property
    def active(self) -> str | None:
        return self.wanted if self.wanted in self.offered else next(iter(self.offered), None)

    @property
    def has_room_for_two(self) -> bool:
        return self.size.width >= _ROOM_FOR_TWO

    def panel(self, title: str) -> Panel:
        if title not in self._panels:
            module, _, name = next(tab.panel for tab in TABS if tab.title == title).partition(".")
            self._panels[title] = getattr(import_module(f"tui.panels.{module}"), name)()
            self.mount(self._panels[title], before=0 if title == "Details" and self.children else None)
        return self._panels[title]

    def show(self) -> None:
        active, document = self.active, self.app.state.current
        self._titles.show({title: title for title in self.offered}, active)
        subject = (
            printable(f"{document.node} · {document.graph.type(document.node)}") if document and document.node else ""
        )
        if subject != self._subject:
            self._subject, self.border_subtitle = subject, Text(subject)
        if not self.app.imported.is_set():
            return
        beside = active == "Details" and "Data" in self.offered and self.has_room_for_two
        shown = self.shown = [self.panel(title) for title in ([active] if active else []) + ["Data"] * beside]
        had_focus = [panel for panel in self._panels.values() if panel.has_focus_within and panel not in shown]
        for title, panel in self._panels.items():
            panel.display = panel in shown
            panel.set_class(beside and title == "Data", "beside")
            if document and panel in shown:
                panel.update(document)
        if had_focus:
            self.screen.set_focus(shown[0].main if shown else self.screen.query_one("Canvas"))

    def switch(self, title: str, focus: bool = False) -> None:
        self.wanted = title
        self.show()
        if focus and self.active and self.app.imported.is_set():
            self.panel(self.active).take_focus()

    def step(self, by: int) -> None:
        offered = self.offered
        self.switch(offered[(offered.index(self.active or "") + by) % len(offered)], focus=self.has_focus_within)

    def click_at(self, x: int, y: int) -> bool:
        if title := self._titles.at(x, y):
            self.switch(title, focus=True)
        return title is not None
