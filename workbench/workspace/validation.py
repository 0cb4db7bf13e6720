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
    document = workspace.document(name)
    flow = workspace.flow(name)
    found = workspace.runtime(context).analyse(flow, workspace.options(flow, parameters, context)).diagnostics
    return sorted(map(document.locate, found), key=lambda problem: (problem.file, problem.line or 0))


def _collected(find: Callable[[], Iterable[Diagnostic]]) -> list[Diagnostic]:
    try:
        return list(find())
    except WorkbenchError as error:
        return list(error.diagnostics)
