"""Finds all the problems of a workspace's files at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from planner.diagnostics import Diagnostic, suggest
from workbench.errors import DefinitionError, WorkbenchError

if TYPE_CHECKING:
    from workbench.workspace.workspace import Values, Workspace


def validate(workspace: Workspace, name: str | None, parameters: Values, context: str | None) -> list[Diagnostic]:
    if name:
        workspace, name = workspace.resolve(name)
        workspace.kind_of(name)
    elif parameters:
        raise DefinitionError(Diagnostic("parameters belong to one flow", "Name it."))
    if problems := _collected(partial(_of_settings, workspace, context)):
        return list(dict.fromkeys(problems))
    for each in [name] if name else workspace.names():
        problems += _collected(partial(_of_definition, workspace, each, parameters, context))
    if not name:
        from workbench.scheduling.timetable import validate_schedules

        problems += (*_unused_parameters(workspace), *validate_schedules(workspace))
    return list(dict.fromkeys(problems))


def _unused_parameters(workspace: Workspace) -> Iterator[Diagnostic]:
    """A misspelt one would leave a default in force."""
    declared: set[str] = set()
    for name in workspace.names():
        with suppress(WorkbenchError):
            section = workspace.document(name).data.get("parameters")
            declared.update(section if isinstance(section, dict) else ())
    for context, settings in workspace.settings.contexts.items():
        for name in sorted(settings.parameters.keys() - declared):
            message, fix = f"nothing declares the parameter '{name}'", suggest(name, declared, "parameters")
            unused = Diagnostic(message, fix, field=("contexts", context, "parameters", name), severity="warning")
            yield workspace.settings_document.locate(unused)


def _of_settings(workspace: Workspace, context: str | None) -> list[Diagnostic]:
    contexts = (context, *workspace.settings.contexts)
    return [problem for each in contexts for problem in workspace.connections(each).check()]


def _of_definition(workspace: Workspace, name: str, parameters: Values, context: str | None) -> list[Diagnostic]:
    match workspace.kind_of(name):
        case "pipeline":
            from workbench.pipelines import validate_pipeline

            found = validate_pipeline(workspace, name, parameters=parameters, context=context)
        case "feed":
            from workbench.feeds import validate_feed

            found = validate_feed(workspace, name, context=context)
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
