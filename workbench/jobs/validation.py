"""This module finds all the problems of a workspace's files at once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from planner.diagnostics import Diagnostic, suggest
from workbench.base.errors import DefinitionError, WorkbenchError, raise_errors
from workbench.jobs.forecast.answers import LiveAnswers, answers_for
from workbench.jobs.forecast.forecast import Forecast
from workbench.jobs.forecast.saved_schemas import SavedSchemas
from workbench.project.workspace import OpenProject, ParameterValues


def validate(
    workspace: OpenProject, name: str | None, parameters: ParameterValues, context: str | None, offline: bool = False
) -> list[Diagnostic]:
    if name:
        workspace, name = workspace.resolve(name)
        workspace.kind_of(name)
    elif parameters:
        raise DefinitionError(Diagnostic("parameters belong to one flow", "Name it."))
    if problems := _collected(partial(_settings_problems, workspace, context)):
        return list(dict.fromkeys(problems))
    validation = _Validation(workspace, name, parameters, context, offline)
    for each in [name] if name else workspace.names():
        problems += _collected(partial(validation.problems_of, each))
    if not name:
        from workbench.jobs.scheduling.timetable import validate_schedules

        problems += (*validation.conflicts(), *_unused_parameters(workspace), *validate_schedules(workspace))
        if workspace.settings.state:
            from workbench.project.state import state_problems

            problems += state_problems(workspace.settings, workspace.settings_document)
    return list(dict.fromkeys(problems))


def save_schemas(workspace: OpenProject, context: str | None) -> Path:
    """Saves what the workspace's flows ask of their connections. Nothing is saved unless all of them are valid."""
    raise_errors(validate(workspace, None, None, context))
    saved = SavedSchemas()
    forecast = Forecast(workspace, context, LiveAnswers(workspace, context, saved), columns_only=True)
    forecast.of(forecast.graph.flows)
    return saved.write(workspace.root)


class _Validation:
    def __init__(
        self, workspace: OpenProject, only: str | None, parameters: ParameterValues, context: str | None, offline: bool
    ) -> None:
        self._workspace, self._only, self._parameters, self._context = workspace, only, parameters, context
        self._answers = answers_for(workspace, context, offline)

    @cached_property
    def _forecast(self) -> Forecast:
        return Forecast(self._workspace, self._context, self._answers, self._only, self._parameters)

    def problems_of(self, name: str) -> list[Diagnostic]:
        workspace = self._workspace
        match workspace.kind_of(name):
            case "pipeline":
                from workbench.jobs.forecast.step_order import StepOrder
                from workbench.jobs.pipelines import validate_pipeline

                found = validate_pipeline(workspace, name, parameters=self._parameters, context=self._context)
                found += StepOrder(workspace, self._forecast).early_reads(name)
            case "feed":
                from workbench.jobs.feeds import validate_feed
                from workbench.jobs.feeds.definition import feed_model

                if not self._answers.is_live:
                    (document := workspace.document(name)).read(feed_model(document.data))
                found = validate_feed(workspace, name, context=self._context) if self._answers.is_live else []
            case "flow":
                workspace.flow(name)
                found = list(self._forecast.of([name])[name].problems)
        return sorted(map(workspace.document(name).locate, found), key=lambda each: (each.file, each.line or 0))

    def conflicts(self) -> Iterator[Diagnostic]:
        """Flows in YAML may be meant to run apart, so what keeps only them from one build is just a warning."""
        graph = self._forecast.graph
        for flows, problem in graph.conflicts(graph.flows.keys() - self._forecast.implied.keys()):
            documents = [self._workspace.document(name) for name in flows]
            is_built = any(document.is_sql for document in documents)
            yield documents[0].locate(problem if is_built else replace(problem, severity="warning"))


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


def _collected(find: Callable[[], Iterable[Diagnostic]]) -> list[Diagnostic]:
    try:
        return list(find())
    except WorkbenchError as error:
        return list(error.diagnostics)
