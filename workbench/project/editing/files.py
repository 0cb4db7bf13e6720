"""Making, copying, renaming and deleting flows, pipelines and feeds."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from planner.diagnostics import Diagnostic, FieldPath
from workbench.base.durable import replace_file
from workbench.base.errors import DefinitionError
from workbench.base.layout import FOLDERS, Kind
from workbench.project import Document, Workspace
from workbench.project.editing.catalogue import file_shape, node_shapes
from workbench.project.editing.graph import Graph
from workbench.project.editing.requests import Data, Put
from workbench.project.editing.saving import rewritten, save


def check_name(workspace: Workspace, name: str) -> None:
    if not re.fullmatch(r"\w[\w-]{0,99}", name):
        raise DefinitionError(Diagnostic("a name is up to 100 letters, digits, underscores and hyphens"))
    if name.casefold() in map(str.casefold, workspace.names()):
        raise DefinitionError(Diagnostic(f"there is already a '{name}'", "Choose another name."))


def create(workspace: Workspace, kind: Kind, name: str, data: Data) -> None:
    check_name(workspace, name)
    save(rewritten(Document.parse("", workspace.root / FOLDERS[kind] / f"{name}.yaml"), data))


def duplicate(workspace: Workspace, name: str, copy: str) -> None:
    check_name(workspace, copy)
    path = workspace.path_of(name)
    replace_file(path.with_stem(copy), path.read_bytes())


def rename(workspace: Workspace, name: str, new: str) -> None:
    check_name(workspace, new)
    if workspace.kind_of(name) == "feed":
        from workbench.jobs.feeds import due_times

        if name in due_times(workspace):
            raise DefinitionError(Diagnostic(f"the feed '{name}' is started", "Stop it first."))
    if workspace.kind_of(name) == "pipeline":  # or a stored watermark would begin again at its default
        from workbench.runtime.history.variables import rename_pipeline

        rename_pipeline(workspace.history, name, new)
    path = workspace.path_of(name)
    path.rename(path.with_stem(new))


def delete(workspace: Workspace, name: str) -> Path:
    """Gives the place in `.workbench/` to which the file was moved."""
    path = workspace.path_of(name)
    kept = workspace.state_dir / "deleted" / f"{name}.{datetime.now():%Y%m%d-%H%M%S-%f}{path.suffix}"
    replace_file(kept, path.read_bytes())
    path.unlink()
    return kept


def callers(workspace: Workspace, name: str) -> list[str]:
    found = []
    for other in workspace.names():
        with suppress(DefinitionError):
            if other != name and redirect(workspace.kind_of(other), workspace.document(other).data, name, name):
                found.append(other)
    return found


def is_in_ledgers(workspace: Workspace, name: str) -> bool:
    """Whether what it has taken is remembered by its name."""
    operators = Graph(workspace.document(name).data, ("operators",), {}).nodes.values()
    return workspace.kind_of(name) == "feed" or any(
        "incremental" in operator or "journal" in operator for operator in operators
    )


def reschedule(workspace: Workspace, name: str, new: str) -> list[Put]:
    return [
        Put(("schedules", key, "run"), new) for key, each in workspace.settings.schedules.items() if each.run == name
    ]


def redirect(kind: Kind, data: Data, name: str, new: str) -> list[Put]:
    """Makes what calls one flow or pipeline call another."""
    return [Put(path, new) for path, called in calls(kind, data) if called == name]


def calls(kind: Kind, data: Data) -> Iterator[tuple[FieldPath, str]]:
    texts = list(file_shape(kind).texts(data))
    sections: list[FieldPath] = [("operators",), ("steps",), ("on_failure",)]
    while sections:
        graph = Graph(data, sections.pop(), node_shapes(kind))
        for name, node in graph.nodes.items():
            texts += graph.shape(name).texts(node, (*graph.at, name)) if "workspace" not in node else ()
            sections.append((*graph.at, name, "steps"))
    return ((path, text) for path, shape, text in texts if shape.holds in ("flow", "pipeline"))
