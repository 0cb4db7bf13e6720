"""This module creates, copies and deletes flows, pipelines and feeds."""

import re
from datetime import datetime
from pathlib import Path

from planner.diagnostics import Diagnostic
from workbench.base.durable import replace_file
from workbench.base.errors import DefinitionError
from workbench.base.layout import FOLDERS, Kind
from workbench.project import Document, OpenProject
from workbench.project.editing.requests import Data
from workbench.project.editing.saving import rewritten, save


def check_name(workspace: OpenProject, name: str) -> None:
    if not re.fullmatch(r"\w[\w-]{0,99}", name):
        raise DefinitionError(Diagnostic("a name is up to 100 letters, digits, underscores and hyphens"))
    if name.casefold() in map(str.casefold, workspace.names()):
        raise DefinitionError(Diagnostic(f"there is already a '{name}'", "Choose another name."))


def create(workspace: OpenProject, kind: Kind, name: str, data: Data) -> None:
    check_name(workspace, name)
    save(rewritten(Document.parse("", workspace.root / FOLDERS[kind] / f"{name}.yaml"), data))


def duplicate(workspace: OpenProject, name: str, copy: str) -> None:
    check_name(workspace, copy)
    path = workspace.path_of(name)
    replace_file(path.with_stem(copy), path.read_bytes())


def delete(workspace: OpenProject, name: str) -> Path:
    """Moves the file into `.workbench/`, and returns its new path."""
    kept = keep_copy(workspace, path := workspace.path_of(name))
    path.unlink()
    return kept


def keep_copy(workspace: OpenProject, path: Path, text: str | None = None) -> Path:
    """Copies a file, or else this text in its place, into `.workbench/deleted/`."""
    kept = workspace.state_dir / "deleted" / f"{path.stem}.{datetime.now():%Y%m%d-%H%M%S-%f}{path.suffix}"
    replace_file(kept, path.read_bytes() if text is None else text.encode())
    return kept
