"""This module says what a store must do. Paths are relative to its root, and have forward slashes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

from workbench.base.cancellation import Cancellation
from workbench.plugin.files import StoredFile

HIDDEN = ".workbench-staging"


class Store(ABC):
    """A place that holds files. It reports every failure as an OSError."""

    identity: str
    scratch: Path  # This folder is on this machine, and if possible on the store's own disk.
    is_object_store = False  # There a file appears only when it is whole, and its path is a key, which may hold `//`.

    @abstractmethod
    def walk(self, folder: str, enter: Callable[[str], bool] | None) -> Iterator[StoredFile]:
        """Yields the files in a folder, and in the folders below it that `enter` allows."""

    @abstractmethod
    def stat(self, path: str) -> StoredFile | None: ...

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    @abstractmethod
    def download(self, path: str, target: Path) -> None: ...

    @abstractmethod
    def read(self, path: str) -> bytes | None: ...

    @abstractmethod
    def put(self, source: Path, path: str) -> None:
        """Makes a file of `scratch` appear under a path, whole and durably."""

    @abstractmethod
    def move(self, path: str, to: str, version: str = "") -> None:
        """Replaces `to`. Given a version, an object store moves only that one, or raises FileExistsError."""

    @abstractmethod
    def delete(self, path: str) -> None:
        """Deletes a file. One that is gone already is no error."""

    def local(self, path: str) -> Path | None:
        """Returns the file itself, if the store is on this machine."""
        return None

    def content(self, path: str) -> Path | Callable[[Path], None]:
        """Returns the file itself, or a function that downloads it."""
        return self.local(path) or partial(self.download, path)

    def check_writable(self, path: str) -> None:  # noqa: B027
        """Fails now if a file could not be moved to this path later. An object's key never blocks another."""

    def exclusive(
        self, name: str, owner: str, cancellation: Cancellation, on_wait: Callable[[], object]
    ) -> AbstractContextManager[None]:
        """Holds a named lock against other workspaces, if the store has locks.

        The caller keeps out the other runs of this owner. `on_wait` is called once if the lock is taken.
        """
        return nullcontext()

    def close(self) -> None:  # noqa: B027
        """Closes the connections that stay open between calls."""
