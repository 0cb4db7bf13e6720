"""The canvas draws the scene, and turns keys and the mouse into selections and edit requests."""

from dataclasses import replace

from textual import events
from textual.geometry import Offset, Region, Size, Spacing
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.canvas.drawing import ViewState, draw_line
from tui.canvas.layout import nearest, pins_for
from tui.canvas.routing import BOXES, CHIPS, DETAILS
from tui.canvas.scene import Outlet, Scene
from tui.host import Host
from tui.state.diagram import Diagram, DiagramNode, Slot, Wire
from tui.state.diagram_builder import badges_of, diagram_of, links_of, wire_of
from tui.state.document import OpenDocument
from tui.state.formatting import Piece
from tui.widgets.lines import wrapped
from tui.widgets.painting import painted

NARROW = 110  # In a terminal with fewer columns, nodes are drawn as chips.


class Canvas(ScrollView, can_focus=True):
    scope = "nodes canvas"
    app: Host

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene(Diagram(), BOXES)
        self.view = ViewState()
        self.hint: list[Piece] = []  # The canvas shows this while there is nothing to draw.
        self._document: OpenDocument | None = None
        self._zoom: int | None = None
        self._drawn: object = None
        self._lines: dict[tuple[int, int, int], list[Piece]] = {}
        self._held: DiagramNode | Outlet | None = None
        self._grabbed_at = Offset()

    @property
    def zoom(self) -> int:
        return self._zoom if self._zoom is not None else CHIPS if self.app.size.width < NARROW else BOXES

    def show(self, document: OpenDocument | None) -> None:
        self._document = document
        drawn = (document and (document.graph, frozenset(document.hidden_links)), self.zoom, self.size.width)
        moved = drawn != self._drawn
        if moved:
            self._drawn, diagram = drawn, diagram_of(document) if document else Diagram()
            if moved := (diagram, *drawn[1:]) != (self.scene.diagram, self.scene.zoom, self.scene.room):
                self.scene = Scene(diagram, *drawn[1:])
                self.virtual_size = Size(*self.scene.size)
        if (
            document
            and document.selected
            and not (document.selected in self.scene.slots or document.selected in self.scene.paths)
        ):
            document.selected = next(iter(document.graph.nodes), None)
        view = replace(
            self.view, badges=badges_of(document) if document else {}, selected=document.selected if document else None
        )
        if moved or view.selected != self.view.selected:
            self._reveal(view.selected)
        if moved or view != self.view or not self.scene.slots:
            self._redraw(view)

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

    def do_move_left(self) -> None:
        self._nudge(-1, 0)

    def do_move_right(self) -> None:
        self._nudge(1, 0)

    def do_move_up(self) -> None:
        self._nudge(0, -1)

    def do_move_down(self) -> None:
        self._nudge(0, 1)

    def do_next_wire(self) -> None:
        document = self.app.state.document
        wires = [wire for link in document.graph.links if (wire := wire_of(document, link)) in self.scene.paths]
        wires = sorted(set(wires), key=lambda wire: (self.scene.slots[wire.target], self.scene.slots[wire.source]))
        if isinstance(document.selected, Wire) and document.selected in wires:
            self.app.state.select(wires[(wires.index(document.selected) + 1) % len(wires)])
        else:
            self.app.state.select(wire_of(document, links_of(document)[0]))

    def do_tidy(self) -> None:
        graph = self.app.state.document.graph
        self.app.state.edit(*graph.unpin(*graph.nodes))

    def do_zoom_in(self) -> None:
        self._set_zoom(min(self.zoom + 1, DETAILS))

    def do_zoom_out(self) -> None:
        self._set_zoom(max(self.zoom - 1, CHIPS))

    def do_zoom_reset(self) -> None:
        self._set_zoom(None)

    def do_guide(self) -> None:
        self._redraw(replace(self.view, guide=not self.view.guide))

    def pinned_with(self, name: str, slot: Slot) -> dict[str, Slot]:
        """Returns the pins that move this node and no other, except that it swaps with a node in its way."""
        slots = {other: at for other, at in self.scene.slots.items() if other in self.app.state.document.graph.nodes}
        swapped = {other: slots[name] for other, at in slots.items() if at == slot and name in slots}
        diagram = self.scene.diagram
        nodes = diagram.nodes if name in slots else (*diagram.nodes, DiagramNode(name, ""))
        return pins_for(replace(diagram, nodes=nodes), slots | swapped | {name: slot}, name)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if not self._document:
            return
        hit = self.scene.at(*self._point(event))
        self.app.state.select(hit.name if isinstance(hit, DiagramNode | Outlet) else hit)
        if event.button == 1:
            self._held, self._grabbed_at = None if isinstance(hit, Wire) else hit, self._point(event)
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        point = self._point(event)
        if self.app.mouse_captured is not self:
            drop = self.scene.slot_at(*point) if self.app.state.dragged and event.button else None
        elif self._held is None:
            self.scroll_to(*(self._grabbed_at - event.offset), animate=False, immediate=True)
            return
        else:
            drop = self.scene.slot_at(*point)
        if isinstance(self._held, Outlet):
            under = self.scene.at(*point)
            self._redraw(replace(self.view, reaching=(self._grabbed_at, point), aimed=getattr(under, "name", None)))
        elif drop != self.view.drop:
            self._redraw(replace(self.view, drop=drop))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        held, self._held, point = self._held, None, self._point(event)
        self.release_mouse()
        self._redraw(replace(self.view, drop=None, reaching=None, aimed=None))
        state, hit, slot = self.app.state, self.scene.at(*point), self.scene.slot_at(*point)
        if not self._document or self._document.kind == "feed":
            return
        if state.dragged:
            self.app.perform("nodes.drop", state.dragged, hit if isinstance(hit, Wire) else slot)
        elif held is None or held.name not in self._document.graph.nodes or point == self._grabbed_at:
            return
        elif isinstance(held, DiagramNode) and slot != self.scene.slots[held.name]:
            state.edit(*self._document.graph.pin(self.pinned_with(held.name, slot)))
        elif isinstance(held, Outlet) and isinstance(hit, DiagramNode | Outlet) and hit.name != held.name:
            self.app.perform("nodes.connect", hit.name)

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and event.chain == 2 and self._document:
            self.app.perform("nodes.edit" if self._document.selected or self._document.kind == "feed" else "nodes.add")

    def on_resize(self) -> None:
        self.show(self._document)
        self._reveal(self.view.selected)

    def _point(self, event: events.MouseEvent) -> Offset:
        return event.screen_offset - self.content_region.offset + self.scroll_offset

    def _redraw(self, view: ViewState) -> None:
        self.view, self._lines = view, {}
        self.refresh()

    def _set_zoom(self, zoom: int | None) -> None:
        self._zoom = zoom
        self.show(self._document)

    def _step(self, step: Slot) -> None:
        slots, chosen = self.scene.slots, self.view.selected
        if isinstance(chosen, Wire):
            self.app.state.select(chosen.target if sum(step) > 0 else chosen.source)
        elif slots:
            self.app.state.select(
                nearest(slots, chosen, step) or chosen if chosen else min(slots, key=slots.__getitem__)
            )

    def _nudge(self, across: int, down: int) -> None:
        document = self.app.state.document
        if name := document.node:
            column, row = self.scene.slots[name]
            if column + across >= (document.kind == "pipeline") and row + down >= 0:
                self.app.state.edit(*document.graph.pin(self.pinned_with(name, (column + across, row + down))))

    def _reveal(self, chosen: str | Wire | None) -> None:
        name = chosen.target if isinstance(chosen, Wire) else chosen
        if name in self.scene.boxes and self.size.width:
            region = Region(*self.scene.boxes[name]).grow(Spacing(0, 4, 0, 12))
            self.scroll_to_region(region, animate=False, immediate=True, force=True)
