"""This module makes the steps of a build: one for each chosen flow, after those of the flows that it needs."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from planner.diagnostics import Problem
from planner.templates import PIPELINE_SYNTAX
from workbench.base.errors import DefinitionError, raise_errors
from workbench.jobs.pipelines.graph import StepGraph, StepLink
from workbench.jobs.pipelines.steps.child_runs import FlowStep
from workbench.project import OpenProject

if TYPE_CHECKING:
    from workbench.project.flow_graph import FlowGraph

BUILD = "build"  # The history records a run of the command under this name.


def chosen_flows(workspace: OpenProject, graph: FlowGraph, selectors: Collection[str]) -> dict[str, list[str]]:
    """Maps the flows to build to those that come before each. Raises DefinitionError if they cannot be built."""
    try:
        chosen = graph.select(selectors) - (_fed_flows(workspace) - {each.strip("+") for each in selectors})
    except Problem as problem:
        raise DefinitionError(problem.diagnostic) from None
    raise_errors([workspace.document(flows[0]).locate(problem) for flows, problem in graph.conflicts(chosen)])
    return graph.needs_among(chosen)


def build_steps(needs: Mapping[str, Collection[str]]) -> StepGraph:
    steps = {name: FlowStep(flow=PIPELINE_SYNTAX.escape(name), after=tuple(earlier)) for name, earlier in needs.items()}
    links = {name: tuple(map(StepLink, earlier)) for name, earlier in needs.items()}
    return StepGraph(steps, links, late={name: {} for name in steps})


def _fed_flows(workspace: OpenProject) -> set[str]:
    """Returns the flows that feeds run on their files. Built by themselves, they would load those files again."""
    return {str(workspace.document(name).data.get("flow")) for name in workspace.names("feed")}
