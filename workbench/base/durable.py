"""This module writes files so that a crash leaves them whole."""

import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

_TRIES_WHILE_IN_USE = 100 if sys.platform == "win32" else 0


def replace_file(path: Path, content: bytes, sync: bool = True) -> None:
    """Writes a file so that a reader sees the old content or the new. Links and permissions are kept."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = path.with_name(f".{os.urandom(16).hex()}.tmp")
    try:
        with hidden.open("xb") as file:
            if path.exists():
                shutil.copymode(path, hidden)
            file.write(content)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        when_not_in_use(lambda: hidden.replace(path))
        if sync:
            flush(path.parent)
    finally:
        hidden.unlink(missing_ok=True)


def flush(path: Path) -> None:
    """Puts a file's content, or a folder's list of names, on the disk."""
    if sys.platform != "win32":
        handle = os.open(path, os.O_RDONLY)
    elif path.is_dir():  # Windows flushes only what is open for writing, which no folder can be.
        return
    else:
        handle = os.open(path, os.O_WRONLY | os.O_BINARY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def when_not_in_use(change: Callable[[], Result]) -> Result:
    """Makes a change to a file. Windows refuses while a reader has the file open, so it is tried for two seconds."""
    for _ in range(_TRIES_WHILE_IN_USE):
        with suppress(PermissionError):
            return change()
        time.sleep(0.02)
    return change()
