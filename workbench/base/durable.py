"""Files that survive a crash whole."""

import os
import shutil
from pathlib import Path
from uuid import uuid4


def replace_file(path: Path, content: bytes, sync: bool = True) -> None:
    """A reader sees the old content or the new. A link stays a link, and permissions are kept."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with hidden.open("xb") as file:
            if path.exists():
                shutil.copymode(path, hidden)
            file.write(content)
        if sync:
            flush(hidden)
        hidden.replace(path)
        if sync:
            flush(path.parent)
    finally:
        hidden.unlink(missing_ok=True)


def flush(path: Path) -> None:
    """Puts a file's content, or a folder's list of names, on the disk."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
