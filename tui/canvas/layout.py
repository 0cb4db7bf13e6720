"""The layout gives each node a slot, in layers from left to right, and keeps wires straight where it can."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from tui.state.diagram import Diagram, Slot

Neighbours = Mapping[str, list[str]]


def arrange(diagram: Diagram) -> dict[str, Slot]:
    inputs: Neighbours = {node.name: [] for node in diagram.nodes}
    outputs: Neighbours = {node.name: [] for node in diagram.nodes}
    for wire in diagram.wires:
        inputs[wire.target].append(wire.source)
        outputs[wire.source].append(wire.target)
    order = _inputs_first(inputs, outputs)
    automatic = _rows(order, inputs, outputs, _columns(order, inputs, outputs))
    return _around_pins(automatic, inputs, diagram.pins) if diagram.pins else automatic


def pins_for(diagram: Diagram, wanted: Mapping[str, Slot], moved: str) -> dict[str, Slot]:
    """Returns the fewest pins that put the nodes in the wanted slots: one for the moved node and each follower."""
    pins = {name: wanted[name] for name in (*diagram.pins, moved) if name in wanted}
    while True:
        slots = arrange(replace(diagram, pins=pins))
        astray = {name: slot for name, slot in wanted.items() if slots[name] != slot and name not in pins}
        if not astray:
            return pins
        followers = {wire.target for wire in diagram.wires if wire.source in astray}
        pins |= {name: slot for name, slot in astray.items() if name not in followers} or astray


def nearest(slots: Mapping[str, Slot], name: str, step: Slot) -> str | None:
    """Returns the node that an arrow key leads to. A node straight ahead wins over a closer one to the side."""
    column, row = slots[name]

    def distance(other: str) -> tuple[int, int]:
        across, down = slots[other][0] - column, slots[other][1] - row
        ahead, aside = (across * step[0], abs(down)) if step[0] else (down * step[1], abs(across))
        return (ahead + 2 * aside, aside) if ahead > 0 else (-1, 0)

    return min((other for other in slots if distance(other)[0] > 0), key=distance, default=None)


def _inputs_first(inputs: Neighbours, outputs: Neighbours) -> list[str]:
    """Orders the nodes depth first from the last ones, so that a branch stays together. It cuts each cycle."""
    order: list[str] = []
    seen: set[str] = set()
    ends = sorted(inputs, key=lambda name: (bool(outputs[name]), not inputs[name], name))
    pending = [(name, False) for name in reversed(ends)]
    while pending:
        name, expanded = pending.pop()
        if expanded:
            order.append(name)
        elif name not in seen:
            seen.add(name)
            pending.append((name, True))
            pending.extend((source, False) for source in reversed(inputs[name]))
    return order


def _columns(order: list[str], inputs: Neighbours, outputs: Neighbours) -> dict[str, int]:
    columns: dict[str, int] = {}
    loose: set[str] = set()  # These nodes are in a side branch, which moves up to the node that it feeds.
    for name in order:
        columns[name] = max((columns[source] + 1 for source in inputs[name] if source in columns), default=0)
        if all(source in loose and len(outputs[source]) == 1 for source in inputs[name]):
            loose.add(name)
    for name in reversed(order):
        if outputs[name] and name in loose:
            columns[name] = max(columns[name], min(columns[target] for target in outputs[name]) - 1)
    return columns


def _rows(order: list[str], inputs: Neighbours, outputs: Neighbours, columns: Mapping[str, int]) -> dict[str, Slot]:
    slots: dict[str, Slot] = {}
    lowest: dict[int, int] = defaultdict(lambda: -1)
    feeds = {source: name for name in reversed(order) for source in inputs[name][:1]}
    for name in order:
        column = columns[name]
        above = [slots[source][1] for source in inputs[name] if source in slots]
        if above:
            row = max(above[0], lowest[column] + 1)
        else:  # A branch begins on a row that is free for its whole length.
            last = name
            while last in feeds and columns[feeds[last]] > columns[last]:
                last = feeds[last]
            row = max(lowest[passed] for passed in range(column, columns[last] + 1)) + 1
        slots[name] = (column, row)
        reach = min((columns[target] for target in outputs[name]), default=0)
        for passed in range(column, max(column + 1, reach)):  # The row stays free for the node's wire.
            lowest[passed] = max(lowest[passed], row)
    return slots


def _around_pins(automatic: Mapping[str, Slot], inputs: Neighbours, pins: Mapping[str, Slot]) -> dict[str, Slot]:
    """Leaves each unpinned node in its automatic slot, or puts it beside its inputs if they have moved."""
    slots: dict[str, Slot] = {}
    taken: set[Slot] = set()
    for name in sorted(automatic, key=lambda name: name not in pins):
        placed = [slots[source] for source in inputs[name] if source in slots]
        stays = placed == [automatic[source] for source in inputs[name] if source in slots]
        column, row = pins.get(name) or (automatic[name] if stays else (max(placed)[0] + 1, placed[0][1]))
        slots[name] = next((column, free) for free in count(row) if (column, free) not in taken)
        taken.add(slots[name])
    return slots
