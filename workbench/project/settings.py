"""This module declares what `workbench.yaml` holds."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Annotated, Any, get_args

from pydantic import Field, PositiveInt, model_validator

from planner.definition import ConnectionName, Definition
from planner.diagnostics import Diagnostic, suggest
from planner.durations import Duration
from planner.expressions.named import NamedFunction
from planner.settings import EngineSettings
from workbench.base.errors import DefinitionError
from workbench.project.schedules import Schedule
from workbench.reporting.settings import Notify, OpenLineage


class ContextSettings(Definition):
    """What differs in one environment, such as production."""

    connections: dict[str, dict[str, Any]] = {}
    """Settings that replace those of the connection of the same name."""
    parameters: dict[str, str | None] = {}
    """Values for the flows and pipelines that declare a parameter of that name."""
    engine: EngineSettings = EngineSettings()
    """Settings that replace the workspace's."""


class HistorySettings(Definition):
    keep: Duration = timedelta(days=90)
    """How long the record of a run is kept."""


class StateSettings(Definition):
    """The database that keeps the history, stored variables, schedules and locks for all machines."""

    connection: ConnectionName
    """A connection to a database server, as it is written outside the contexts."""
    workspace: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,23}$")] | None = None
    """A name in small letters that keeps this workspace's tables apart from those of others in the same database."""


class Settings(Definition):
    """A workspace's connections, contexts and engine."""

    format: PositiveInt = 1
    """The version of the file formats."""
    connections: dict[str, dict[str, Any]] = {}
    """The systems to read and write, by name. Each is checked, and its secrets looked up, when it is first used."""
    default_connection: ConnectionName | None = None
    """The connection of the SQL files and queries that name none. A workspace's only connection needs no mention."""
    contexts: dict[str, ContextSettings] = {}
    """Environments, chosen with `--context`."""
    engine: EngineSettings = EngineSettings()
    """Which engine takes the work that no database does."""
    functions: dict[str, NamedFunction] = {}
    """Named expressions that any flow can call."""
    history: HistorySettings = HistorySettings()
    """The record of runs."""
    state: StateSettings | None = None
    """Where the history is kept, if not in `.workbench/`."""
    schedules: dict[str, Schedule] = {}
    """What `workbench scheduler` runs, and when."""
    notify: Notify | None = None
    """Who is told of failures and drift."""
    openlineage: OpenLineage | None = None
    """Where OpenLineage events are sent."""

    @model_validator(mode="before")
    @classmethod
    def _without_empty_sections(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}

    def engine_for(self, context: str | None, own: EngineSettings | None, use: str | None) -> EngineSettings:
        """Returns the engine's settings. The call's choice wins, then the flow's, the context's and the workspace's."""
        choices = get_args(EngineSettings.model_fields["use"].annotation)
        if use and use not in choices:
            raise DefinitionError(Diagnostic(f"there is no engine '{use}'", suggest(use, choices, "engines")))
        layers = (self.engine, self.contexts[context].engine if context else None, own)
        written = [layer.model_dump(exclude_unset=True) for layer in layers if layer and layer.model_fields_set]
        return EngineSettings.model_validate(overlaid({}, *written, {"use": use} if use else {}))


def overlaid(base: Mapping[str, Any], *overlays: Mapping[str, Any]) -> dict[str, Any]:
    """Merges mappings. Later values win, key by key at every depth."""
    result = dict(base)
    for overlay in overlays:
        for key, value in overlay.items():
            nested = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
            result[key] = overlaid(result[key], value) if nested else value
    return result
