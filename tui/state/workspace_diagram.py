"""This module draws a workspace's flows and tables as a diagram, and likewise the lineage of one column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from tui.state.diagram import Badge, Diagram, DiagramNode, Wire
from tui.state.formatting import clock, pluralize, status_mark

if TYPE_CHECKING:
    from workbench.jobs.lineage.graph import ColumnName, LineageGraph
    from workbench.project.table_names import TableName
    from workbench.runtime.history import RunRecord

_HUES = ("blue", "purple", "teal", "pink", "yellow")


def node_tables(graph: LineageGraph) -> dict[str, TableName]:
    """Returns the table of each node that has one. A flow is one node with its table if they have only each other."""
    pairs = {(load.flow, load.table) for load in graph.loads}
    flows, tables = (Counter(each) for each in zip(*pairs, strict=True)) if pairs else (Counter(), Counter())
    owners = {table: flow for flow, table in pairs if flows[flow] == tables[table] == 1}
    return {owners.get(table) or str(table): table for table in sorted(graph.columns)}


def workspace_diagram(graph: LineageGraph, runs: Mapping[str, RunRecord]) -> tuple[Diagram, dict[str, Badge]]:
    """`runs` has the last run of each flow. A node has the hue of its table's connection."""
    tables, hues, nodes, badges = node_tables(graph), _hues(graph), [], {}
    flows = {load.flow for load in graph.loads} | graph.errors.keys()
    for name in sorted(flows | tables.keys()):
        table, run = tables.get(name), runs.get(name)
        badge = Badge(table.connection, hue=hues[table.connection]) if table else Badge()
        if table and name not in flows:
            nodes.append(DiagramNode(name, "table", pluralize(len(graph.columns[table]), "column"), label=table.entity))
        else:
            summary = "has errors" if name in graph.errors else clock(run.started)[:16] if run else "never run"
            nodes.append(DiagramNode(name, "flow", summary, f"into {table.entity}" if table else ""))
            status = "FAILURE" if name in graph.errors else run.status if run else None
            glyph, tone = status_mark(status) if status else (badge.glyph, badge.tone)
            rows = run.counts.get("rows") if run else None
            badge = replace(badge, glyph=glyph, tone=tone, count=f"{rows:,}" if rows else "")
        badges[name] = badge
    named = {table: name for name, table in tables.items()}
    wires = [Wire(load.flow, named[load.table]) for load in graph.loads]
    wires += (Wire(named[table], load.flow) for load in graph.loads for table in sorted(load.reads - {load.table}))
    return Diagram(tuple(nodes), _without_cycles(wires)), badges


def column_diagram(graph: LineageGraph, column: ColumnName) -> tuple[Diagram, dict[str, Badge], dict[str, ColumnName]]:
    """Also returns the column of each node."""
    edges, hues = graph.around_column(column).edges, _hues(graph)
    columns = {str(each): each for each in sorted({column, *(end for e in edges for end in (e.source, e.target))})}
    flows = {edge.target: f"by {edge.flow}" for edge in edges}
    nodes = (DiagramNode(name, "column", c.table.entity, flows.get(c, ""), c.name) for name, c in columns.items())
    badges = {name: Badge(c.table.connection, hue=hues[c.table.connection]) for name, c in columns.items()}
    wires = (Wire(str(edge.source), str(edge.target)) for edge in edges)
    return Diagram(tuple(nodes), _without_cycles(wires)), badges, columns


def flows_from(graph: LineageGraph, table: TableName) -> list[str]:
    """Returns the flows that a build from this table starts with: those that write it, or else those that read it."""
    writers = {load.flow for load in graph.loads if load.table == table}
    return sorted(writers or {load.flow for load in graph.loads if table in load.reads})


def _hues(graph: LineageGraph) -> dict[str, str]:
    connections = sorted({table.connection for table in graph.columns})
    return {name: _HUES[at % len(_HUES)] for at, name in enumerate(connections)}


def _without_cycles(wires: Iterable[Wire]) -> tuple[Wire, ...]:
    """The layout goes from left to right, so one wire of each cycle is left out."""
    kept = dict.fromkeys(wire for wire in wires if wire.source != wire.target)
    while True:
        order = TopologicalSorter[str]()
        for wire in kept:
            order.add(wire.target, wire.source)
        try:
            order.prepare()
        except CycleError as error:
            del kept[Wire(*error.args[1][:2])]
        else:
            return tuple(kept)
