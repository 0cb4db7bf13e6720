"""This module builds the diagram and the badges of an open document."""

from dataclasses import replace
from itertools import pairwise

from tui.state.diagram import Badge, Diagram, DiagramNode, Tone, Wire
from tui.state.document import OpenDocument
from tui.state.formatting import SEVERITIES, short_count, status_mark
from workbench.project.editing.graph import Link
from workbench.project.editing.requests import Data, value_at

START, END = "(start)", "(end)"

_CONDITION_TONES: dict[str, Tone] = {"success": "success", "failure": "error"}


def diagram_of(document: OpenDocument) -> Diagram:
    if document.kind == "feed":
        return _feed_diagram(document.draft.data)
    graph = document.graph
    nodes = [DiagramNode(name, graph.type(name), graph.summaries[name]) for name in graph.nodes]
    wires = [wire_of(document, link) for link in graph.links]
    if document.kind == "pipeline":
        if len(document.at) > 1 and value_at(graph.data, (*document.at[:-1], "mode")) == "sequence":
            wires += [Wire(a, b) for a, b in pairwise(graph.nodes) if not graph.nodes[b].get("after")]
        targets, sources = {wire.target for wire in wires}, {wire.source for wire in wires}
        wires += [Wire(START, name) for name in graph.nodes if name not in targets]
        wires += [Wire(name, END) for name in graph.nodes if name not in sources] or [Wire(START, END)] * (not nodes)
        nodes = [
            DiagramNode(START, "start"),
            *nodes,
            DiagramNode(END, "end", str(value_at(graph.data, (*document.at[:-1], "end")) or "all_success")),
        ]
    return Diagram(tuple(nodes), tuple(dict.fromkeys(wires)), graph.pins, frozenset(document.hidden_links))


def wire_of(document: OpenDocument, link: Link) -> Wire:
    if document.kind == "flow" or link.port or document.graph.type(link.target) == "merge":
        return Wire(link.source, link.target, link.port)
    when = document.graph.nodes[link.target].get("when") or "success"
    label = ",".join(map(str, when)) if isinstance(when, list) else str(when)
    return Wire(link.source, link.target, "ok" if label == "success" else label, _CONDITION_TONES.get(label, "warning"))


def links_of(document: OpenDocument) -> list[Link]:
    """Returns the selected link, or the links of the selected node."""
    chosen = document.selected
    if isinstance(chosen, Wire):
        return [link for link in document.graph.into(chosen.target) if wire_of(document, link) == chosen]
    return [link for link in document.graph.links if chosen in (link.source, link.target)]


def badges_of(document: OpenDocument) -> dict[str, Badge]:
    review = document.review
    run = document.run if document.run and (document.run.running or document.run.logic == document.logic) else None
    badges = {name: Badge(engine) for name, engine in review.engines.items()} if review else {}

    def mark(name: str, **changes: object) -> None:
        badges[name] = replace(badges.get(name, Badge()), **changes)  # type: ignore[arg-type]

    for name in document.graph.nodes if document.breakpoints else ():
        if document.path_to(name) in document.breakpoints:
            mark(name, glyph="◆", tone="warning")
    for path, part in run.parts.items() if run else ():
        names = part.began.operators
        if document.kind == "pipeline":
            address = "/".join(name for name in path[1:] if not name.isdigit())  # A loop numbers its rounds.
            names = path[-1:] if address == document.path_to(path[-1]) else ()
        glyph, tone = status_mark(part.status)
        for name in names:
            mark(name, glyph=glyph, tone=tone)
        if names and part.rows is not None:
            mark(names[-1], count=short_count(part.rows))
    for severity in ("warning", "error"):
        for place, found in document.problems_at(document.at):
            is_busy = run and run.running
            if place and found.severity == severity and not is_busy:
                mark(str(place[0]), glyph=SEVERITIES[severity][0], tone=SEVERITIES[severity][1])
    return badges


def _feed_diagram(data: Data) -> Diagram:
    def end(key: str) -> DiagramNode:
        entity = value_at(data, (key, "entity")) or ("query" if data.get("query") else "?")
        return DiagramNode(key, str(value_at(data, (key, "connection")) or key), str(entity))

    through = (
        [DiagramNode(str(data["flow"]), "flow")] if data.get("flow") not in (None, "", "location", "table") else []
    )
    nodes = [end("location"), *through, end("table")][:: -1 if data.get("type") == "export" else 1]
    wires = (Wire(a.name, b.name, str(data.get("type") or "")) for a, b in pairwise(nodes))
    return Diagram(tuple(nodes), tuple(wires))
