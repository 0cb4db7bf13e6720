"""This module opens the store that the `state` section of `workbench.yaml` names."""

from collections.abc import Iterator
from pkgutil import resolve_name

from planner.diagnostics import Diagnostic, Problem, suggest
from workbench.base.errors import raise_errors
from workbench.plugin.connector import Database
from workbench.plugin.discovery import PLUGINS
from workbench.plugin.registry import Connectors
from workbench.project.connections import Connections
from workbench.project.document import Document
from workbench.project.settings import Settings
from workbench.runtime.history.shared import SharedStore


def shared_store(document: Document) -> SharedStore:
    """Returns the store without connecting. The history spans all contexts, so none of them changes its connection."""
    settings, root = document.read(Settings, only=("state", "connections")), document.path.parent
    raise_errors(state_problems(settings, document))
    assert settings.state
    name = settings.state.connection

    def connect() -> Database:
        return Connectors(Connections(settings, document, None), root).database(name)

    describe = resolve_name(str(PLUGINS[settings.connections[name]["type"]].shared_state))
    return SharedStore(root, name, settings.state.workspace, connect, describe)


def state_problems(settings: Settings, document: Document) -> Iterator[Diagnostic]:
    if not settings.state:
        return
    name, field = settings.state.connection, ("state", "connection")
    if name not in settings.connections:
        fix = suggest(name, settings.connections, "connections")
        yield document.locate(Diagnostic(f"there is no connection '{name}'", fix, field=field))
    elif not _keeps_state(str(settings.connections[name].get("type"))):
        able = " or ".join(type for type, plugin in PLUGINS.working().items() if plugin.shared_state)
        message = f"the connection '{name}' cannot keep the state"
        yield document.locate(Diagnostic(message, f"Name one of the type {able}.", field=field))
    for context in (context for context, each in settings.contexts.items() if name in each.connections):
        message = f"the state of all contexts stays on '{name}' as it is written outside them"
        fix, field_there = "Give the state a connection of its own.", ("contexts", context, "connections", name)
        yield document.locate(Diagnostic(message, fix, field=field_there, severity="warning"))


def _keeps_state(type: str) -> bool:
    try:
        return PLUGINS[type].shared_state is not None
    except Problem:
        return False
