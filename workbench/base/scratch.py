"""Each process has a private folder for temporary files. The next process clears the folder of a killed one."""

import atexit
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from workbench.base.layout import is_own
from workbench.base.locks import FileLock

_PREFIX = "workbench-scratch-"
_IN_USE = "in-use"
_CLAIMED = "claimed"  # This file is made once the lock is held, so that no folder is cleared before then.
_lock = threading.Lock()


def scratch_folder() -> Path:
    with _lock:
        return _claim(tempfile.gettempdir())


@contextmanager
def temporary_folder(prefix: str = "tmp") -> Iterator[Path]:
    """Yields a private folder for the block. Windows may keep a file that is still open, until the process ends."""
    with tempfile.TemporaryDirectory(prefix=prefix, dir=scratch_folder(), ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@cache
def _claim(parent: str) -> Path:
    for other in (mark.parent for mark in Path(parent).glob(f"{_PREFIX}*/{_CLAIMED}")):
        with suppress(OSError):
            if is_own(other.lstat()) and FileLock(other / _IN_USE).is_free():
                shutil.rmtree(other)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    (lock := FileLock(folder / _IN_USE)).acquire(wait=True)
    (folder / _CLAIMED).touch()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(lock.release)  # This runs first, because Windows removes no open file.
    return folder
