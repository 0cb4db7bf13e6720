"""This module finds what an editor shows about unsaved data: its problems, columns, plan and rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from planner.columns.mapping import ColumnMap, MapRule
from planner.diagnostics import Diagnostic, FieldPath, Problem
from planner.expressions.resolve import Environment, resolve
from planner.facts import Missing
from planner.flow import Flow, parse_flow
from planner.formats import type_of
from planner.operators.source import SourceOperator
from planner.operators.target import TargetOperator
from planner.relations import Python, Write, nodes
from workbench.base.cancellation import Cancellation
from workbench.base.errors import WorkbenchError
from workbench.base.layout import Kind
from workbench.jobs.editing.catalogue import connection_kinds
from workbench.project import OpenProject
from workbench.project.document import Document
from workbench.project.editing.graph import Graph
from workbench.project.editing.requests import Data, value_at
from workbench.project.editing.saving import rewritten

if TYPE_CHECKING:
    from planner.columns.column import Column
    from planner.columns.scope import Scope
    from planner.lowering import Lowered
    from planner.plan import Plan
    from planner.targets.target_table import TargetTable
    from planner.types import DataType
    from workbench.runtime.execution.runtime import Options
    from workbench.runtime.results import Measure, Preview


@dataclass(frozen=True)
class TargetMapping:
    """The mapping of the arriving columns to those of a target that exists."""

    destination: TargetTable
    scope: Scope
    column_map: ColumnMap
    problem: Diagnostic | None = None  # If the mapping rules have a problem, they pair no columns.

    def under(self, rules: tuple[MapRule, ...]) -> ColumnMap:
        target = self.destination.target.model_copy(update={"map": rules})
        return replace(self.destination, target=target).column_map(self.scope)


class Engine(NamedTuple):
    name: str  # This is the database's product, or the format of files.
    connection: str | None  # Only a database has one.


@dataclass(frozen=True)
class Review:
    diagnostics: tuple[Diagnostic, ...] = ()
    lowered: Lowered | None = None
    plan: Plan | None = None
    destinations: Mapping[str, TargetMapping] = field(default_factory=dict)
    drift: tuple[str, ...] = ()
    outputs: Mapping[str, Mapping[str, DataType]] = field(default_factory=dict)  # These are each pipeline step's.
    stores: Mapping[str, str] = field(default_factory=dict)  # Each source or target outside a database has its format.

    @cached_property
    def engines(self) -> dict[str, Engine]:
        """Returns the engine that runs each operator. For a target that only takes rows, it is the one written to."""
        if not (self.lowered and self.plan):
            return {}
        writes = (root for root in self.lowered.roots if isinstance(root, Write) and not root.load.is_ledger)
        found = {name: Engine(str(place.dialect), place.connection) for name, place in self.plan.places.items()}
        found |= {root.operator: Engine(str(root.load.dialect), root.load.connection) for root in writes}
        found |= {name: Engine(store, None) for name, store in self.stores.items()}
        sound = {output.partition(".")[0] for output in self.lowered.outputs}
        return {name: engine for name, engine in found.items() if name in sound}

    def columns(self, output: str) -> tuple[Column, ...]:
        found = self.lowered and self.lowered.outputs.get(output)
        return found.scope.columns if found else ()

    def prefixed(self, graph: Graph, name: str) -> set[str]:
        """Returns the columns of a node that a join has had to call `name_column`."""
        readers = graph.out_of(name)
        arriving = {c.name for out in readers for link in graph.into(out.target) for c in self.columns(link.output)}
        made = {column.name for link in readers for column in self.columns(link.target)} - arriving
        return {column.name for column in self.columns(name) if f"{name}_{column.name}" in made}


@dataclass(frozen=True)
class Reviewer:
    """The analysis of one file under trial values of its parameters. Every method may wait on a connection."""

    workspace: OpenProject
    name: str
    parameters: Mapping[str, str] = field(default_factory=dict)

    def review(self, kind: Kind, document: Document, tables: bool = True) -> Review:
        """Reviews a file. With `tables`, a pipeline's flows are checked against their tables too."""
        try:
            if kind == "feed":
                from workbench.jobs.feeds import validate_feed

                return Review(tuple(validate_feed(self.workspace, self.name, document)))
            return self._review_pipeline(document, tables) if kind == "pipeline" else self._review_flow(document)
        except WorkbenchError as error:
            return Review(error.diagnostics)

    def preview(self, data: Data, at: str, rows: int, cancellation: Cancellation) -> Preview:
        flow = parse_flow(self.name, data)
        return self.workspace.runtime().preview(flow, self._options(flow), at, rows, cancellation=cancellation)

    def needs_python(self, data: Data, at: str) -> bool:
        """Returns whether a preview would run the workspace's own Python code."""
        if not any(node.get("type") in ("python", "flow") for node in Graph(data, ("operators",), {}).nodes.values()):
            return False
        flow = parse_flow(self.name, data)
        output = self.workspace.runtime().lower_flow(flow, self._options(flow), at).outputs.get(at)
        return output is not None and any(isinstance(node, Python) for node in nodes(output.relation))

    def measure(self, data: Data, cancellation: Cancellation) -> tuple[Plan, dict[str, Measure]]:
        flow, runtime = parse_flow(self.name, data), self.workspace.runtime()
        options = self._options(flow)
        return runtime.measure(runtime.plan(flow, options), options, cancellation)

    def check_expression(
        self, kind: Kind, document: Document, data: Data, path: FieldPath
    ) -> tuple[Diagnostic | None, str]:
        """Returns the problem with the expression at `path` in `data`, or else its type."""
        lowered = None
        try:
            if kind == "flow":
                flow = parse_flow(self.name, data)
                lowered = self.workspace.runtime().lower_flow(
                    flow, self._options(flow), _first_output(flow, str(path[1]))
                )
            found = (lowered or self.review(kind, rewritten(document, data), tables=False)).diagnostics
        except WorkbenchError as error:
            return error.diagnostics[0], ""
        for each in found:
            if each.severity == "error" and (*((path[0], each.operator) if each.operator else ()), *each.field) == path:
                return each, ""
        return None, self._type_of(flow, lowered, path, value_at(data, path)) if lowered else "valid"

    def _options(self, flow: Flow) -> Options:
        given = {key: text for key, text in self.parameters.items() if key in flow.parameters}
        return self.workspace.options(flow, given)

    def _type_of(self, flow: Flow, lowered: Lowered, path: FieldPath, text: str) -> str:
        """Returns the type of the column that the expression defines, or else its own type in the operator's scope."""
        name = str(path[1])
        own, *inputs = (
            lowered.outputs.get(link)
            for link in (_first_output(flow, name), *dict(flow.operators[name].links).values())
        )
        with suppress(Problem):
            if (
                own
                and len(path) == 4
                and isinstance(path[3], str)
                and path[2] != "conditions"
                and (column := own.scope.get(path[3]))
            ):
                return str(column.type)
        for output in filter(None, (*inputs, own)):
            with suppress(Problem, Missing):
                environment = Environment(
                    output.scope.resolve, lowered.parameters, functions=self.workspace.settings.functions
                )
                return str(resolve(text, environment, aggregates=True, windows=True).type)
        return "valid" if own else ""

    def _review_flow(self, document: Document) -> Review:
        from workbench.runtime.execution.drift import SourceDrift

        flow, runtime = self.workspace.flow_from(document), self.workspace.runtime()
        lowered = runtime.lower_flow(flow, options := self._options(flow))
        problems = [found for found in lowered.diagnostics if found not in lowered.unbound]
        try:
            plan = runtime.plan_partly(flow, options, lowered)
        except WorkbenchError as error:
            plan = None
            problems += (found for found in error.diagnostics if found not in lowered.diagnostics)
        relations = [output.relation for output in lowered.outputs.values()]
        workspace, drift = self.workspace, []
        with suppress(WorkbenchError):  # A flow can be edited while the state's server is down.
            drift = SourceDrift(workspace.state, workspace.root, self.name, workspace.context, relations).changes
        targets = {name: each for name, each in lowered.operators.items() if isinstance(each, TargetOperator)}
        mapped = {name: found for name, target in targets.items() if (found := self._mapped(target, lowered))}
        return Review(tuple(problems), lowered, plan, mapped, tuple(drift), stores=dict(self._stores(lowered)))

    def _stores(self, lowered: Lowered) -> Iterator[tuple[str, str]]:
        kinds = connection_kinds(self.workspace)
        for name, end in lowered.operators.items():
            if isinstance(end, SourceOperator | TargetOperator) and kinds.get(end.connection) not in ("database", None):
                type = str(self.workspace.settings.connections[end.connection]["type"])
                format = (end.format and end.format.type) or type_of(end.entity or "")
                yield name, format if format and type == "files" else type

    def _mapped(self, target: TargetOperator, lowered: Lowered) -> TargetMapping | None:
        from planner.columns.shaping import shape
        from planner.targets.target_table import find_target_table

        if target.input not in lowered.outputs:
            return None
        try:
            destination = self.workspace.runtime().answer(lambda facts: find_target_table(target, facts))
            scope, _ = shape(lowered.outputs[target.input].scope, target.columns)
        except Problem:
            return None
        if not destination.stored:
            return None
        try:
            return TargetMapping(destination, scope, destination.column_map(scope))
        except Problem as problem:
            return TargetMapping(
                destination, scope, ColumnMap((), scope.columns, destination.stored.columns), problem.diagnostic
            )

    def _review_pipeline(self, document: Document, tables: bool) -> Review:
        from workbench.jobs.editing.called_flows import called_flow_problems
        from workbench.jobs.pipelines.callees import Callee, Callees, read_pipeline
        from workbench.jobs.pipelines.checking.validation import Validation

        with closing(Callees(self.workspace)) as callees:
            callee = Callee(self.workspace, self.name, document, read_pipeline(document))
            validation = Validation(callee, callees, lambda: self.workspace.engine(None))
            found = validation.diagnostics()
        if tables:
            reported = {(each.file, each.operator, each.field) for each in found}
            more = dict.fromkeys(called_flow_problems(self.workspace, validation.pipeline))
            found += (each for each in more if (each.file, each.operator, each.field) not in reported)
        return Review(tuple(found), outputs={name: outputs for (_, name), outputs in validation.outputs.items()})


def _first_output(flow: Flow, name: str) -> str:
    port = next(iter(flow.operators[name].ports), "")
    return f"{name}.{port}" if port else name
