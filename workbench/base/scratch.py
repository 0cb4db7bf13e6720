"""This process's private folder for temporary files. The next process clears the folder of one that was killed."""

import atexit
import fcntl
import os
import shutil
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

_PREFIX = "workbench-scratch-"
_IN_USE = "in-use"
_lock = threading.Lock()


def scratch_folder() -> Path:
    with _lock:
        return _claimed(tempfile.gettempdir())


@cache
def _claimed(parent: str) -> Path:
    for other in Path(parent).glob(f"{_PREFIX}*/{_IN_USE}"):
        with suppress(OSError), other.open("rb") as mark:  # another user's, or locked by a living process
            if other.parent.lstat().st_uid == os.getuid():
                fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(other.parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    # The mark gets its name only once it is locked, and stays open for as long as the process lives.
    descriptor, draft = tempfile.mkstemp(dir=folder)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    Path(draft).rename(folder / _IN_USE)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
