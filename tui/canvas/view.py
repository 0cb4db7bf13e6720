"""This widget draws a diagram and moves a selection over it. The canvas adds editing."""

from collections.abc import Mapping
from dataclasses import replace

from textual import events
from textual.geometry import Region, Size, Spacing
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.canvas.drawing import ViewState, draw_line
from tui.canvas.layout import nearest
from tui.canvas.routing import BOXES, CHIPS, DETAILS
from tui.canvas.scene import Scene
from tui.host import Host
from tui.state.diagram import Badge, Diagram, Slot, Wire
from tui.state.formatting import Piece
from tui.widgets.lines import wrapped
from tui.widgets.painting import painted

NARROW = 110  # In a terminal with fewer columns, nodes are drawn as chips.


class DiagramView(ScrollView, can_focus=True):
    scope = "diagram"
    app: Host

    class Selected(Message):
        """The selection has moved to another node."""

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene(Diagram(), BOXES)
        self.view = ViewState()
        self.hint: list[Piece] = []  # This is shown while there is nothing to draw.
        self._zoom: int | None = None
        self._lines: dict[tuple[int, int, int], list[Piece]] = {}

    @property
    def zoom(self) -> int:
        return self._zoom if self._zoom is not None else CHIPS if self.app.size.width < NARROW else BOXES

    def draw(self, diagram: Diagram, badges: Mapping[str, Badge]) -> None:
        self._arrange(diagram)
        self._redraw(replace(self.view, badges=badges))
        if (slots := self.scene.slots) and self.view.selected not in slots:
            self.select(min(slots, key=slots.__getitem__))

    def select(self, name: str) -> None:
        self._redraw(replace(self.view, selected=name))
        self._reveal(name)
        self.post_message(self.Selected())

    def draw_again(self) -> None:
        self.draw(self.scene.diagram, self.view.badges)
        self._reveal(self.view.selected)

    def on_resize(self) -> None:
        self.draw_again()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if not self.scene.slots:
            lines = dict(enumerate(wrapped(self.hint, max(10, width - 4)), max(0, self.size.height // 2 - 1)))
            margin = " " * ((width - sum(len(text) for text, _ in lines.get(y, ()))) // 2)
            return painted(self, [(margin, ""), *lines.get(y, ())], width)
        left, top = self.scroll_offset
        if (key := (y + top, left, width)) not in self._lines:
            self._lines[key] = draw_line(self.scene, self.view, *key)
        return painted(self, self._lines[key], width)

    def do_left(self) -> None:
        self._step((-1, 0))

    def do_right(self) -> None:
        self._step((1, 0))

    def do_up(self) -> None:
        self._step((0, -1))

    def do_down(self) -> None:
        self._step((0, 1))

    def do_zoom_in(self) -> None:
        self._set_zoom(min(self.zoom + 1, DETAILS))

    def do_zoom_out(self) -> None:
        self._set_zoom(max(self.zoom - 1, CHIPS))

    def do_zoom_reset(self) -> None:
        self._set_zoom(None)

    def _redraw(self, view: ViewState) -> None:
        self.view, self._lines = view, {}
        self.refresh()

    def _reveal(self, chosen: str | Wire | None) -> None:
        name = chosen.target if isinstance(chosen, Wire) else chosen
        if name in self.scene.boxes and self.size.width:
            region = Region(*self.scene.boxes[name]).grow(Spacing(0, 4, 0, 12))
            self.scroll_to_region(region, animate=False, immediate=True, force=True)

    def _arrange(self, diagram: Diagram) -> bool:
        """Lays the diagram out, and tells whether anything has moved."""
        wanted = (diagram, self.zoom, self.size.width)
        if moves := wanted != (self.scene.diagram, self.scene.zoom, self.scene.room):
            self.scene = Scene(*wanted)
            self.virtual_size = Size(*self.scene.size)
        return moves

    def _set_zoom(self, zoom: int | None) -> None:
        self._zoom = zoom
        self.draw_again()

    def _step(self, step: Slot) -> None:
        slots, chosen = self.scene.slots, self.view.selected
        if isinstance(chosen, Wire):
            self.select(chosen.target if sum(step) > 0 else chosen.source)
        elif slots:
            self.select(nearest(slots, chosen, step) or chosen if chosen else min(slots, key=slots.__getitem__))


class GraphView(DiagramView):
    """A diagram that is only looked at. A click selects a node, and a double click opens it."""

    def on_click(self, event: events.Click) -> None:
        found = self.scene.at(*(event.offset + self.scroll_offset))
        if found and not isinstance(found, Wire):
            self.select(found.name)
            if event.chain == 2:
                self.screen.press("enter")  # type: ignore[attr-defined]
