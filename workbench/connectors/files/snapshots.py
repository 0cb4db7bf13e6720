"""This module makes private copies of files, whose content is known and cannot change while it is read."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import count
from pathlib import Path

from planner.formats import FileFormat, Reading
from workbench.base.scratch import temporary_folder
from workbench.connectors.files.stores.base import Store
from workbench.formats.inference.inferrer import InferredFile, SchemaInferrer
from workbench.plugin.files import FileSnapshot, StoredFile, digest_of

_IN_USE: ContextVar[FileSnapshots | None] = ContextVar("snapshots", default=None)


class FileSnapshots:
    """A set of copies. The block that makes them reads them in place of the store's files, on its own threads alone."""

    def __init__(self, store: Store, folder: Path, defaults: FileFormat | None) -> None:
        self._store, self._folder = store, folder
        self._inferrer = SchemaInferrer(folder / "schemas", store.identity, defaults)
        self._numbers = count()
        self.taken: dict[str, FileSnapshot] = {}

    @classmethod
    @contextmanager
    def using(cls, store: Store, defaults: FileFormat | None) -> Iterator[FileSnapshots]:
        with temporary_folder() as folder:
            token = _IN_USE.set(snapshots := cls(store, folder, defaults))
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

    def infer(self, path: str, reading: Reading) -> InferredFile:
        snapshot = self.taken[path]
        file = snapshot.file._replace(version=snapshot.digest)
        return self._inferrer.infer(file, reading, snapshot.copy)


class ContentVersions:
    """A reader for a store that tells no versions. Each file is downloaded anew, and is known by its content."""

    def __init__(self, store: Store, inferrer: SchemaInferrer) -> None:
        self._store, self._inferrer = store, inferrer
        self._latest: dict[str, tuple[StoredFile, Reading, InferredFile]] = {}

    def infer(self, file: StoredFile, reading: Reading) -> InferredFile:
        with temporary_folder() as folder:
            self._store.download(file.path, copy := Path(folder, "copy"))
            inferred = self._inferrer.infer(file._replace(version=digest_of(copy)), reading, partial(shutil.move, copy))
        self._latest[file.path] = (file, reading, inferred)
        return inferred

    def as_planned(self, file: StoredFile, reading: Reading) -> InferredFile:
        """Hands the download that a run was planned on to its one read, which then needs no second."""
        latest = self._latest.pop(file.path, None)
        if latest and latest[:2] == (file, reading) and latest[2].path.exists():
            return latest[2]
        inferred = self.infer(file, reading)
        self._latest.pop(file.path, None)
        return inferred
