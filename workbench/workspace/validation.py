"""Finds all the problems of a workspace's files at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from planner.diagnostics import Diagnostic
from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.workspace.workspace import Values, Workspace


def validate(workspace: Workspace, name: str | None, parameters: Values, context: str | None) -> list[Diagnostic]:
    if name:
        workspace.kind_of(name)
    problems = _collected(lambda: _of_settings(workspace, context))
    for each in [] if problems else [name] if name else workspace.names():
        problems += _collected(lambda each=each: _of_definition(workspace, each, parameters, context))  # type: ignore[misc]
    return list(dict.fromkeys(problems))


def _of_settings(workspace: Workspace, context: str | None) -> list[Diagnostic]:
    contexts = (context, *workspace.settings.contexts)
    return [problem for each in contexts for problem in workspace.connections(each).check()]


def _of_definition(workspace: Workspace, name: str, parameters: Values, context: str | None) -> list[Diagnostic]:
    match workspace.kind_of(name):
        case "pipeline":
            from workbench.pipelines import validate_pipeline

            found = validate_pipeline(workspace, name)
        case "feed":
            from workbench.feeds import validate_feed

            found = validate_feed(workspace, name)
        case "flow":
            flow = workspace.flow(name)
            options = workspace.options(flow, parameters, context)
            lowered = workspace.runtime(context).analyse(flow, options)
            found = [problem for problem in lowered.diagnostics if problem not in lowered.unbound]
    return sorted(map(workspace.document(name).locate, found), key=lambda problem: (problem.file, problem.line or 0))


def _collected(find: Callable[[], Iterable[Diagnostic]]) -> list[Diagnostic]:
    try:
        return list(find())
    except WorkbenchError as error:
        return list(error.diagnostics)
