"""This module renames a flow, a pipeline or a feed, and finds what refers to it by name."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from planner.diagnostics import Diagnostic, FieldPath
from workbench.base.errors import DefinitionError
from workbench.base.layout import Kind
from workbench.jobs.editing.catalogue import file_shape, node_shapes
from workbench.project import OpenProject
from workbench.project.editing.files import check_name
from workbench.project.editing.graph import Graph
from workbench.project.editing.requests import Data, Put, value_at
from workbench.project.editing.shapes import Shape


def rename(workspace: OpenProject, name: str, new: str) -> None:
    check_name(workspace, new)
    if workspace.kind_of(name) == "feed":
        from workbench.jobs.feeds import due_times

        if name in due_times(workspace):
            raise DefinitionError(Diagnostic(f"the feed '{name}' is started", "Stop it first."))
    if workspace.kind_of(name) == "pipeline":  # Otherwise a stored watermark would begin again at its default.
        from workbench.runtime.history.variables import rename_pipeline

        rename_pipeline(workspace.history, name, new)
    path = workspace.path_of(name)
    path.rename(path.with_stem(new))


def callers(workspace: OpenProject, name: str) -> list[str]:
    found = []
    for other in workspace.names():
        with suppress(DefinitionError):
            if other != name and redirect(workspace.kind_of(other), workspace.document(other).data, name, name):
                found.append(other)
    return found


def is_in_ledgers(workspace: OpenProject, name: str) -> bool:
    """Returns whether the targets' ledgers remember what it has loaded under its name."""
    operators = Graph(workspace.document(name).data, ("operators",), {}).nodes.values()
    return workspace.kind_of(name) == "feed" or any(
        "incremental" in operator or "journal" in operator for operator in operators
    )


def reschedule(workspace: OpenProject, name: str, new: str) -> list[Put]:
    return [
        Put(("schedules", key, "run"), new) for key, each in workspace.settings.schedules.items() if each.run == name
    ]


def redirect(kind: Kind, data: Data, name: str, new: str) -> list[Put]:
    """Returns the edits that make a definition call `new` wherever it calls `name`."""
    return [Put(path, new) for path, called in calls(kind, data) if called == name]


def calls(kind: Kind, data: Data) -> Iterator[tuple[FieldPath, str]]:
    return ((path, text) for path, shape, text in _texts(kind, data) if shape.holds in ("flow", "pipeline"))


def users_of(workspace: OpenProject, connection: str, drafts: Mapping[str, Data]) -> list[str]:
    """Returns the files and contexts that name a connection. `drafts` holds the data of files that are being edited."""

    def names_it(kind: Kind, data: Data) -> bool:
        texts = _texts(kind, data)
        return any(text == connection and _is_connection(data, path, shape) for path, shape, text in texts)

    found = []
    for name in workspace.names():
        with suppress(DefinitionError):
            kind = workspace.kind_of(name)
            if names_it(kind, drafts.get(name, {})) or names_it(kind, workspace.document(name).data):
                found.append(name)
    contexts = workspace.settings.contexts.items()
    return found + [f"the context {name}" for name, context in contexts if connection in context.connections]


def _is_connection(data: Data, path: FieldPath, shape: Shape) -> bool:
    is_default = path[-1] == "default" and value_at(data, (*path[:-1], "type")) == "connection"
    return shape.holds == "connection" or is_default or path[-2:-1] == ("with",)


def _texts(kind: Kind, data: Data) -> Iterator[tuple[FieldPath, Shape, str]]:
    yield from file_shape(kind).texts(data)
    sections: list[FieldPath] = [("operators",), ("steps",), ("on_failure",)]
    while sections:
        graph = Graph(data, sections.pop(), node_shapes(kind))
        for name, node in graph.nodes.items():
            yield from graph.shape(name).texts(node, (*graph.at, name)) if "workspace" not in node else ()
            sections.append((*graph.at, name, "steps"))
