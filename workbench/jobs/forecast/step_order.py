"""This module finds the steps of a pipeline that read a table before another of its steps has written it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from planner.diagnostics import Diagnostic, FieldPath, Problem
from workbench.base.errors import WorkbenchError
from workbench.jobs.forecast.forecast import Forecast
from workbench.jobs.pipelines.callees import read_pipeline
from workbench.jobs.pipelines.graph import StepGraph, StepLink
from workbench.jobs.pipelines.steps.base import Step
from workbench.jobs.pipelines.steps.build import BuildStep
from workbench.jobs.pipelines.steps.child_runs import ChildRunStep, FlowStep, PipelineStep, RunStep
from workbench.project import OpenProject
from workbench.project.table_names import TableName

_CONDITIONS = ("when", "contexts", "except_contexts", "origins", "except_origins")


@dataclass(frozen=True)
class StepOrder:
    workspace: OpenProject
    forecast: Forecast

    def early_reads(self, pipeline: str) -> Iterator[Diagnostic]:
        yield from self._early_reads(pipeline, read_pipeline(self.workspace.document(pipeline)).graph, (), set())

    def _early_reads(
        self, pipeline: str, steps: StepGraph, at: FieldPath, written: set[TableName]
    ) -> Iterator[Diagnostic]:
        """`written` has the tables that steps outside this group have written before it."""
        graph, prefix = self.forecast.graph, "".join(f"{name}/" for name in at[1::2])
        flows = {name: self._flows(pipeline, steps, prefix, name, (pipeline,)) for name in steps.steps}
        writes = {name: {table for flow in own for table in graph.flows[flow].writes} for name, own in flows.items()}
        for name, step in steps.steps.items():
            earlier = (other for other in steps.steps if writes[other] and steps.precedes(other, name))
            ready = written.union(*(writes[other] for other in earlier))
            if getattr(step, "reads_previous", False):
                continue
            if name in steps.inner:
                yield from self._early_reads(pipeline, steps.inner[name], (*at, "steps", name), ready)
            read = (
                table for flow in flows[name] for each in graph.flows[flow].reads for table in graph.written_for(each)
            )
            for table in sorted(set(read) - ready - writes[name]):
                for writer in (other for other in steps.steps if table in writes[other]):
                    if _runs_with(steps, writer, name) and not self._is_fed_by(flows[writer], flows[name]):
                        yield _problem(steps, name, writer, table, (*at, "steps", name))

    def _flows(self, pipeline: str, steps: StepGraph, prefix: str, name: str, callers: tuple[str, ...]) -> set[str]:
        """Returns the flows of the graph that a step runs, at any depth."""
        graph, step = self.forecast.graph, steps.steps[name]
        if inner := steps.inner.get(name):
            return {f for each in inner.steps for f in self._flows(pipeline, inner, f"{prefix}{name}/", each, callers)}
        if isinstance(step, BuildStep):
            with suppress(Problem, WorkbenchError):  # The step's own check reports this.
                return graph.select(step.select) - self.forecast.implied.keys()
        if (called := _called(step)) in graph.flows:
            return {called}
        if called in self.workspace.names("pipeline") and called not in callers:
            with suppress(WorkbenchError):
                inner = read_pipeline(self.workspace.document(called)).graph
                return {f for each in inner.steps for f in self._flows(called, inner, "", each, (*callers, called))}
        implied = self.forecast.implied.items()
        return {flow for flow, each in implied if (each.definition, each.step) == (pipeline, prefix + name)}

    def _is_fed_by(self, writers: Collection[str], readers: Collection[str]) -> bool:
        """A table that is computed from the reader's own result can only be read as the last run left it."""
        return not set(self.forecast.graph.downstream(readers)).isdisjoint(writers)


def _called(step: Step) -> str:
    """Returns the definition of this workspace that a step runs on this run's connections."""
    if not isinstance(step, ChildRunStep) or step.workspace or step.context:
        return ""
    match step:
        case FlowStep(flow=name) | PipelineStep(pipeline=name) | RunStep(name=name):
            return name
    return ""


def _runs_with(steps: StepGraph, writer: str, reader: str) -> bool:
    """Tells whether the writer runs in the same runs as the reader, and not on another way of a decision."""

    def ways(name: str) -> set[StepLink]:
        before = (other for other in steps.steps if other == name or steps.precedes(other, name))
        return {link for other in before for link in steps.links[other] if link.port}

    first, second = steps.steps[writer], steps.steps[reader]
    is_alike = all(getattr(first, key) in (getattr(second, key), Step.model_fields[key].default) for key in _CONDITIONS)
    return is_alike and (steps.precedes(reader, writer) or ways(writer) <= ways(reader))


def _problem(steps: StepGraph, reader: str, writer: str, table: TableName, at: FieldPath) -> Diagnostic:
    when = "before" if steps.precedes(reader, writer) else "without waiting until"
    message = f"'{reader}' reads {table} {when} '{writer}' has written it, so it would get stale rows"
    fix = f"Run '{reader}' after '{writer}', or use a `build` step. To read the old rows, set `reads_previous: true`."
    return Diagnostic(message, fix, field=at)
