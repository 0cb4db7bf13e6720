"""This module finds and reads the versions under `published/NAME/NUMBER/`."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.definition import Definition
from planner.diagnostics import Diagnostic
from planner.expressions.named import NamedFunction
from workbench.base.errors import DefinitionError
from workbench.base.state_files import check_format
from workbench.project import Document, OpenProject
from workbench.project.frozen import FrozenProject

if TYPE_CHECKING:
    from planner.flow import Flow
    from workbench.project.settings import Settings

FORMAT = 1
FOLDER = "published"
MANIFEST = "version.yaml"
DELETED = ".deleted"  # An empty file with this ending keeps a deleted version's number from being used again.


class Manifest(Definition):
    format: int = FORMAT
    published: datetime
    comment: str | None = None
    files: dict[str, str]  # Each path maps to its file's checksum.
    calls: dict[str, str] = {}  # It calls these other versions, with `latest` as it stood then.
    functions: dict[str, NamedFunction] = {}


def checksum(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # Git may change the line endings.


@dataclass(frozen=True)
class Version:
    name: str
    number: int
    folder: Path

    def __str__(self) -> str:
        return f"{self.name}@{self.number}"

    @cached_property
    def manifest(self) -> Manifest:
        document = Document.load(self.folder / MANIFEST)
        check_format(str(self), document.data.get("format"), FORMAT, document.error, field=("format",))
        return document.read(Manifest)

    def contents(self) -> dict[str, bytes]:
        """Returns the version's files, and raises if one has changed since it was published."""
        found = {}
        for name, expected in self.manifest.files.items():
            path = self.folder / name
            if not path.is_file() or checksum(content := path.read_bytes()) != expected:
                fix = "Restore the file. To change a version, edit the design and publish it again."
                raise DefinitionError(Diagnostic(f"this has changed since {self} was published", fix, file=str(path)))
            found[name] = content
        return found

    def as_json(self) -> dict[str, Any]:
        manifest = self.manifest
        described = {"published": manifest.published.isoformat(), "comment": manifest.comment}
        return {"name": self.name, "version": self.number, **described, "files": list(manifest.files)}


def list_versions(root: Path, name: str | None = None) -> list[Version]:
    folders = (path.parent for path in (root / FOLDER).glob(f"*/*/{MANIFEST}") if path.parent.name.isdecimal())
    found = (Version(folder.parent.name, int(folder.name), folder) for folder in folders)
    return sorted((each for each in found if name in (None, each.name)), key=lambda each: (each.name, each.number))


def find_version(root: Path, reference: str) -> Version:
    """Returns the version that `NAME@3` or `NAME@latest` names."""
    name, _, number = reference.rpartition("@")
    versions = list_versions(root, name)
    if found := [each for each in versions if number in ("latest", str(each.number))]:
        return found[-1]
    there = f"There are: {', '.join(map(str, versions))}." if versions else f"Publish it: workbench publish {name}"
    raise DefinitionError(Diagnostic(f"there is no published version {reference}", there))


class PublishedProject(FrozenProject):
    """A version's frozen files, on the connections, contexts and history of the workspace that holds it."""

    def __init__(self, home: OpenProject, version: Version) -> None:
        super().__init__(home, version.folder)
        self.version = version
        version.contents()

    @cached_property
    def settings(self) -> Settings:
        return self.home.settings.model_copy(update={"functions": self.version.manifest.functions})

    def resolve(self, reference: str) -> tuple[OpenProject, str]:
        if "@" in reference:
            return self.home.resolve(self.version.manifest.calls.get(reference, reference))
        return self, reference

    def label(self, name: str) -> str:
        return str(self.version) if name == self.version.name else f"{name} ({self.version})"

    def flow_from(self, document: Document) -> Flow:
        """Returns the flow of a document, with its Python operators pointed at the frozen code."""
        folder = self.version.folder.relative_to(self.root)
        for operator in document.data["operators"].values():
            if operator["type"] == "python" and self.file(operator["function"].rpartition(":")[0]).is_relative_to(
                self.version.folder
            ):
                operator["function"] = f"{folder}/{operator['function']}"
        return super().flow_from(document)
