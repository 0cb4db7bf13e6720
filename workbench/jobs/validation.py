"""This module finds all the problems of a workspace's files at once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from planner.diagnostics import Diagnostic, Problem, suggest
from planner.facts import Entity
from planner.formats import Reading
from planner.lowering import Lowered
from planner.operators.source import SourceOperator
from planner.operators.target import TargetOperator
from workbench.base.errors import DefinitionError, WorkbenchError
from workbench.plugin.connector import Database
from workbench.project.workspace import OpenProject, ParameterValues
from workbench.runtime.execution.first_page import first_page_runtime


def validate(
    workspace: OpenProject, name: str | None, parameters: ParameterValues, context: str | None
) -> list[Diagnostic]:
    if name:
        workspace, name = workspace.resolve(name)
        workspace.kind_of(name)
    elif parameters:
        raise DefinitionError(Diagnostic("parameters belong to one flow", "Name it."))
    if problems := _collected(partial(_settings_problems, workspace, context)):
        return list(dict.fromkeys(problems))
    for each in [name] if name else workspace.names():
        problems += _collected(partial(_definition_problems, workspace, each, parameters, context))
    if not name:
        from workbench.jobs.scheduling.timetable import validate_schedules

        problems += (*_unused_parameters(workspace), *validate_schedules(workspace))
        if workspace.settings.state:
            from workbench.project.state import state_problems

            problems += state_problems(workspace.settings, workspace.settings_document)
    return list(dict.fromkeys(problems))


def _unused_parameters(workspace: OpenProject) -> Iterator[Diagnostic]:
    """Warns of a context's parameters that nothing declares, since a misspelt one would leave a default in force."""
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


def _settings_problems(workspace: OpenProject, context: str | None) -> list[Diagnostic]:
    contexts = (context, *workspace.settings.contexts)
    return [problem for each in contexts for problem in workspace.connections(each).check()]


def _definition_problems(
    workspace: OpenProject, name: str, parameters: ParameterValues, context: str | None
) -> list[Diagnostic]:
    match workspace.kind_of(name):
        case "pipeline":
            from workbench.jobs.pipelines import validate_pipeline

            found = validate_pipeline(workspace, name, parameters=parameters, context=context)
        case "feed":
            from workbench.jobs.feeds import validate_feed

            found = validate_feed(workspace, name, context=context)
        case "flow":
            flow = workspace.flow(name)
            options = workspace.options(flow, parameters, context)
            with first_page_runtime(workspace.runtime(context), workspace, flow, options) as quick:
                lowered = quick.lower_flow(flow, options)
            wrong = (problem for problem in lowered.diagnostics if problem not in lowered.unbound)
            found = [_not_created_yet(workspace, name, lowered, problem, context) or problem for problem in wrong]
    return sorted(map(workspace.document(name).locate, found), key=lambda problem: (problem.file, problem.line or 0))


def _not_created_yet(
    workspace: OpenProject, name: str, lowered: Lowered, problem: Diagnostic, context: str | None
) -> Diagnostic | None:
    """Returns a warning instead, if a source is missing only because a flow or feed has yet to create it."""
    source = lowered.operators.get(problem.operator or "")
    if (
        not isinstance(source, SourceOperator)
        or not source.entity
        or problem.field not in (("entity",), ("connection",))
    ):
        return None
    wanted = source.connection, source.entity.casefold()
    maker = next((other for other in workspace.names() if other != name and wanted in _created(workspace, other)), None)
    if maker is None or not _is_absent(workspace, source, context):
        return None
    message = f"'{source.entity}' does not exist until {maker} has run, so what follows it is not checked"
    return replace(problem, message=message, fix=None, field=("entity",), severity="warning")


def _created(workspace: OpenProject, name: str) -> Iterator[tuple[str, str]]:
    """Yields the connection and entity of each table or file that a definition creates if it is missing."""
    with suppress(WorkbenchError):
        if workspace.kind_of(name) == "flow":
            for target in workspace.flow(name).operators.values():
                if isinstance(target, TargetOperator):
                    is_file = workspace.settings.connections.get(target.connection, {}).get("type") == "files"
                    if target.create or is_file:
                        yield target.connection, target.entity.casefold()
        elif workspace.kind_of(name) == "feed":
            from workbench.jobs.feeds.definition import Feed

            if (feed := workspace.document(name).read(Feed)).create and feed.table.entity:
                yield feed.table.connection, feed.table.entity.casefold()


def _is_absent(workspace: OpenProject, source: SourceOperator, context: str | None) -> bool:
    """Returns whether the source does not exist, as opposed to being unreadable or on a server that is down."""
    try:
        connector = workspace.runtime(context).connectors[source.connection]
        reading = None if isinstance(connector, Database) else Reading()
        return connector.describe(Entity(source.connection, source.entity, reading=reading)) is None
    except (WorkbenchError, Problem):
        return False


def _collected(find: Callable[[], Iterable[Diagnostic]]) -> list[Diagnostic]:
    try:
        return list(find())
    except WorkbenchError as error:
        return list(error.diagnostics)
