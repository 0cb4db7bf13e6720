"""This module says what feeds and pipelines may ask of a connection that holds files.

A path is relative to the connection's folder, and has forward slashes.
"""

from __future__ import annotations

import hashlib
import posixpath
import re
import sys
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar, runtime_checkable

from workbench.base.errors import RunError
from workbench.plugin.connector import Connector

if TYPE_CHECKING:
    from planner.facts import Entity
    from planner.formats import FileFormat, Reading

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_WILDCARD = re.compile(r"[*?\[]")
_BLOCK = 1 << 16


class StoredFile(NamedTuple):
    path: str
    size: int
    modified: int  # It counts nanoseconds since 1970.
    version: str = ""  # It changes whenever the content does. It is empty where the store has nothing that surely does.

    def is_like(self, other: StoredFile | None) -> bool:
        return other is not None and self[:3] == other[:3] and (self.version == other.version or not self.version)


@dataclass(frozen=True, slots=True)
class FileSnapshot:
    file: StoredFile
    copy: Path
    digest: str


class FileSummary(NamedTuple):
    """A summary of one file, from reading all of it."""

    columns: Hashable  # Files with equal values here can be read together without changing each other's types.
    rows: int | None  # It is None where the rows were only estimated.
    first_error: tuple[str, str] | None  # This is the message and the fix for the first row that cannot be read.


@runtime_checkable
class FileSystem(Connector, Protocol):
    """A connector that lists, versions and moves its files."""

    format: FileFormat | None  # It holds the connection's defaults for its sources.
    is_object_store: bool  # There a file appears only when it is whole, and never grows.

    def files(self, entity: str) -> list[StoredFile]:
        """Returns the files that a name, a folder or a pattern stands for, in the order of their paths."""

    def files_of(self, entity: Entity) -> list[StoredFile]:
        """Returns the files that a source reads."""

    def parts(self, entity: str, format: FileFormat) -> list[StoredFile]:
        """Returns the files that hold the rows of a target."""

    def stat(self, path: str) -> StoredFile | None: ...

    def local(self, path: str) -> Path | None:
        """Returns the file itself, if the connection is on this machine."""

    def digest(self, path: str) -> str: ...

    def summary(self, file: StoredFile, reading: Reading) -> FileSummary: ...

    def move(self, path: str, to: str, version: str = "") -> None:
        """Moves a file unless it is gone. Given a version, an object store leaves any other version where it is."""

    def snapshots(self) -> AbstractContextManager[Callable[[StoredFile], FileSnapshot | None]]:
        """Yields a function that copies a file, or returns None if the file is no longer as it was listed.

        Within the block, and on its threads alone, the connector reads the copy in place of the file.
        """

    def each(self, step: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        """Applies a step to the items, in parallel where it mostly waits for the network."""


def inside(entity: str) -> str:
    """Returns an entity as a plain path below the connection's root. It refuses `..`, which could leave the folder."""
    path = posixpath.normpath(entity)
    if (native := PurePath(entity)).anchor or ".." in native.parts or "\0" in path:
        fix = "Name it without `..`, on a connection whose `path` holds it."
        raise RunError(f"'{entity}' may lie outside the connection's folder", fix)
    return "" if path == "." else path


def base_of(entity: str) -> str:
    """Returns the folder above an entity's first wildcard, or else the entity itself."""
    return above_wildcard(inside(entity))


def above_wildcard(path: str) -> str:
    wildcard = _WILDCARD.search(path)
    return path[: wildcard.start()].rpartition("/")[0] if wildcard else path


def single_slashes(path: str) -> str:
    """A key such as `in//a.csv` comes of joining `in/` and `/a.csv`, and is meant as a file in `in`."""
    return "/".join(filter(None, path.split("/"))) if "//" in f"/{path}/" else path


def digest_of(path: Path, length: int = sys.maxsize) -> str:
    """Returns the digest of a file, or of its first bytes."""
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as content:
        while block := content.read(min(length, _BLOCK)):
            digest.update(block)
            length -= len(block)
    return digest.hexdigest()[:24]
