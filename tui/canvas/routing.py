"""Routing turns slots into cells: a box for each node and a path for each wire.

Wires run down lanes between the columns and along tracks between the rows. A lane or a track belongs to one source, so
that two wires share a line only if they carry the same rows, or if they end at the same place and nowhere else.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from operator import add
from typing import NamedTuple

from rich.cells import cell_len

from tui.state.diagram import Diagram, DiagramNode, Slot, Wire

Point = tuple[int, int]
Level = tuple[int, int]  # A level is a row and a line within it.
Lane = tuple[str, str]  # A lane has a role ("leave", "direct" or "arrive") and an owner, which is mostly a source.

CHIPS, BOXES, DETAILS = 0, 1, 2
SPARE_SLOTS = 1  # A node can be dropped on these slots beyond the last one.
LONGEST_LABEL = 14

_WIDEST, _UNLIMITED = 36, 10**6


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Geometry:
    boxes: dict[str, Box]
    paths: dict[Wire, tuple[Point, ...]]  # A path lists its corners, from the source's edge to the arrowhead.
    lefts: list[int]  # Each column begins here, and the last entry is the whole width.
    tops: list[int]  # Each row begins here, and the last entry is the whole height.


def route(diagram: Diagram, slots: Mapping[str, Slot], zoom: int, room: int = 0) -> Geometry:
    """Routes a diagram. The nodes widen to show more of their summaries while all of it fits into `room`."""
    first_line = 0 if zoom == CHIPS else 1
    arrivals = _arrival_lines(diagram.wires, slots, zoom)
    leaves = {name: (row, first_line) for name, (_, row) in slots.items()}
    enters = {wire: (slots[wire.target][1], line) for wire, line in arrivals.items()}
    outgoing = Counter(wire.source for wire in diagram.wires)
    owners = {w: f"{w.target} {line}" if outgoing[w.source] == 1 else w.source for w, line in arrivals.items()}
    lanes, tracks, detours = _channels(owners, slots, leaves, enters)

    columns = max((column for column, _ in slots.values()), default=0) + 1 + SPARE_SLOTS
    rows = max((row for _, row in slots.values()), default=0) + 1 + SPARE_SLOTS
    least_height = (2, 4, 5)[zoom]
    node_heights = dict.fromkeys(slots, least_height)
    widths, heights, labels = [(8, 12, 26)[zoom]] * columns, [least_height] * rows, [0] * (columns + 1)
    for wire, line in arrivals.items():
        node_heights[wire.target] = max(node_heights[wire.target], line + 1 + first_line)
        column = slots[wire.target][0]
        labels[column] = max(labels[column], min(cell_len(wire.label), LONGEST_LABEL) + bool(wire.label))
    wanted = [0] * columns
    for node in diagram.nodes:
        column, row = slots[node.name]
        wanted[column] = max(wanted[column], min(cell_len(node.summary) + (2 if zoom == CHIPS else 4), _WIDEST))
        widths[column] = max(widths[column], _width(node, zoom))
        heights[row] = max(heights[row], node_heights[node.name])

    # Gutter n lies left of column n, and track n under row n.
    gutters = [len(lanes[n]) + labels[n] + (3 if n or lanes[n] else 1) for n in range(columns + 1)]
    drawn = columns - SPARE_SLOTS
    widths = _widened(
        widths, wanted, _UNLIMITED if zoom == DETAILS else room - sum(widths[:drawn] + gutters[:drawn]) - 2
    )
    lefts = list(accumulate(map(add, widths, gutters[1:]), initial=gutters[0]))
    below = [len(set(tracks[n].values())) for n in range(rows)]
    tops = list(accumulate(map(add, heights, below), initial=0))
    boxes = {name: Box(lefts[c], tops[r], widths[c], node_heights[name]) for name, (c, r) in slots.items()}

    def lane(gutter: int, role: str, wire: Wire) -> int:
        return (
            lefts[gutter] - gutters[gutter] + 1 + lanes[gutter][role, wire.source if role == "leave" else owners[wire]]
        )

    paths: dict[Wire, tuple[Point, ...]] = {}
    for wire in diagram.wires:
        source, target = boxes[wire.source], boxes[wire.target]
        start, end = (source.x + source.width - 1, source.y + first_line), (target.x - 1, target.y + arrivals[wire])
        (column, row), gutter = slots[wire.source], slots[wire.target][0]
        if wire in detours:
            y = tops[row] + heights[row] + tracks[row][wire.source]
            out, back = lane(column + 1, "leave", wire), lane(gutter, "arrive", wire)
            paths[wire] = (start, (out, start[1]), (out, y), (back, y), (back, end[1]), end)
        elif start[1] == end[1]:
            paths[wire] = (start, end)
        else:
            x = lane(gutter, "direct", wire)
            paths[wire] = (start, (x, start[1]), (x, end[1]), end)
    return Geometry(boxes, paths, lefts, tops)


def _width(node: DiagramNode, zoom: int) -> int:
    name = cell_len(node.title)
    if zoom == CHIPS:
        return min(name, 20) + (5 if node.type in ("start", "end") else 9)
    return min(max(name + 6, len(node.type) + 8, 0 if node.type in ("start", "end") else 18), 30)


def _widened(widths: list[int], wanted: list[int], spare: int) -> list[int]:
    """Shares out the spare cells, to the narrowest columns first."""
    for limit in range(_WIDEST, 0, -1):
        wider = [max(width, min(most, limit)) for width, most in zip(widths, wanted, strict=True)]
        if sum(wider) - sum(widths) <= spare:
            return wider
        if spare <= 0:
            break
    return widths


def _arrival_lines(wires: Sequence[Wire], slots: Mapping[str, Slot], zoom: int) -> dict[Wire, int]:
    """Returns the line on which each wire enters its node. Wires enter in the order of their sources from the top.

    Past two wires, those of one label share a line if their sources lead nowhere else, since no reading of that
    junction is wrong. Any other wire has a line to itself, and the node grows to take it.
    """
    outgoing, incoming = Counter(wire.source for wire in wires), Counter(wire.target for wire in wires)
    entered: dict[str, dict[object, int]] = defaultdict(dict)
    lines = {}
    for wire in sorted(wires, key=lambda wire: (slots[wire.source][1], -slots[wire.source][0])):
        may_share, taken = incoming[wire.target] > 2 and outgoing[wire.source] == 1, entered[wire.target]
        lines[wire] = taken.setdefault(wire.label if may_share else wire, len(taken) + (zoom != CHIPS))
    return lines


def _channels(
    owners: Mapping[Wire, str], slots: Mapping[str, Slot], leaves: Mapping[str, Level], enters: Mapping[Wire, Level]
) -> tuple[dict[int, dict[Lane, int]], dict[int, dict[str, int]], set[Wire]]:
    """Returns the lanes of each gutter, the tracks under each row, and the wires that must go round by a track."""
    taken = set(slots.values())
    direct: dict[int, list[Wire]] = defaultdict(list)
    detours: list[Wire] = []
    for wire in owners:
        (start, row), (end, _) = slots[wire.source], slots[wire.target]
        clear = start < end and not any((column, row) in taken for column in range(start + 1, end))
        (direct[end] if clear else detours).append(wire)

    ordered = {gutter: _lane_order(members, owners, leaves, enters, detours) for gutter, members in direct.items()}
    wanted: dict[int, list[Lane]] = defaultdict(list)
    spans: dict[int, dict[str, tuple[int, int]]] = defaultdict(dict)
    for wire in detours:
        column, row = slots[wire.source]
        wanted[column + 1].append(("leave", wire.source))
        ends = (column + 1, slots[wire.target][0], *spans[row].get(wire.source, ()))
        spans[row][wire.source] = (min(ends), max(ends))
    for gutter, sources in ordered.items():
        wanted[gutter].extend(("direct", source) for source in sources)
    for wire in detours:
        wanted[slots[wire.target][0]].append(("arrive", owners[wire]))

    lanes: dict[int, dict[Lane, int]] = defaultdict(dict)
    for gutter, members in wanted.items():
        lanes[gutter] = {member: index for index, member in enumerate(dict.fromkeys(members))}
    tracks: dict[int, dict[str, int]] = defaultdict(dict)
    for row, by_source in spans.items():
        tracks[row] = _track_numbers(by_source)
    return lanes, tracks, set(detours)


def _lane_order(
    wires: list[Wire],
    owners: Mapping[Wire, str],
    leaves: Mapping[str, Level],
    enters: Mapping[Wire, Level],
    detours: list[Wire],
) -> list[str]:
    """Orders the lanes so that a wire leaves a line before another joins it. If no order does, one goes round."""
    bent = [wire for wire in wires if leaves[wire.source] != enters[wire]]
    while True:
        # Falling wires take their lanes from the bottom up and rising ones from the top down, so they do not cross.
        bent.sort(key=lambda wire: leaves[wire.source][0] * (-1 if leaves[wire.source] < enters[wire] else 1))
        on_level = {leaves[wire.source]: owners[wire] for wire in bent}
        sorter: TopologicalSorter[str] = TopologicalSorter({owners[wire]: () for wire in bent})
        for wire in bent:
            if (other := on_level.get(enters[wire], owners[wire])) != owners[wire]:
                sorter.add(owners[wire], other)
        try:
            return list(sorter.static_order())
        except CycleError as error:
            detours.extend(wire for wire in bent if owners[wire] == error.args[1][0])
            bent = [wire for wire in bent if owners[wire] != error.args[1][0]]


def _track_numbers(spans: Mapping[str, tuple[int, int]]) -> dict[str, int]:
    """Numbers the tracks. Those that do not overlap share a line."""
    ends: list[int] = []
    numbers = {}
    for source, (first, last) in sorted(spans.items(), key=lambda item: item[1]):
        numbers[source] = next((n for n, end in enumerate(ends) if end < first), len(ends))
        ends[numbers[source] : numbers[source] + 1] = [last]
    return numbers
