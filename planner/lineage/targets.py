"""This module traces a target's columns, and the choice of its rows, back to the stored columns that a flow reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from planner.changes.logic import LogicDigest, LogicHasher, digest
from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.dialects.spark import SPARK
from planner.expressions.nodes import columns_of
from planner.facts import Entity, Facts, SystemOf, TableOf
from planner.flow import Flow
from planner.lineage.queries import StoredColumn, trace_query
from planner.lineage.steps import definitions_in
from planner.lowering import Bindings, Lowering
from planner.relations import (
    Aggregate,
    Explode,
    Filter,
    Join,
    Limit,
    Opaque,
    Project,
    Python,
    Relation,
    Scan,
    SetOperation,
    Sort,
    Write,
    nodes,
)
from planner.sql.identifiers import Path, spell_name
from planner.types import DataType


class SourceColumn(NamedTuple):
    connection: str
    entity: str  # It is spelt as the flow spells it.
    name: str


Origins = frozenset[SourceColumn]


@dataclass(frozen=True)
class TargetLineage:
    origins: dict[str, Origins]  # Each column that the flow fills is computed from these.
    types: dict[str, DataType]  # The flow computes each column in this type, whatever the target stores.
    deciding: Origins  # These decide which rows the target gets, in filters, joins and groups.
    sources: dict[tuple[str, str], dict[str, DataType]]  # These are the columns of each connection and entity read.
    logic: LogicDigest


def trace_target(write: Write, flow: Flow, facts: Facts) -> TargetLineage:
    load, project, tracer = write.load, write.input, _Tracer(facts)
    assert isinstance(project, Project)
    for node in nodes(project):
        tracer.visit(node)
    arriving = {column: next(iter(columns_of(expr)), column) for column, expr in project.definitions}
    logic = LogicHasher(Lowering(flow, facts, Bindings()), write).logic()
    return TargetLineage(
        {each.target.name: tracer.origins([each.column]) for each in load.fields},
        {each.target.name: arriving[each.column].type for each in load.fields},
        tracer.deciding | tracer.origins(filter(None, (*load.merge.latest_by, load.merge.deleted))),
        tracer.sources,
        LogicDigest(digest(logic.rows, load.mode, load.key, load.where, load.merge.missing), logic.columns),
    )


class _Tracer:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._origins: dict[Column, Origins] = {}
        self._orders: dict[Relation, Origins] = {}
        self.deciding: Origins = frozenset()
        self.sources: dict[tuple[str, str], dict[str, DataType]] = {}

    def origins(self, columns: Iterable[Column]) -> Origins:
        return frozenset().union(*(self._origins.get(column, ()) for column in columns))

    def visit(self, node: Relation) -> None:
        match node:
            case Scan(entity=Entity(query=str(query))):
                self._native_query(node, query)
            case Scan():
                place = node.entity.connection, node.entity.name or ""
                self.sources[place] = {column.name: column.type for column in node.columns}
                self._origins |= {column: frozenset([SourceColumn(*place, column.name)]) for column in node.columns}
            case Opaque():
                self._spark_query(node)
            case _:
                self._origins |= {column: self.origins(made.parents) for column, made in definitions_in(node)}
                self.deciding |= self._deciding(node)

    def _deciding(self, node: Relation) -> Origins:
        order = self._orders.get(node.inputs[0], frozenset()) if node.inputs else frozenset()
        self._orders[node] = self.origins(columns_of(*node.expressions)) if isinstance(node, Sort) else order
        match node:
            case Filter() | Join() | Explode() | Python():
                return self.origins(columns_of(*node.expressions))
            case Aggregate():
                return self.origins(node.keys)
            case Limit():
                return order
            case SetOperation() if node.kind != "union" or not node.all:
                return self.origins(column for part in node.parts for column in part.columns)
        return frozenset()

    def _native_query(self, node: Scan, query: str) -> None:
        connection = node.entity.connection
        dialect = self._facts[SystemOf(connection)].dialect

        def stored_columns(path: Path) -> Sequence[str]:
            try:
                table = self._facts[TableOf(Entity(connection, spell_name(path)))]
            except Problem:  # The server has accepted the query, so this is something that only it can describe.
                table = None
            found = {column.name: column.type for column in table.columns} if table else {}
            self.sources[connection, spell_name(path)] = found
            return list(found)

        def origins(columns: Iterable[StoredColumn]) -> Origins:
            return frozenset(SourceColumn(connection, spell_name(path), name) for path, name in columns)

        traced = trace_query(query, dialect.sqlglot if dialect else "", len(node.columns), stored_columns)
        self._origins |= dict(zip(node.columns, map(origins, traced.outputs), strict=True))
        self.deciding |= origins(traced.deciding)

    def _spark_query(self, node: Opaque) -> None:
        parts = zip(node.names, node.parts, strict=True)
        given = {name.casefold(): {column.name: column for column in part.columns} for name, part in parts}

        def origins(columns: Iterable[StoredColumn]) -> Origins:
            return self.origins(given[path[-1].casefold()][name] for path, name in columns)

        width = len(node.columns)
        traced = trace_query(node.query, SPARK.sqlglot, width, lambda path: list(given.get(path[-1].casefold(), ())))
        if not traced.tables:  # sqlglot cannot read this query.
            everything = self.origins(column for part in node.parts for column in part.columns)
            self._origins |= dict.fromkeys(node.columns, everything)
            self.deciding |= everything
            return
        self._origins |= dict(zip(node.columns, map(origins, traced.outputs), strict=True))
        self.deciding |= origins(traced.deciding)
