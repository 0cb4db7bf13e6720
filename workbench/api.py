"""This module is the Python API. The commands and the screen use it too, and no layer below them imports it."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic, suggest
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError
from workbench.base.events import Listener, ignore
from workbench.project import OpenProject

if TYPE_CHECKING:
    from pathlib import Path

    from planner.flow import Flow
    from planner.plan import Plan
    from workbench.jobs.compare.results import ComparisonResult
    from workbench.jobs.lineage.graph import LineageGraph
    from workbench.jobs.lineage.impact import Impact
    from workbench.jobs.migrate.results import MigrationResult
    from workbench.jobs.pipelines import PipelineResult
    from workbench.project.flow_graph import FlowGraph
    from workbench.project.workspace import ParameterValues
    from workbench.runtime.execution.runtime import Options, Runtime
    from workbench.runtime.results import FlowResult, Measure, Preview, QueryResult


class Workspace(OpenProject):
    """A project whose flows and pipelines can be validated, explained, previewed and run by name."""

    def validate(
        self,
        name: str | None = None,
        parameters: ParameterValues = None,
        context: str | None = None,
        *,
        offline: bool = False,
    ) -> list[Diagnostic]:
        """Returns all the problems of one definition, or of the whole workspace. Nothing is run or written."""
        from workbench.jobs.validation import validate

        return validate(self, name, parameters, context, offline)

    def save_schemas(self, context: str | None = None) -> Path:
        """Saves the schemas that `offline` uses, and returns their file. Raises if the workspace is not valid."""
        from workbench.jobs.validation import save_schemas

        return save_schemas(self, context)

    def explain(
        self,
        name: str,
        parameters: ParameterValues = None,
        context: str | None = None,
        engine: str | None = None,
        pushdown: bool = True,
    ) -> Plan:
        """Returns the plan of a flow: where each stage runs, its SQL, and the reasons."""
        from workbench.runtime.execution.first_page import first_page_runtime

        with (
            self._flow_call(name, parameters, context, engine, pushdown) as (runtime, flow, options),
            first_page_runtime(runtime, self.resolve(name)[0], flow, options) as quick,
        ):
            return quick.plan(flow, options)

    def analyze(
        self,
        name: str,
        parameters: ParameterValues = None,
        context: str | None = None,
        engine: str | None = None,
        pushdown: bool = True,
        cancellation: Cancellation | None = None,
    ) -> tuple[Plan, dict[str, Measure]]:
        """Returns the plan of a flow, and each stage's measured rows and time. Nothing is written."""
        with self._flow_call(name, parameters, context, engine, pushdown) as (runtime, flow, options):
            return runtime.measure(runtime.plan(flow, options), options, cancellation or Cancellation())

    def preview(
        self,
        name: str,
        at: str | None = None,
        rows: int = 100,
        parameters: ParameterValues = None,
        context: str | None = None,
        engine: str | None = None,
        pushdown: bool = True,
        cancellation: Cancellation | None = None,
    ) -> Preview:
        """Returns the first rows of the operator `at`, computed from samples of the sources."""
        with self._flow_call(name, parameters, context, engine, pushdown) as (runtime, flow, options):
            owner, own_name = self.resolve(name)
            if at is None and not owner.document(own_name).is_sql:
                raise DefinitionError(
                    Diagnostic("name an operator with --at", suggest("", flow.operators, "operators"))
                )
            return runtime.preview(flow, options, at or "query", rows, cancellation)

    def run(
        self,
        name: str,
        parameters: ParameterValues = None,
        context: str | None = None,
        engine: str | None = None,
        pushdown: bool = True,
        listener: Listener = ignore,
        cancellation: Cancellation | None = None,
        hold: bool = False,
        comment: str | None = None,
        *,
        only: Collection[str] = (),
        start: Collection[str] = (),
        breakpoints: Collection[str] = (),
        step: bool = False,
        origin: str | None = None,
    ) -> FlowResult | PipelineResult:
        """Runs a flow or a pipeline, and raises if the run fails. The arguments from `only` on are for pipelines."""
        from workbench.jobs.flow_runs import RunRequest, StepSelection
        from workbench.jobs.running import run

        stop = cancellation or Cancellation()
        request = RunRequest(parameters or {}, context, engine, pushdown, listener, stop, hold, comment)
        return run(self, name, request, StepSelection(only, start, breakpoints, step, origin))

    def build(
        self,
        *selectors: str,
        parameters: ParameterValues = None,
        context: str | None = None,
        engine: str | None = None,
        pushdown: bool = True,
        listener: Listener = ignore,
        cancellation: Cancellation | None = None,
        hold: bool = False,
        comment: str | None = None,
        concurrency: int | None = None,
    ) -> PipelineResult:
        """Runs the chosen flows, by default all, in the order that their tables imply. Raises if the run fails."""
        from workbench.jobs.flow_runs import RunRequest
        from workbench.jobs.pipelines import run_build

        stop = cancellation or Cancellation()
        request = RunRequest(parameters or {}, context, engine, pushdown, listener, stop, hold, comment)
        return run_build(self, selectors, request, concurrency)

    def query(
        self,
        sql: str,
        parameters: ParameterValues = None,
        context: str | None = None,
        engine: str | None = None,
        pushdown: bool = True,
        cancellation: Cancellation | None = None,
        *,
        connection: str | None = None,
        native: bool = False,
        rows: int | None = None,
        output: str | os.PathLike[str] | None = None,
    ) -> QueryResult:
        """Returns the rows of a query over any connections, up to `rows`. With `output` all go to that file instead."""
        from workbench.jobs.flow_runs import RunRequest
        from workbench.jobs.queries import run_query

        request = RunRequest(parameters or {}, context, engine, pushdown, ignore, cancellation or Cancellation())
        return run_query(self, sql, request, {"connection": connection, "native": native}, rows, output)

    def graph(self, parameters: ParameterValues = None, context: str | None = None) -> FlowGraph:
        """Returns the tables that each flow reads and writes, and which flows each one needs."""
        from workbench.project.flow_graph import flow_graph

        return flow_graph(self, context, parameters)

    def lineage(self, context: str | None = None, *, offline: bool = False) -> LineageGraph:
        """Returns where each column of each table comes from. Its `whole` has all the edges."""
        from workbench.jobs.lineage.tracing import trace_workspace

        return trace_workspace(self, context, offline)

    def diff(self, revision: str, context: str | None = None, *, offline: bool = False) -> Impact:
        """Returns what the workspace changes against a git revision, and all that this reaches."""
        from workbench.jobs.lineage.tracing import diff

        return diff(self, revision, context, offline)

    def migrate(
        self,
        source: str,
        target: str,
        context: str | None = None,
        listener: Listener = ignore,
        cancellation: Cancellation | None = None,
        **settings: Any,
    ) -> MigrationResult:
        """Moves tables with their structure, as in `migrate("shop:*", "mart")`. The result tells which ones failed."""
        from workbench.jobs.copy.definition import between
        from workbench.jobs.flow_runs import RunRequest
        from workbench.jobs.migrate.definition import Migration
        from workbench.jobs.migrate.running import run_migration

        request = RunRequest(context=context, listener=listener, cancellation=cancellation or Cancellation())
        return run_migration(self, between(Migration, source, target, "migrate", **settings), request)

    def compare(
        self,
        source: str,
        target: str,
        context: str | None = None,
        listener: Listener = ignore,
        cancellation: Cancellation | None = None,
        **settings: Any,
    ) -> ComparisonResult:
        """Compares tables, as in `compare("shop:*", "mart")`. The settings are the fields of a `compare` step."""
        from workbench.jobs.compare.definition import Comparison
        from workbench.jobs.compare.running import run_comparison
        from workbench.jobs.copy.definition import between
        from workbench.jobs.flow_runs import RunRequest

        request = RunRequest(context=context, listener=listener, cancellation=cancellation or Cancellation())
        return run_comparison(self, between(Comparison, source, target, "compare", **settings), request)

    @contextmanager
    def _flow_call(
        self, reference: str, parameters: ParameterValues, context: str | None, engine: str | None, pushdown: bool
    ) -> Iterator[tuple[Runtime, Flow, Options]]:
        owner, name = self.resolve(reference)
        with owner.locating(name):
            flow = owner.flow(name)
            yield owner.runtime(context), flow, owner.options(flow, parameters, context, engine, pushdown)
