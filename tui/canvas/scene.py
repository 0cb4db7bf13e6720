"""A scene is a diagram in cells. It is the hit map, and the index from which lines are drawn."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tui.canvas.layout import arrange
from tui.canvas.routing import CHIPS, route
from tui.state.diagram import Diagram, DiagramNode, Slot, Wire


class WireSegment(NamedTuple):
    """A straight piece of a wire, at a line or a column of cells."""

    at: int
    first: int
    last: int
    wire: Wire


class Outlet(NamedTuple):
    """The spot on a node's right edge from which a wire is dragged."""

    name: str


class Scene:
    def __init__(self, diagram: Diagram, zoom: int, room: int = 0) -> None:
        self.diagram, self.zoom, self.room = diagram, zoom, room
        self.slots = arrange(diagram)
        drawn = tuple(wire for wire in diagram.wires if wire.tone not in diagram.hidden)
        geometry = route(replace(diagram, wires=drawn), self.slots, zoom, room)
        self.boxes, self.paths, self.lefts, self.tops = geometry.boxes, geometry.paths, geometry.lefts, geometry.tops
        self.nodes_on: dict[int, list[DiagramNode]] = defaultdict(list)
        self.across: dict[int, list[WireSegment]] = defaultdict(list)
        self.down: list[WireSegment] = []
        for node in diagram.nodes:
            box = self.boxes[node.name]
            for y in range(box.y, box.y + box.height):
                self.nodes_on[y].append(node)
        for wire, path in self.paths.items():
            for (x, y), (next_x, next_y) in pairwise(path):
                if y == next_y:
                    self.across[y].append(WireSegment(y, min(x, next_x), max(x, next_x), wire))
                else:
                    self.down.append(WireSegment(x, min(y, next_y), max(y, next_y), wire))

    @property
    def size(self) -> tuple[int, int]:
        """Returns the size of what is drawn, without the spare slots."""
        corners = [(box.x + box.width, box.y + box.height - 1) for box in self.boxes.values()]
        corners += [point for path in self.paths.values() for point in path]
        return max((x for x, _ in corners), default=0) + 1, max((y for _, y in corners), default=0) + 1

    def at(self, x: int, y: int) -> DiagramNode | Outlet | Wire | None:
        for node in self.nodes_on.get(y, ()):
            box = self.boxes[node.name]
            if y == box.y + (self.zoom != CHIPS) and 0 <= x - (box.x + box.width - 1) <= 1:
                return Outlet(node.name)
            if box.x <= x < box.x + box.width:
                return node
        runs = [run for run in self.across.get(y, ()) if run.first <= x <= run.last]
        runs += [run for run in self.down if run.at == x and run.first <= y <= run.last]
        return runs[0].wire if runs else None

    def slot_at(self, x: int, y: int) -> Slot:
        return max(0, bisect_right(self.lefts, x + 2) - 1), max(0, bisect_right(self.tops, y) - 1)
