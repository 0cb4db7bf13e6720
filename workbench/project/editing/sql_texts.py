"""This module reads and writes SQL flows as text. It parses nothing, so a file with a broken header opens too."""

from pathlib import Path

from workbench.base.layout import FOLDERS, SQL_ENDING
from workbench.project import Document, OpenProject
from workbench.project.editing.files import check_name
from workbench.project.editing.repair import text_of
from workbench.project.editing.saving import save
from workbench.project.reading import Node


def read(path: Path) -> str:
    return text_of(path)


def write(path: Path, text: str) -> None:
    save(Document(path, text, Node({}, 1)))


def create(workspace: OpenProject, name: str, text: str) -> Path:
    check_name(workspace, name)
    write(path := workspace.root / FOLDERS["flow"] / f"{name}{SQL_ENDING}", text)
    return path
