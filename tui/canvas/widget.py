"""The canvas draws the scene, and turns keys and the mouse into selections and edit requests."""

from dataclasses import replace

from textual import events
from textual.geometry import Offset

from tui.canvas.layout import pins_for
from tui.canvas.scene import Outlet
from tui.canvas.view import DiagramView
from tui.state.diagram import Diagram, DiagramNode, Slot, Wire
from tui.state.diagram_builder import badges_of, diagram_of, links_of, wire_of
from tui.state.document import OpenDocument


class Canvas(DiagramView):
    scope = "nodes canvas"

    def __init__(self) -> None:
        super().__init__()
        self._document: OpenDocument | None = None
        self._drawn: object = None
        self._held: DiagramNode | Outlet | None = None
        self._grabbed_at = Offset()

    def show(self, document: OpenDocument | None) -> None:
        self._document = document
        drawn = (document and (document.graph, frozenset(document.hidden_links)), self.zoom, self.size.width)
        moved = drawn != self._drawn
        if moved:
            self._drawn, moved = drawn, self._arrange(diagram_of(document) if document else Diagram())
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

    def select(self, name: str) -> None:
        self.app.state.select(name)

    def draw_again(self) -> None:
        self.show(self._document)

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

    def _nudge(self, across: int, down: int) -> None:
        document = self.app.state.document
        if name := document.node:
            column, row = self.scene.slots[name]
            if column + across >= (document.kind == "pipeline") and row + down >= 0:
                self.app.state.edit(*document.graph.pin(self.pinned_with(name, (column + across, row + down))))
