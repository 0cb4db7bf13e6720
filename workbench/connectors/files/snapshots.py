"""Private copies of files, whose content is known and cannot change while it is read."""

from __future__ import annotations

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from planner.formats import FileFormat, Reading
from workbench.base.batching import in_lots
from workbench.base.scratch import scratch_folder
from workbench.connectors.files.stores.local import LocalStore, Store, StoredFile
from workbench.formats.inference.inferrer import InferredFile, SchemaInferrer

_MOST_FILES, _MOST_BYTES, _BLOCK = 20_000, 1 << 30, 1 << 16
_IN_USE: ContextVar[FileSnapshots | None] = ContextVar("snapshots", default=None)


@dataclass(frozen=True, slots=True)
class FileSnapshot:
    file: StoredFile
    copy: Path
    digest: str


class FileSnapshots:
    """The block that makes them reads these copies in place of the store's files, on its own threads alone."""

    def __init__(self, store: Store, folder: Path, defaults: FileFormat | None) -> None:
        self._store, self._folder = store, folder
        self._surveyor = SchemaInferrer(folder / "surveys", defaults)
        self._numbers = count()
        self.taken: dict[str, FileSnapshot] = {}

    @classmethod
    @contextmanager
    def using(cls, store: Store, defaults: FileFormat | None) -> Iterator[FileSnapshots]:
        with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
            token = _IN_USE.set(snapshots := cls(store, Path(folder), defaults))
            try:
                yield snapshots
            finally:
                _IN_USE.reset(token)

    @staticmethod
    def of(store: Store) -> FileSnapshots | None:
        return snapshots if (snapshots := _IN_USE.get()) and snapshots._store is store else None

    def take(self, file: StoredFile) -> FileSnapshot | None:
        """Returns None if the file is no longer as it was listed."""
        copy = self._folder / str(next(self._numbers))
        try:
            self._store.download(file.path, copy)
        except OSError:
            if file.is_like(self._store.stat(file.path)):
                raise
            return None
        if not file.is_like(self._store.stat(file.path)):
            return None
        self.taken[file.path] = FileSnapshot(file, copy, digest_of(copy))
        return self.taken[file.path]

    def survey(self, path: str, reading: Reading) -> InferredFile:
        snapshot = self.taken[path]
        file = snapshot.file._replace(version=snapshot.digest)
        return self._surveyor.survey(_InPlace(self._store, snapshot.copy), file, reading)


class ContentVersions:
    """Surveys the files of a store that tells no versions. Each is downloaded anew, and known by its content."""

    def __init__(self, store: Store, surveyor: SchemaInferrer) -> None:
        self._store, self._surveyor = store, surveyor
        self._latest: dict[str, tuple[StoredFile, Reading, InferredFile]] = {}

    def survey(self, file: StoredFile, reading: Reading) -> InferredFile:
        with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
            self._store.download(file.path, copy := Path(folder, "copy"))
            surveyed = self._surveyor.survey(
                _Downloaded(self._store, copy), file._replace(version=digest_of(copy)), reading
            )
        self._latest[file.path] = (file, reading, surveyed)
        return surveyed

    def as_planned(self, file: StoredFile, reading: Reading) -> InferredFile:
        """Hands the download that a run was planned on to its one read, which then needs no second."""
        latest = self._latest.pop(file.path, None)
        if latest and latest[:2] == (file, reading) and latest[2].path.exists():
            return latest[2]
        surveyed = self.survey(file, reading)
        self._latest.pop(file.path, None)
        return surveyed


def in_portions(files: Iterable[StoredFile]) -> Iterator[list[StoredFile]]:
    """Yields as many files at a time as may be copied at once."""
    return in_lots(files, lambda file: max(file.size, _MOST_BYTES // _MOST_FILES), _MOST_BYTES)


def digest_of(path: Path, length: int = sys.maxsize) -> str:
    """Returns the digest of a file, or of its first bytes."""
    digest = hashlib.sha256()
    with path.open("rb", buffering=0) as content:
        while block := content.read(min(length, _BLOCK)):
            digest.update(block)
            length -= len(block)
    return digest.hexdigest()[:24]


class _InPlace(LocalStore):
    """Shows a copy to a surveyor as the store's own file."""

    def __init__(self, store: Store, copy: Path) -> None:
        self.identity, self._copy = store.identity, copy

    def local(self, path: str) -> Path | None:
        return self._copy


class _Downloaded(_InPlace):
    """Gives a copy away to a surveyor, which keeps it in its cache."""

    def local(self, path: str) -> Path | None:
        return None

    def download(self, path: str, target: Path) -> None:
        shutil.move(self._copy, target)
