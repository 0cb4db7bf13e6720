"""This module finds the flow, table or column that a user names, and gives the lineage around it."""

from collections.abc import Iterator
from dataclasses import dataclass

from planner.diagnostics import Diagnostic, suggest
from workbench.base.errors import DefinitionError
from workbench.jobs.lineage.graph import ColumnName, Lineage, LineageGraph
from workbench.project.table_names import TableName


@dataclass(frozen=True)
class Selection:
    lineage: Lineage
    ends: tuple[TableName, ...] | tuple[ColumnName]  # The name stands for these. A flow stands for its targets.


def select(graph: LineageGraph, name: str | None, upstream: bool, downstream: bool) -> Selection:
    if name is None:
        return Selection(graph.whole, ())
    if targets := tuple(dict.fromkeys(load.table for load in graph.loads if load.flow == name)):
        return Selection(graph.around_flow(name, upstream, downstream), targets)
    for table, column_name in _readings(graph, name):
        if column_name is None:
            return Selection(graph.around_tables([table], upstream, downstream), (table,))
        if column := next((each for each in graph.columns[table] if each == ColumnName(table, column_name)), None):
            return Selection(graph.around_column(column, upstream, downstream), (column,))
        if errors := [
            error for load in graph.loads if load.table == table for error in graph.errors.get(load.flow, ())
        ]:
            raise DefinitionError(*errors)
        fix = suggest(column_name, (each.name for each in graph.columns[table]), "columns")
        raise DefinitionError(Diagnostic(f"{table} has no column '{column_name}'", fix))
    if name in graph.errors:
        raise DefinitionError(*graph.errors[name])
    known = (*sorted({load.flow for load in graph.loads}), *map(str, graph.columns))
    message = f"'{name}' is neither a flow with a target, nor a table that a flow reads or writes"
    raise DefinitionError(Diagnostic(message, suggest(name, known, "flows and tables")))


def _readings(graph: LineageGraph, name: str) -> Iterator[tuple[TableName, str | None]]:
    """Yields the known tables that the name may begin with, the longest first. Any part of it may hold a dot."""
    connection, _, rest = name.partition(".")
    parts = rest.split(".")
    for length in range(len(parts), 0, -1):
        if table := graph.table_named(connection, ".".join(parts[:length])):
            yield table, ".".join(parts[length:]) or None
