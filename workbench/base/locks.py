"""This module locks files and folders. The system releases a lock when its process dies, however it dies."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from workbench.base.cancellation import Cancellation
from workbench.base.durable import when_not_in_use

if sys.platform == "win32":
    from filelock import lock_descriptor as _lock
else:
    import fcntl  # filelock makes this same call, but its import would add 10 ms to every run.

    def _lock(descriptor: int, blocking: bool) -> bool:
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if blocking else fcntl.LOCK_NB))
            return True
        return False


_PAUSE = 0.02  # A waiting run tries the lock again after this many seconds.


class Lock(ABC):
    """An exclusive lock. Another object of the same name is another contender, even in the same process."""

    pause = _PAUSE
    on_loss: Callable[[], object] = bool  # A lock on a server calls this if it is lost while it is held.

    @abstractmethod
    def acquire(self, wait: bool = False) -> bool:
        """Returns whether this object now holds the lock."""

    @abstractmethod
    def release(self) -> None: ...

    @contextmanager
    def held(self, cancellation: Cancellation | None = None, on_wait: Callable[[], object] = bool) -> Iterator[None]:
        """Waits for the lock, and holds it for the block. Without a cancellation, nothing interrupts the wait."""
        if cancellation:
            wait_for_lock(self.acquire, cancellation, on_wait, self.pause)
        else:
            self.acquire(wait=True)
        try:
            yield
        finally:
            self.release()

    def is_free(self) -> bool:
        """Returns whether nobody else held the lock just now."""
        is_free = self.acquire()
        self.release()
        return is_free


class FileLock(Lock):
    """A lock whose file exists only while it is held, or after its holder was killed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def acquire(self, wait: bool = False) -> bool:
        while self._descriptor is None:
            descriptor = self._open()
            try:
                if not _lock(descriptor, blocking=wait):
                    return False
                if os.fstat(descriptor).st_nlink:  # The last holder may have removed the file after it was opened.
                    self._descriptor = descriptor
            finally:
                if self._descriptor is None:
                    os.close(descriptor)
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            descriptor, self._descriptor = self._descriptor, None
            self._close(descriptor)

    def _open(self) -> int:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return when_not_in_use(partial(os.open, self._path, os.O_RDWR | os.O_CREAT, 0o600))

    def _close(self, descriptor: int) -> None:
        if sys.platform == "win32":  # Windows removes no open file, so the file stays if another process wants it.
            os.close(descriptor)
            with suppress(OSError):
                self._path.unlink()
        else:
            self._path.unlink(missing_ok=True)
            os.close(descriptor)


class _FolderLock(FileLock):
    def _open(self) -> int:
        return os.open(self._path, os.O_RDONLY)

    def _close(self, descriptor: int) -> None:
        os.close(descriptor)


def folder_lock(folder: Path) -> FileLock:
    """Returns a lock on the folder itself, which leaves no file behind. Windows can lock only a file in it."""
    return FileLock(folder / ".workbench-lock") if sys.platform == "win32" else _FolderLock(folder)


def wait_for_lock(
    acquire: Callable[[], bool], cancellation: Cancellation, on_wait: Callable[[], object], pause: float = _PAUSE
) -> None:
    """Waits for an overlapping run to give up its lock. `on_wait` is called once, if there is such a run."""
    if not acquire():
        on_wait()
        while not acquire():
            cancellation.sleep(pause)
