"""This module tells the files that are still being written from those that are whole."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from workbench.base.cancellation import Cancellation
from workbench.plugin.files import FileSystem, StoredFile

BEING_WRITTEN = "it is still being written"
_ON_DISK, _OVER_A_NETWORK = timedelta(seconds=1), timedelta(seconds=5)  # These are the defaults of `settle`.
_LONGEST_WAIT = 5.0  # A file that needs more seconds than this to settle is left for the next run.


def unfinished(
    folder: FileSystem, files: Sequence[StoredFile], settle: timedelta | None, cancellation: Cancellation
) -> dict[StoredFile, str]:
    """Returns the files that must wait, and why. An object store shows a file only once it is whole."""
    waiting = {file: "it is empty" for file in files if not file.size}
    if folder.is_object_store:
        return waiting
    is_local = folder.local("") is not None
    needed = (settle if settle is not None else _ON_DISK if is_local else _OVER_A_NETWORK).total_seconds()
    # Another machine's clock may be off, so its files are always watched for a while, however old they seem.
    watch, now = 0 if is_local else min(needed, _LONGEST_WAIT), time.time()
    lacking = {file: max(needed - abs(now - file.modified / 1e9), watch) for file in files if file.size}
    waiting |= {file: "it has not been left alone for long enough" for file in lacking if lacking[file] > _LONGEST_WAIT}
    watched = [file for file in lacking if file not in waiting]
    cancellation.sleep(max((lacking[file] for file in watched), default=0))
    for file, later in zip(watched, folder.each(folder.stat, [file.path for file in watched]), strict=True):
        if later != file or _is_open_for_writing(folder.local(file.path)):
            waiting[file] = BEING_WRITTEN
    return waiting


def _is_open_for_writing(path: Path | None) -> bool:
    """Linux refuses a read lease on a file that some process is writing. It tells only the file's owner."""
    if path is None or sys.platform != "linux":
        return False
    import fcntl

    try:
        with path.open("rb", buffering=0) as file:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # The usual signal for a broken lease would kill us.
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
