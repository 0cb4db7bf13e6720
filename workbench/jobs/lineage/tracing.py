"""This module traces all flows, copies and feeds of a workspace, and compares that with a git revision."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from planner.lineage.targets import SourceColumn, trace_target
from planner.types import DataType
from workbench.base.layout import FOLDERS
from workbench.jobs.forecast.answers import answers_for
from workbench.jobs.forecast.forecast import FlowForecast, Forecast
from workbench.jobs.lineage.graph import ColumnName, LineageGraph, TableLoad
from workbench.jobs.lineage.impact import Impact, impact
from workbench.project import OpenProject
from workbench.project.flow_graph import FlowGraph
from workbench.project.revisions import differing_files, open_revision
from workbench.project.table_names import TableName

Columns = dict[TableName, dict[ColumnName, DataType]]


def trace_workspace(workspace: OpenProject, context: str | None = None, offline: bool = False) -> LineageGraph:
    forecast = Forecast(workspace, context, answers_for(workspace, context, offline), columns_only=True)
    graph, columns, errors = forecast.graph, Columns(), dict(forecast.graph.unreadable)
    loads: list[TableLoad] = []
    for name, flow in forecast.of(graph.order).items():
        owner = forecast.implied[name].definition if name in forecast.implied else name
        loads += _loads(graph, name, owner, flow, columns)
        if found := tuple(each for each in flow.problems if each.severity == "error" and owner == name):
            errors[name] = tuple(map(workspace.document(name).locate, found))
    return LineageGraph(tuple(loads), columns, errors, graph.names)


def diff(workspace: OpenProject, revision: str, context: str | None = None, offline: bool = False) -> Impact:
    with open_revision(workspace, revision) as earlier:
        files, before = differing_files(earlier), trace_workspace(earlier, context, offline)
    after = trace_workspace(workspace, context, offline)
    loading = {load.flow for load in (*before.loads, *after.loads)}
    paths = map(PurePosixPath, files)
    changed = {
        path.stem for path in paths if path.parts[0] == FOLDERS["flow"] or (path.parts[1:] and path.stem in loading)
    }
    return impact(revision, before, after, sorted(changed), files)


def _loads(graph: FlowGraph, name: str, owner: str, forecast: FlowForecast, columns: Columns) -> Iterator[TableLoad]:
    """Yields one load for each target, and adds the columns of all tables that the flow touches."""

    def tables_of(connection: str, entity: str) -> list[TableName]:
        table = graph.names.of(connection, entity)
        return graph.written_for(table) or [table]

    def named(origins: frozenset[SourceColumn]) -> frozenset[ColumnName]:
        return frozenset(ColumnName(table, each.name) for each in origins for table in tables_of(*each[:2]))

    own, traced = graph.flows[name], set()
    for write in forecast.lowered.full_writes if forecast.lowered else ():
        assert forecast.facts
        found = trace_target(write, forecast.flow, forecast.facts)
        traced.add(table := graph.names.of(write.load.connection, write.load.entity))
        reads = {read: types for place, types in found.sources.items() for read in tables_of(*place)}
        for read, stored in reads.items():
            columns[read] = {ColumnName(read, each): type for each, type in stored.items()} | columns.get(read, {})
        types = {ColumnName(table, each): type for each, type in found.types.items()}
        columns.setdefault(table, {}).update(types)
        origins = {ColumnName(table, each): named(some) for each, some in found.origins.items()}
        yield TableLoad(
            owner, table, frozenset(reads), write.operator, origins, types, named(found.deciding), found.logic
        )
    for table in own.writes.keys() - traced:
        read_tables = frozenset(table for each in own.reads for table in tables_of(each.connection, each.entity))
        for each in (table, *read_tables):
            columns.setdefault(each, {})
        yield TableLoad(owner, table, read_tables, own.writes[table].operator)
