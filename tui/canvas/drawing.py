"""This module draws the visible part of one line of a scene, as pieces of text that each have a role."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len, set_cell_size

from tui.canvas.routing import CHIPS, DETAILS, LONGEST_LABEL, Point
from tui.canvas.scene import Scene
from tui.state.diagram import Badge, DiagramNode, Slot, Wire
from tui.state.formatting import Piece
from tui.widgets.painting import fit

LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
_JOINS = " ───│╯╰┴│╮╭┬│┤├┼"
_CROSSING = "╎"  # A crossing must look unlike a junction, which is ┼.
_ENGINE_CODES = {"PostgreSQL": "pg", "MySQL": "my", "MariaDB": "ma", "Oracle": "or", "SQLite": "sq", "DuckDB": "dk"}
_NO_BADGE = Badge()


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
        if 0 <= x <= width - len(text) and text.isascii():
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
            pieces = (
                _chip(node, badge, selected, box.width)
                if scene.zoom == CHIPS
                else _box_line(node, badge, selected, box.width, y - box.y, box.height, scene.zoom)
            )
            for text, role in pieces:
                put(x, text, role)
                x += cell_len(text)
    if view.drop and scene.tops[view.drop[1]] == y:
        put(scene.lefts[view.drop[0]], "[ here ]", "cursor")
    if scene.zoom == CHIPS:
        for node in scene.nodes_on.get(y - 1, ()):
            if count := view.badges.get(node.name, _NO_BADGE).count:
                box = scene.boxes[node.name]
                put(box.x + 1, count[: box.width - 1], "muted")
    return [("".join(map(itemgetter(0), run)), role) for role, run in groupby(cells, key=itemgetter(1))]


def draw_text(scene: Scene, view: ViewState | None = None) -> str:
    width, height = scene.size
    lines = ("".join(text for text, _ in draw_line(scene, view or ViewState(), y, 0, width)) for y in range(height))
    return "\n".join(line.rstrip() for line in lines)


def _wire_cells(scene: Scene, view: ViewState, y: int, left: int, right: int) -> Iterator[tuple[int, str, str]]:
    def role(wire: Wire) -> str:
        return "selected" if view.selected in (wire, wire.source, wire.target) else wire.tone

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


def _chip(node: DiagramNode, badge: Badge, selected: bool, width: int) -> list[Piece]:
    code = _ENGINE_CODES.get(badge.engine, badge.engine[:2].lower())
    edges, base = ("[]", "cursor") if selected else ("  ", "chip")
    tone = base if selected else f"chip {badge.tone}"
    name = fit(node.name, width - 6)
    mark = badge.glyph or " "
    return [
        (edges[0] + name, f"{base} name"),
        (mark, tone),
        (f" {code:2}", base if selected else "chip muted"),
        (edges[1], base),
    ]


def _box_line(
    node: DiagramNode, badge: Badge, selected: bool, width: int, line: int, height: int, zoom: int
) -> list[Piece]:
    edge = "selected" if selected else "muted" if badge.tone == "plain" else badge.tone
    top_left, top_right, bottom_left, bottom_right, flat, side = "┏┓┗┛━┃" if selected else "╭╮╰╯─│"
    inner = width - 4
    if line == 0:
        title = fit(node.type, min(cell_len(node.type), inner - 2))
        return [(f"{top_left}{flat} {title} {flat * (inner - 1 - cell_len(title))}{top_right}", edge)]
    if line == height - 1:
        return [(bottom_left + flat * (width - 2) + bottom_right, edge)]
    body: list[Piece] = [(" " * inner, "")]
    if line == 1:
        body = [(fit(node.name, inner - 2), "name selected" if selected else "name"), (f" {badge.glyph:1}", badge.tone)]
    elif line == 2:
        count = badge.count[:inner]
        room = inner - len(count)
        engine = badge.engine if len(badge.engine) + bool(count) <= room else _ENGINE_CODES.get(badge.engine, "")
        summary = "" if badge.engine or count or zoom == DETAILS else node.summary
        body = [(fit(summary, room), "muted") if summary else (set_cell_size(engine, room), "engine"), (count, "plain")]
    elif line == 3 and zoom == DETAILS:
        body = [(fit(node.summary, inner), "muted")]
    return [(side + " ", edge), *body, (" " + ("●" if line == 1 and selected else side), edge)]
