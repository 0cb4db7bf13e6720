"""The canvas: draws the scene, and turns keys and the mouse into selections and edit requests."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from textual import events
from textual.geometry import Offset, Region, Size, Spacing
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.canvas.diagram import Diagram, Node, Slot, Wire
from tui.canvas.drawing import Look, draw_line
from tui.canvas.layout import nearest, pins_for
from tui.canvas.routing import BOXES, CHIPS, DETAILS
from tui.canvas.scene import Outlet, Scene
from tui.state.picture import badges_of, diagram_of, links_of, wire_of
from tui.state.sheet import Sheet
from tui.widgets.lines import wrapped
from tui.widgets.painting import Piece, painted

if TYPE_CHECKING:
    from tui.app import WorkbenchApp

NARROW = 110  # columns of the terminal under which nodes are chips


class Canvas(ScrollView, can_focus=True):
    scope = "nodes canvas"
    app: WorkbenchApp

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene(Diagram(), BOXES)
        self.look = Look()
        self.hint: list[Piece] = []  # shown while there is nothing to draw
        self._sheet: Sheet | None = None
        self._zoom: int | None = None
        self._drawn: object = None
        self._lines: dict[tuple[int, int, int], list[Piece]] = {}
        self._held: Node | Outlet | None = None
        self._grabbed_at = Offset()

    @property
    def zoom(self) -> int:
        return self._zoom if self._zoom is not None else CHIPS if self.app.size.width < NARROW else BOXES

    def show(self, sheet: Sheet | None) -> None:
        self._sheet = sheet
        drawn = (sheet and (sheet.graph, frozenset(sheet.hidden_links)), self.zoom)
        moved = drawn != self._drawn
        if moved:
            self._drawn, diagram = drawn, diagram_of(sheet) if sheet else Diagram()
            if moved := (diagram, self.zoom) != (self.scene.diagram, self.scene.zoom):
                self.scene = Scene(diagram, self.zoom)
                self.virtual_size = Size(*self.scene.size) + Size(0, self.zoom == CHIPS)
        if sheet and sheet.selected and not (sheet.selected in self.scene.slots or sheet.selected in self.scene.paths):
            sheet.selected = next(iter(sheet.graph.nodes), None)
        look = replace(self.look, badges=badges_of(sheet) if sheet else {}, selected=sheet.selected if sheet else None)
        if moved or look.selected != self.look.selected:
            self._reveal(look.selected)
        if moved or look != self.look or not self.scene.slots:
            self._redraw(look)

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if not self.scene.slots:
            lines = dict(enumerate(wrapped(self.hint, max(10, width - 4)), max(0, self.size.height // 2 - 1)))
            margin = " " * ((width - sum(len(text) for text, _ in lines.get(y, ()))) // 2)
            return painted(self, [(margin, ""), *lines.get(y, ())], width)
        left, top = self.scroll_offset
        if (key := (y + top, left, width)) not in self._lines:
            self._lines[key] = draw_line(self.scene, self.look, *key)
        return painted(self, self._lines[key], width)

    def do_left(self) -> None:
        self._step((-1, 0))

    def do_right(self) -> None:
        self._step((1, 0))

    def do_up(self) -> None:
        self._step((0, -1))

    def do_down(self) -> None:
        self._step((0, 1))

    def do_move_left(self) -> None:
        self._nudge(-1, 0)

    def do_move_right(self) -> None:
        self._nudge(1, 0)

    def do_move_up(self) -> None:
        self._nudge(0, -1)

    def do_move_down(self) -> None:
        self._nudge(0, 1)

    def do_next_wire(self) -> None:
        sheet = self.app.desk.sheet
        wires = [wire for link in sheet.graph.links if (wire := wire_of(sheet, link)) in self.scene.paths]
        wires = sorted(set(wires), key=lambda wire: (self.scene.slots[wire.target], self.scene.slots[wire.source]))
        if isinstance(sheet.selected, Wire) and sheet.selected in wires:
            self.app.desk.select(wires[(wires.index(sheet.selected) + 1) % len(wires)])
        else:
            self.app.desk.select(wire_of(sheet, links_of(sheet)[0]))

    def do_tidy(self) -> None:
        graph = self.app.desk.sheet.graph
        self.app.desk.edit(*graph.unpin(*graph.nodes))

    def do_zoom_in(self) -> None:
        self._set_zoom(min(self.zoom + 1, DETAILS))

    def do_zoom_out(self) -> None:
        self._set_zoom(max(self.zoom - 1, CHIPS))

    def do_zoom_reset(self) -> None:
        self._set_zoom(None)

    def do_guide(self) -> None:
        self._redraw(replace(self.look, guide=not self.look.guide))

    def pinned_with(self, name: str, slot: Slot) -> dict[str, Slot]:
        """The pins that leave every node where it is but this one, which swaps with whatever is in its way."""
        slots = {other: at for other, at in self.scene.slots.items() if other in self.app.desk.sheet.graph.nodes}
        swapped = {other: slots[name] for other, at in slots.items() if at == slot and name in slots}
        diagram = self.scene.diagram
        nodes = diagram.nodes if name in slots else (*diagram.nodes, Node(name, ""))
        return pins_for(replace(diagram, nodes=nodes), slots | swapped | {name: slot}, name)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if not self._sheet:
            return
        hit = self.scene.at(*self._point(event))
        self.app.desk.select(hit.name if isinstance(hit, Node | Outlet) else hit)
        if event.button == 1:
            self._held, self._grabbed_at = None if isinstance(hit, Wire) else hit, self._point(event)
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        point = self._point(event)
        if self.app.mouse_captured is not self:
            drop = self.scene.slot_at(*point) if self.app.desk.dragged and event.button else None
        elif self._held is None:
            self.scroll_to(*(self._grabbed_at - event.offset), animate=False, immediate=True)
            return
        else:
            drop = self.scene.slot_at(*point)
        if isinstance(self._held, Outlet):
            under = self.scene.at(*point)
            self._redraw(replace(self.look, reaching=(self._grabbed_at, point), aimed=getattr(under, "name", None)))
        elif drop != self.look.drop:
            self._redraw(replace(self.look, drop=drop))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        held, self._held, point = self._held, None, self._point(event)
        self.release_mouse()
        self._redraw(replace(self.look, drop=None, reaching=None, aimed=None))
        desk, hit, slot = self.app.desk, self.scene.at(*point), self.scene.slot_at(*point)
        if not self._sheet or self._sheet.kind == "feed":
            return
        if desk.dragged:
            self.app.perform("nodes.drop", desk.dragged, hit if isinstance(hit, Wire) else slot)
        elif held is None or held.name not in self._sheet.graph.nodes or point == self._grabbed_at:
            return
        elif isinstance(held, Node) and slot != self.scene.slots[held.name]:
            desk.edit(*self._sheet.graph.pin(self.pinned_with(held.name, slot)))
        elif isinstance(held, Outlet) and isinstance(hit, Node | Outlet) and hit.name != held.name:
            self.app.perform("nodes.connect", hit.name)

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and event.chain == 2 and self._sheet:
            self.app.perform("nodes.edit" if self._sheet.selected or self._sheet.kind == "feed" else "nodes.add")

    def on_resize(self) -> None:
        self._reveal(self.look.selected)

    def _point(self, event: events.MouseEvent) -> Offset:
        return event.screen_offset - self.content_region.offset + self.scroll_offset

    def _redraw(self, look: Look) -> None:
        self.look, self._lines = look, {}
        self.refresh()

    def _set_zoom(self, zoom: int | None) -> None:
        self._zoom = zoom
        self.show(self._sheet)

    def _step(self, step: Slot) -> None:
        slots, chosen = self.scene.slots, self.look.selected
        if isinstance(chosen, Wire):
            self.app.desk.select(chosen.target if sum(step) > 0 else chosen.source)
        elif slots:
            self.app.desk.select(
                nearest(slots, chosen, step) or chosen if chosen else min(slots, key=slots.__getitem__)
            )

    def _nudge(self, across: int, down: int) -> None:
        sheet = self.app.desk.sheet
        if name := sheet.node:
            column, row = self.scene.slots[name]
            if column + across >= (sheet.kind == "pipeline") and row + down >= 0:
                self.app.desk.edit(*sheet.graph.pin(self.pinned_with(name, (column + across, row + down))))

    def _reveal(self, chosen: str | Wire | None) -> None:
        name = chosen.target if isinstance(chosen, Wire) else chosen
        if name in self.scene.boxes and self.size.width:
            region = Region(*self.scene.boxes[name]).grow(Spacing(0, 4, 0, 12))
            self.scroll_to_region(region, animate=False, immediate=True, force=True)
