"""These tabs are drawn in a pane's top border, where they cost no line."""

from collections.abc import Mapping

from rich.cells import cell_len
from rich.text import Text
from textual.widget import Widget

from tui.widgets.painting import printable, style_of

_FIRST_CELL = 3  # The tabs begin after the corner, one dash and a space.


class TitleTabs:
    def __init__(self, pane: Widget) -> None:
        self._pane = pane
        self._shown: dict[str, str] = {}
        self._drawn: object = None

    def show(self, labels: Mapping[str, str], active: str | None) -> None:
        room = self._pane.outer_size.width - 2 * _FIRST_CELL
        shown = {key: printable(f"[{label}]" if key == active else f" {label} ") for key, label in labels.items()}
        while room > 0 and sum(map(cell_len, shown.values())) > room and (first := next(iter(shown))) != active:
            if sum(cell_len(shown[key]) for key in list(shown)[: list(shown).index(active or first) + 1]) <= room:
                break
            del shown[first]
        app = self._pane.app
        if (shown, app.theme) != self._drawn:
            self._shown, self._drawn = shown, (shown, app.theme)
            styled = ((text, style_of(app, "key" if key == active else "muted")) for key, text in shown.items())
            self._pane.border_title = Text.assemble(*styled)

    def at(self, screen_x: int, screen_y: int) -> str | None:
        x = screen_x - self._pane.region.x - _FIRST_CELL
        for key, text in self._shown.items() if screen_y == self._pane.region.y else ():
            if 0 <= x < cell_len(text):
                return key
            x -= cell_len(text)
        return None
