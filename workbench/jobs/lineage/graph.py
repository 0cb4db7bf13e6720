"""This module holds the lineage of a workspace's tables and columns, and picks the part around one name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from planner.changes.logic import LogicDigest
from planner.diagnostics import Diagnostic
from planner.graphs import reachable
from planner.types import DataType
from workbench.project.table_names import TableName, TableNames


@dataclass(frozen=True, order=True)
class ColumnName:
    """A column of a table or of files. Names that differ only in case are of one column."""

    table: TableName
    name: str = field(compare=False)
    folded: str = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "folded", self.name.casefold())

    def __str__(self) -> str:
        return f"{self.table}.{self.name}"


Start = TypeVar("Start", ColumnName, TableName)
End = TypeVar("End", ColumnName, TableName)


@dataclass(frozen=True, order=True)
class Edge(Generic[Start, End]):
    source: Start
    target: End
    flow: str  # For a `copy` step or a feed, this names the pipeline or the feed.

    def as_json(self) -> dict[str, str]:
        return {"from": str(self.source), "to": str(self.target), "flow": self.flow}


ColumnEdge = Edge[ColumnName, ColumnName]  # The target's values are computed from the source's.
TableEdge = Edge[TableName, TableName]
ConditionEdge = Edge[ColumnName, TableName]  # The column decides which rows the table gets.


@dataclass(frozen=True)
class TableLoad:
    """What one flow writes into one table. If the flow has errors, only the tables that it reads are known."""

    flow: str
    table: TableName
    reads: frozenset[TableName]
    operator: str = ""
    origins: Mapping[ColumnName, frozenset[ColumnName]] = field(default_factory=dict)
    types: Mapping[ColumnName, DataType] = field(default_factory=dict)
    deciding: frozenset[ColumnName] = frozenset()
    logic: LogicDigest | None = None


@dataclass(frozen=True)
class Lineage:
    edges: tuple[ColumnEdge, ...]
    tables: tuple[TableEdge, ...]
    conditions: tuple[ConditionEdge, ...]
    diagnostics: tuple[Diagnostic, ...] = ()  # These say which flows have columns that could not be traced.

    def as_json(self) -> dict[str, object]:
        parts: dict[str, Iterable[Edge[Any, Any]]] = {
            "edges": self.edges,
            "tables": self.tables,
            "conditions": self.conditions,
        }
        listed = {name: [edge.as_json() for edge in edges] for name, edges in parts.items()}
        return {**listed, "diagnostics": self.diagnostics}


@dataclass(frozen=True)
class LineageGraph:
    loads: tuple[TableLoad, ...]
    columns: Mapping[TableName, Mapping[ColumnName, DataType]]  # Every table that is read or written is here.
    errors: Mapping[str, tuple[Diagnostic, ...]]  # The keys are flows.
    names: TableNames

    def table_named(self, connection: str, entity: str) -> TableName | None:
        return table if (table := self.names.of(connection, entity)) in self.columns else None

    @cached_property
    def whole(self) -> Lineage:
        loads = self.loads
        edges = {Edge(one, made, load.flow) for load in loads for made, some in load.origins.items() for one in some}
        tables = {Edge(table, load.table, load.flow) for load in loads for table in load.reads}
        conditions = {Edge(column, load.table, load.flow) for load in loads for column in load.deciding}
        return self._sorted(edges, tables, conditions, self.errors)

    def around_tables(self, tables: Iterable[TableName], upstream: bool = True, downstream: bool = True) -> Lineage:
        tables, whole = list(tables), self.whole
        columns = [column for table in tables for column in self.columns[table]]
        linked = _walk(whole.tables, tables, upstream, downstream)
        loads = {(edge.source, edge.target, edge.flow) for edge in linked}
        conditions = (each for each in whole.conditions if (each.source.table, each.target, each.flow) in loads)
        return self._sorted(_walk(whole.edges, columns, upstream, downstream), linked, conditions)

    def around_column(self, column: ColumnName, upstream: bool = True, downstream: bool = True) -> Lineage:
        """The conditions are those in which this column, or one computed from it, takes part."""
        whole = self.whole
        edges = _walk(whole.edges, [column], upstream, downstream)
        later = {column, *(edge.target for edge in _walk(whole.edges, [column], False, True))} if downstream else set()
        conditions = [edge for edge in whole.conditions if edge.source in later]
        tables = {Edge(edge.source.table, edge.target.table, edge.flow) for edge in edges}
        tables |= {Edge(edge.source.table, edge.target, edge.flow) for edge in conditions}
        # A flow with errors may use any column of the tables that it reads or writes.
        near = {column.table, *(end for edge in tables for end in (edge.source, edge.target))}
        unknown = (load.flow for load in self.loads if not near.isdisjoint({load.table, *load.reads}))
        return self._sorted(edges, tables, conditions, unknown)

    def around_flow(self, flow: str, upstream: bool = True, downstream: bool = True) -> Lineage:
        """The flow's own edges are on both sides."""
        whole, own = self.whole, [load for load in self.loads if load.flow == flow]
        read = [column for load in own for origins in load.origins.values() for column in origins]
        edges = {edge for edge in whole.edges if edge.flow == flow}
        edges |= _walk(whole.edges, read, upstream, False)
        edges |= _walk(whole.edges, [column for load in own for column in load.origins], False, downstream)
        tables = {edge for edge in whole.tables if edge.flow == flow}
        tables |= _walk(whole.tables, [table for load in own for table in load.reads], upstream, False)
        tables |= _walk(whole.tables, [load.table for load in own], False, downstream)
        flows = {edge.flow for edge in tables}
        return self._sorted(edges, tables, (edge for edge in whole.conditions if edge.flow in flows))

    def _sorted(
        self,
        edges: Iterable[ColumnEdge],
        tables: Iterable[TableEdge],
        conditions: Iterable[ConditionEdge],
        also: Iterable[str] = (),
    ) -> Lineage:
        tables = sorted(tables)
        broken = sorted(self.errors.keys() & {*also, *(edge.flow for edge in tables)})
        warnings = (
            Diagnostic(f"the columns of {flow} are not traced, because it has an error", fix, severity="warning")
            for flow in broken
            for fix in [f"See `workbench validate {flow}`."]
        )
        return Lineage(tuple(sorted(edges)), tuple(tables), tuple(sorted(conditions)), tuple(warnings))


def by_source(edges: Iterable[Edge[Start, End]]) -> dict[Start, list[Edge[Start, End]]]:
    found = defaultdict(list)
    for edge in edges:
        found[edge.source].append(edge)
    return found


def by_target(edges: Iterable[Edge[Start, End]]) -> dict[End, list[Edge[Start, End]]]:
    found = defaultdict(list)
    for edge in edges:
        found[edge.target].append(edge)
    return found


def _walk(
    edges: tuple[Edge[Start, Start], ...], starts: list[Start], upstream: bool, downstream: bool
) -> set[Edge[Start, Start]]:
    found: set[Edge[Start, Start]] = set()
    if upstream:
        into = by_target(edges)
        reached = reachable(starts, lambda end: (edge.source for edge in into[end]))
        found.update(edge for end in reached for edge in into[end])
    if downstream:
        out_of = by_source(edges)
        reached = reachable(starts, lambda end: (edge.target for edge in out_of[end]))
        found.update(edge for end in reached for edge in out_of[end])
    return found
