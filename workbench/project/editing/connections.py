"""This module checks a connection's settings before they are saved, and edits `workbench.yaml`."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from planner.diagnostics import Diagnostic
from workbench.base.layout import SETTINGS_FILE
from workbench.plugin.registry import Connectors
from workbench.project.connections import Connections
from workbench.project.document import Document
from workbench.project.editing.models import problems_of
from workbench.project.editing.requests import Data, Request, applied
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


def _alone(root: Path, name: str, written: Data) -> Connections:
    return Connections(Settings(connections={name: written}), Document.parse("", root / SETTINGS_FILE), None)
