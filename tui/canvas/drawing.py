"""This module draws the visible part of one line of a scene, as pieces of text that each have a role."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len

from tui.canvas.nodes import node_line
from tui.canvas.routing import LONGEST_LABEL, Point
from tui.canvas.scene import Scene
from tui.state.diagram import Badge, Slot, Wire
from tui.state.formatting import Piece
from tui.widgets.painting import fit

LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
_JOINS = " ───│╯╰┴│╮╭┬│┤├┼"
_CROSSING = "╎"  # A crossing must look unlike a junction, which is ┼.
_NO_BADGE = Badge()

_ONE_CELL_EACH = re.compile("[ -~…─-◻]*")


@dataclass(frozen=True)
class ViewState:
    badges: Mapping[str, Badge] = field(default_factory=dict)
    selected: str | Wire | None = None
    guide: bool = False
    drop: Slot | None = None  # A dragged node would land here.
    reaching: tuple[Point, Point] | None = None  # These are the ends of the wire that is being dragged.
    aimed: str | None = None  # That wire ends on this node.


def draw_line(scene: Scene, view: ViewState, y: int, left: int, width: int) -> list[Piece]:
    cells: list[Piece] = [(" ", "")] * width

    def put(x: int, text: str, role: str) -> None:
        x -= left
        if 0 <= x <= width - len(text) and _ONE_CELL_EACH.fullmatch(text):
            cells[x : x + len(text)] = [(char, role) for char in text]
            return
        for char in text:
            size = cell_len(char)
            if size == 0 and 0 < x <= width:
                cells[x - 1] = (cells[x - 1][0] + char, role)
            elif 0 <= x <= width - size:
                cells[x : x + size] = [(char, role), ("", role)][:size]
            x += size

    if view.guide:
        for x in scene.lefts if y not in scene.tops else range(left + left % 2, left + width, 2):
            put(x, "·", "guide")
    for x, char, role in _wire_cells(scene, view, y, left, left + width):
        put(x, char, role)
    if view.reaching:
        (start_x, start_y), (end_x, end_y) = view.reaching
        if y == start_y:
            put(min(start_x, end_x), "╌" * abs(end_x - start_x), "selected")
        if min(start_y, end_y) <= y <= max(start_y, end_y):
            put(end_x, "●" if y == end_y else "╎", "selected")
    for node in scene.nodes_on.get(y, ()):
        box = scene.boxes[node.name]
        if box.x < left + width and box.x + box.width > left:
            x, badge = box.x, view.badges.get(node.name, _NO_BADGE)
            selected = node.name in (view.selected, view.aimed)
            pieces = node_line(node, badge, selected, box, y - box.y, scene.zoom)
            for text, role in pieces:
                put(x, text, role)
                x += cell_len(text)
    if view.drop and scene.tops[view.drop[1]] == y:
        put(scene.lefts[view.drop[0]], "[ here ]", "cursor")
    return [("".join(map(itemgetter(0), run)), role) for role, run in groupby(cells, key=itemgetter(1))]


def draw_text(scene: Scene, view: ViewState | None = None) -> str:
    width, height = scene.size
    lines = ("".join(text for text, _ in draw_line(scene, view or ViewState(), y, 0, width)) for y in range(height))
    return "\n".join(line.rstrip() for line in lines)


def _wire_cells(scene: Scene, view: ViewState, y: int, left: int, right: int) -> Iterator[tuple[int, str, str]]:
    def role(wire: Wire) -> str:
        if view.selected in (wire, wire.source, wire.target):
            return "selected"
        hue = view.badges.get(wire.source, _NO_BADGE).hue  # A wire has a database's hue while the rows stay in it.
        return hue if hue and hue == view.badges.get(wire.target, _NO_BADGE).hue else wire.tone

    ways: dict[int, dict[str, int]] = defaultdict(lambda: defaultdict(int))  # The keys are a cell and then a source.
    roles: dict[int, str] = {}
    across = [run for run in scene.across.get(y, ()) if run.first < right and run.last >= left]
    down = [run for run in scene.down if run.first <= y <= run.last and left <= run.at < right]
    marks = [
        (x, (x > run.first) * LEFT | (x < run.last) * RIGHT, run.wire)
        for run in across
        for x in range(max(run.first, left), min(run.last + 1, right))
    ] + [(run.at, (y > run.first) * UP | (y < run.last) * DOWN, run.wire) for run in down]
    for x, way, wire in marks:
        ways[x][wire.source] |= way
        if roles.get(x) != "selected":
            roles[x] = role(wire)
    for x, by_source in ways.items():
        joined = 0
        for way in by_source.values():
            joined |= way
        crossing = set(by_source.values()) == {LEFT | RIGHT, UP | DOWN}
        yield x, _CROSSING if crossing else _JOINS[joined], roles[x]

    arriving: dict[int, list[Wire]] = defaultdict(list)
    for run in across:
        if scene.paths[run.wire][-1] == (run.last, y):
            arriving[run.last].append(run.wire)
    for x, wires in arriving.items():
        labelled = [wire for wire in wires if wire.label] or wires
        shown = next((wire for wire in labelled if role(wire) == "selected"), labelled[0])
        label = fit(shown.label, min(cell_len(shown.label), LONGEST_LABEL))
        yield x - cell_len(label), label + "▶", role(shown)
