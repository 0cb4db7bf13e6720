"""This module checks a connection's settings before they are saved, and edits `workbench.yaml`."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from planner.diagnostics import Diagnostic, FieldPath, Problem
from workbench.base.layout import SETTINGS_FILE
from workbench.plugin.registry import Connectors
from workbench.project import OpenProject
from workbench.project.connections import Connections
from workbench.project.document import Document
from workbench.project.editing.files import keep_copy
from workbench.project.editing.models import problems_of
from workbench.project.editing.requests import Data, Drop, Put, Request, applied, value_at
from workbench.project.editing.saving import rewritten, save
from workbench.project.settings import Settings
from workbench.runtime.connection_check import probe


def problems(written: Data) -> list[Diagnostic]:
    return [replace(found, field=found.field[2:]) for found in _alone(Path(), "it", written).check()]


def settings_problems(data: Data) -> list[Diagnostic]:
    return problems_of(Settings, data)


def check_connection(root: Path, name: str, written: Data) -> str:
    with closing(Connectors(_alone(root, name, written), root)) as connectors:
        return probe(connectors[name])


def change_settings(root: Path, *requests: Request) -> None:
    """Applies edits to `workbench.yaml` as it is now, so that what another program has changed stays."""
    document = Document.load(root / SETTINGS_FILE)
    save(rewritten(document, applied(document.data, *requests)))


@dataclass(frozen=True)
class Removal:
    """An entry that was removed from `workbench.yaml`, with the file as it was before and after."""

    path: FieldPath
    before: Document
    after: Document

    def undo(self) -> None:
        """Brings the entry back, with its comments if nothing else has changed since."""
        now = Document.load(self.before.path)
        if value_at(now.data, self.path) is not None:
            raise Problem(f"there is a '{self.path[-1]}' again", "The old one is in .workbench/deleted.")
        put_back = applied(now.data, Put(self.path, value_at(self.before.data, self.path)))
        save(self.before if now.text == self.after.text else rewritten(now, put_back))


def remove_setting(workspace: OpenProject, path: FieldPath) -> Removal:
    before = Document.load(workspace.root / SETTINGS_FILE)
    keep_copy(workspace, before.path)
    save(after := rewritten(before, applied(before.data, Drop(path))))
    return Removal(path, before, after)


def _alone(root: Path, name: str, written: Data) -> Connections:
    return Connections(Settings(connections={name: written}), Document.parse("", root / SETTINGS_FILE), None)
