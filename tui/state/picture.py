"""What the canvas shows of a sheet."""

from dataclasses import replace
from itertools import pairwise

from tui.canvas.diagram import Badge, Diagram, Node, Tone, Wire
from tui.state.sheet import Sheet
from tui.state.words import SEVERITIES, short_count, status_mark
from workbench.project.editing.graph import Link
from workbench.project.editing.requests import Data, value_at

START, END = "(start)", "(end)"

_CONDITION_TONES: dict[str, Tone] = {"success": "success", "failure": "error"}


def diagram_of(sheet: Sheet) -> Diagram:
    if sheet.kind == "feed":
        return _feed_diagram(sheet.draft.data)
    graph = sheet.graph
    nodes = [Node(name, graph.type(name), graph.summaries[name]) for name in graph.nodes]
    wires = [wire_of(sheet, link) for link in graph.links]
    if sheet.kind == "pipeline":
        if len(sheet.at) > 1 and value_at(graph.data, (*sheet.at[:-1], "mode")) == "sequence":
            wires += [Wire(a, b) for a, b in pairwise(graph.nodes) if not graph.nodes[b].get("after")]
        targets, sources = {wire.target for wire in wires}, {wire.source for wire in wires}
        wires += [Wire(START, name) for name in graph.nodes if name not in targets]
        wires += [Wire(name, END) for name in graph.nodes if name not in sources] or [Wire(START, END)] * (not nodes)
        nodes = [
            Node(START, "start"),
            *nodes,
            Node(END, "end", str(value_at(graph.data, (*sheet.at[:-1], "end")) or "all_success")),
        ]
    return Diagram(tuple(nodes), tuple(dict.fromkeys(wires)), graph.pins, frozenset(sheet.hidden_links))


def wire_of(sheet: Sheet, link: Link) -> Wire:
    if sheet.kind == "flow" or link.port or sheet.graph.type(link.target) == "merge":
        return Wire(link.source, link.target, link.port)
    when = sheet.graph.nodes[link.target].get("when") or "success"
    label = ",".join(map(str, when)) if isinstance(when, list) else str(when)
    return Wire(link.source, link.target, "ok" if label == "success" else label, _CONDITION_TONES.get(label, "warning"))


def links_of(sheet: Sheet) -> list[Link]:
    """The selected link, or those of the selected node."""
    chosen = sheet.selected
    if isinstance(chosen, Wire):
        return [link for link in sheet.graph.into(chosen.target) if wire_of(sheet, link) == chosen]
    return [link for link in sheet.graph.links if chosen in (link.source, link.target)]


def badges_of(sheet: Sheet) -> dict[str, Badge]:
    review = sheet.review
    run = sheet.run if sheet.run and (sheet.run.running or sheet.run.logic == sheet.logic) else None
    badges = {name: Badge(engine) for name, engine in review.engines.items()} if review else {}

    def mark(name: str, **changes: object) -> None:
        badges[name] = replace(badges.get(name, Badge()), **changes)  # type: ignore[arg-type]

    for name in sheet.graph.nodes if sheet.breakpoints else ():
        if sheet.path_to(name) in sheet.breakpoints:
            mark(name, glyph="◆", tone="warning")
    for path, part in run.parts.items() if run else ():
        names = part.began.operators
        if sheet.kind == "pipeline":
            address = "/".join(name for name in path[1:] if not name.isdigit())  # a loop numbers its rounds
            names = path[-1:] if address == sheet.path_to(path[-1]) else ()
        glyph, tone = status_mark(part.status)
        for name in names:
            mark(name, glyph=glyph, tone=tone)
        if names and part.rows is not None:
            mark(names[-1], count=short_count(part.rows))
    for severity in ("warning", "error"):
        for place, found in sheet.problems_at(sheet.at):
            is_busy = run and run.running
            if place and found.severity == severity and not is_busy:
                mark(str(place[0]), glyph=SEVERITIES[severity][0], tone=SEVERITIES[severity][1])
    return badges


def _feed_diagram(data: Data) -> Diagram:
    def end(key: str) -> Node:
        entity = value_at(data, (key, "entity")) or ("query" if data.get("query") else "?")
        return Node(key, str(value_at(data, (key, "connection")) or key), str(entity))

    through = [Node(str(data["flow"]), "flow")] if data.get("flow") not in (None, "", "location", "table") else []
    nodes = [end("location"), *through, end("table")][:: -1 if data.get("type") == "export" else 1]
    wires = (Wire(a.name, b.name, str(data.get("type") or "")) for a, b in pairwise(nodes))
    return Diagram(tuple(nodes), tuple(wires))
