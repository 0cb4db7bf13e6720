"""This module builds the diagram and the badges of an open document."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import cycle, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from tui.state.diagram import Badge, Diagram, DiagramNode, Tone, Wire
from tui.state.document import OpenDocument
from tui.state.formatting import SEVERITIES, short_count, status_mark
from workbench.project.editing.graph import Graph, Link
from workbench.project.editing.requests import Data, value_at

if TYPE_CHECKING:
    from workbench.jobs.editing.review import Engine

START, END = "(start)", "(end)"

_DATABASE_HUES = ("blue", "purple", "teal", "pink")  # The other hues could be taken for a status.
_CONDITION_TONES: dict[str, Tone] = {"success": "success", "failure": "error"}


def diagram_of(document: OpenDocument) -> Diagram:
    if document.kind == "feed":
        return _feed_diagram(document.draft.data)
    graph, *others = document.sections
    nodes, wires, pins = _nodes(graph), _wires(graph), graph.pins
    if document.kind == "pipeline":
        targets, sources = {wire.target for wire in wires}, {wire.source for wire in wires}
        wires += [_wire(graph, START, name, plain=True) for name in graph.nodes if name not in targets]
        wires += [Wire(name, END) for name in graph.nodes if name not in sources] or [Wire(START, END)] * (not nodes)
        rule = str(value_at(graph.data, (*graph.at[:-1], "end")) or "all_success").replace("_", " ")
        nodes = [DiagramNode(START, "start"), *nodes, DiagramNode(END, "end", rule)]
    for handlers in others:
        first = (name for name in handlers.nodes if not handlers.into(name))
        wires += [*(Wire(END, name, "on failure", "error") for name in first), *_wires(handlers)]
        nodes, pins = nodes + _nodes(handlers), pins | handlers.pins
    return Diagram(tuple(nodes), tuple(dict.fromkeys(wires)), pins, frozenset(document.hidden_links))


def wire_of(document: OpenDocument, link: Link) -> Wire:
    return _wire(document.graph, link.source, link.target, link.port)


def _nodes(graph: Graph) -> list[DiagramNode]:
    return [
        DiagramNode(name, graph.type(name), graph.summaries[name], str(node.get("description") or ""))
        for name, node in graph.nodes.items()
    ]


def _wires(graph: Graph) -> list[Wire]:
    wires = [_wire(graph, link.source, link.target, link.port) for link in graph.links]
    if len(graph.at) > 1 and value_at(graph.data, (*graph.at[:-1], "mode")) == "sequence":
        wires += [_wire(graph, a, b, plain=True) for a, b in pairwise(graph.nodes) if not graph.nodes[b].get("after")]
    return wires


def _wire(graph: Graph, source: str, target: str, port: str = "", plain: bool = False) -> Wire:
    """Returns a wire that shows its port and its target's `when`, so that no condition is hidden."""
    when = graph.nodes[target].get("when") or "success"
    condition = ",".join(map(str, when)) if isinstance(when, list) else str(when)
    if graph.is_flow or (condition == "success" and (port or plain or graph.type(target) == "merge")):
        return Wire(source, target, port)
    label = ",".join(filter(None, (port, "ok" if condition == "success" else condition)))
    return Wire(source, target, label, _CONDITION_TONES.get(condition, "warning"))


def links_of(document: OpenDocument) -> list[Link]:
    """Returns the selected link, or the links of the selected node."""
    chosen = document.selected
    if isinstance(chosen, Wire):
        return [link for link in document.graph.into(chosen.target) if wire_of(document, link) == chosen]
    return [link for link in document.graph.links if chosen in (link.source, link.target)]


def badges_of(document: OpenDocument) -> dict[str, Badge]:
    review = document.review
    run = document.run if document.run and (document.run.running or document.run.logic == document.logic) else None
    badges, sections = _engine_badges(review.engines) if review else {}, document.sections

    def mark(name: str, **changes: object) -> None:
        badges[name] = replace(badges.get(name, Badge()), **changes)  # type: ignore[arg-type]

    steps = [graph for graph in sections if not graph.is_flow]
    drawn = {document.path_to(name, graph.at): name for graph in steps for name in graph.nodes}
    for address in document.breakpoints & drawn.keys():
        mark(drawn[address], glyph="◆", tone="warning")
    for path, part in run.parts.items() if run else ():
        names = part.began.operators
        if document.kind == "pipeline":
            address = "/".join(name for name in path[1:] if not name.isdigit())  # A loop numbers its rounds.
            names = (drawn[address],) if address in drawn else ()
        glyph, tone = status_mark(part.status)
        for name in names:
            mark(name, glyph=glyph, tone=tone)
        if names and part.rows is not None:
            mark(names[-1], count=short_count(part.rows))
    if review and not (run and run.running):
        faults = [fault for graph in sections for fault in _faults(document, graph)]
        for severity in ("warning", "drift", "error"):
            glyph, tone = SEVERITIES.get(severity, ("Δ", "warning"))
            for name in (name for name, found in faults if found == severity):
                mark(name, glyph=glyph, tone=tone)
    return badges


def _engine_badges(engines: Mapping[str, Engine]) -> dict[str, Badge]:
    places = set(engines.values())
    coloured = sorted(place.connection or place.name for place in places if place.connection or place.name == "Spark")
    hues = dict(zip(coloured, cycle(_DATABASE_HUES)))
    uses = Counter(place.name for place in places)
    badges = {
        place: Badge(
            place.name,
            hue=hues.get(place.connection or place.name, ""),
            connection=(place.connection or "") * (uses[place.name] > 1),
        )
        for place in places
    }
    return {name: badges[place] for name, place in engines.items()}


def _faults(document: OpenDocument, graph: Graph) -> Iterator[tuple[str, str]]:
    """Yields each node that has drifted or has a problem. A problem of a called file is also its caller's."""
    yield from ((str(place[0]), found.severity) for place, found in document.problems_at(graph.at) if place)
    if review := document.review:
        yield from ((re.split("[: ]", change)[0], "drift") for change in review.drift)
        for found in (found for found in review.diagnostics if not document.owns(found)):
            called = Path(found.file or "").stem
            callers = (name for name, node in graph.nodes.items() if called in (node.get("flow"), node.get("pipeline")))
            yield from ((name, found.severity) for name in callers)


def _feed_diagram(data: Data) -> Diagram:
    def end(key: str, type: str) -> DiagramNode:
        what = value_at(data, (key, "entity")) or value_at(data, (key, "tables")) or "query" * bool(data.get("query"))
        names = ", ".join(map(str, what)) if isinstance(what, list) else what
        return DiagramNode(key, type, ": ".join(map(str, filter(None, (value_at(data, (key, "connection")), names)))))

    keys = {"export": ("table", "location"), "replicate": ("from", "to")}.get(str(data.get("type")))
    first, last = keys or ("location", "table")
    through = [DiagramNode(str(data["flow"]), "flow")] if data.get("flow") not in (None, "", first, last) else []
    nodes = [end(first, "source"), *through, end(last, "target")]
    wires = (Wire(a.name, b.name, str(data.get("type") or "")) for a, b in pairwise(nodes))
    return Diagram(tuple(nodes), tuple(wires))
