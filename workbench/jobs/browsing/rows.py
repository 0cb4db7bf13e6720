"""This module reads the rows of a table, a query or an operator under a view. Every question is an ordinary flow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.flow import Flow, parse_flow
from planner.formats import FileFormat
from planner.templates import FLOW_SYNTAX
from workbench.base.cancellation import Cancellation
from workbench.base.errors import raise_errors
from workbench.jobs.browsing.values import column_reader
from workbench.jobs.browsing.view import View
from workbench.jobs.editing.catalogue import node_shapes
from workbench.project import OpenProject
from workbench.project.editing.graph import Graph, Link
from workbench.project.editing.requests import Data, Drop, Put, Request, applied
from workbench.runtime.execution.pages import Page, PageRequest
from workbench.runtime.execution.runtime import Options

Operators = Sequence[tuple[str, Data]]


@dataclass(frozen=True)
class Origin:
    """The place that a grid's rows come from: one output of a flow, which need not be saved."""

    name: str
    data: Data
    at: str
    parameters: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_table(cls, connection: str, entity: str, **fields: Any) -> Origin:
        """Returns the origin of a table or file. `fields` are further fields of its source."""
        parts = entity.rstrip("/").split("/")[-1].split(".")
        stem = parts[0] if "/" in entity or _is_file(entity) else parts[-1]
        name = _graph({}).free_name(stem)
        source = {"type": "source", "connection": connection, "entity": FLOW_SYNTAX.escape(entity), **fields}
        return cls(name, {"operators": {name: source}}, name)

    def then(self, operators: Operators) -> Origin:
        """Returns the origin after further operators. The rows of a target are those that arrive at it."""
        graph, at = _graph(self.data), self.at
        if graph.nodes.get(at, {}).get("type") == "target":
            target = graph.nodes[at]
            arriving = {"type": "expression", "input": target.get("input"), "columns": target.get("columns")}
            graph = graph.edited(Put((*graph.at, at), arriving))
        for stem, node in operators:
            name = graph.free_name(stem)
            graph, at = graph.edited(*graph.add(name, node, at)), name
        return replace(self, data=graph.data, at=at)

    def alone(self) -> Origin:
        """Returns the origin without the operators that it does not need. Its sources read all rows, as a grid does."""
        graph = _graph(self.data)
        needed = graph.upstream(self.at.partition(".")[0])
        operators = {name: node for name, node in graph.nodes.items() if name in needed}
        stateless = (Drop((*graph.at, name, "incremental")) for name in operators)
        return replace(self, data=applied(self.data | {"operators": operators}, *stateless))

    def flow(self, workspace: OpenProject) -> tuple[Flow, Options]:
        flow = parse_flow(self.name, self.data)
        given = {key: text for key, text in self.parameters.items() if key in flow.parameters}
        return flow, workspace.options(flow, given)


@dataclass(frozen=True)
class Rows:
    """The rows of an origin under a view. Every method may wait on a connection."""

    workspace: OpenProject
    origin: Origin
    view: View = field(default_factory=View)

    def page(self, wanted: PageRequest, cancellation: Cancellation, then: Operators = ()) -> Page:
        """Returns a page with all the columns, so that hiding one or showing it again reads nothing."""
        flow, options, at = self._flow([*self.view.of_rows.operators(), *then])
        return self.workspace.runtime().page(flow, options, at, wanted, cancellation)

    def columns(self, then: Operators = ()) -> tuple[Column, ...]:
        """Returns the columns, or raises the problem of the view. It reads no rows."""
        flow, options, at = self._flow([*self.view.of_rows.operators(), *then])
        lowered = self.workspace.runtime().lower_flow(flow, options, at)
        raise_errors(lowered.diagnostics)
        return lowered.outputs[at].scope.columns

    def summary(self, then: Operators, most: int, cancellation: Cancellation) -> list[tuple[Any, ...]]:
        """Returns the first rows of operators that reduce the view's rows, in whichever order those come."""
        unsorted = replace(self, view=View(self.view.conditions))
        table = unsorted.page(PageRequest(most), cancellation, then).table
        return list(zip(*map(column_reader(table), range(table.num_columns)), strict=True))

    def totals(self, aggregates: Sequence[str], cancellation: Cancellation, then: Operators = ()) -> tuple[Any, ...]:
        """Returns the values of aggregates over all the rows, from one query."""
        named = {f"_total_{at}": text for at, text in enumerate(aggregates)}
        return self.summary([*then, ("totals", {"type": "aggregate", "aggregates": named})], 1, cancellation)[0]

    def count(self, cancellation: Cancellation) -> int:
        return int(self.totals(["count(*)"], cancellation)[0])

    def as_flow(self) -> Origin:
        """Returns a flow whose last operator gives the rows and columns that the grid shows."""
        return self.origin.then(self.view.operators())

    def _flow(self, operators: Operators) -> tuple[Flow, Options, str]:
        origin = self.origin.then(operators)
        return *origin.flow(self.workspace), origin.at


def inserted(graph: Graph, output: str, view: View) -> tuple[list[Request], str]:
    """Returns the edits that put a view's operators between an output and its readers, and the last one's name."""
    operators, requests = view.operators(), list[Request]()
    readers = [link for link in graph.links if link.output == output]
    if graph.nodes.get(output, {}).get("type") == "target":
        if rules := graph.nodes[output].get("columns"):  # The view names the columns as these rules leave them.
            operators.insert(0, ("shaped", {"type": "expression", "columns": rules}))
            requests.append(Drop((*graph.at, output, "columns")))
        readers = graph.into(output)
        output = readers[0].output
    for stem, node in operators:
        edited = graph.edited(*requests)
        name, readers = edited.free_name(stem), [_reading(link, output) for link in readers]
        requests += edited.insert(name, node, *readers) if readers else edited.add(name, node, output)
        output = name
    return requests, output


def _reading(link: Link, output: str) -> Link:
    source, _, port = output.partition(".")
    return replace(link, source=source, port=port)


def _graph(data: Data) -> Graph:
    return Graph(data, ("operators",), node_shapes("flow"))


def _is_file(entity: str) -> bool:
    try:
        return bool(FileFormat().of_file(entity))
    except Problem:
        return False
