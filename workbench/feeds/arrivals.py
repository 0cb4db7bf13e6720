"""Which of a load's files are new, finished, loaded or changed. Files go by name; times only hint at a change."""

from __future__ import annotations

import fcntl
import hashlib
import signal
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from workbench.cancellation import Cancellation
from workbench.connectors.files.stores import File

if TYPE_CHECKING:
    from workbench.connectors.files.connector import FilesConnector

_LONGEST_ITEM = 600
_LONGEST_WAIT = 5.0  # seconds; a file that needs longer to settle is left for the next run
_UNKNOWN = "-"


class Receipt(NamedTuple):
    """The ledger's value for a loaded file."""

    size: str
    modified: str
    digest: str
    rows: str
    at: str

    @classmethod
    def of(cls, folder: FilesConnector, file: File, rows: int | None) -> Receipt:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        return cls(
            str(file.size), str(file.modified), _digest(folder, file), _UNKNOWN if rows is None else str(rows), at
        )

    @classmethod
    def parse(cls, text: str) -> Receipt:
        return cls(*text.split(" "))

    def __str__(self) -> str:
        return " ".join(self)


@dataclass
class Arrivals:
    new: list[File] = field(default_factory=list)
    loaded: list[File] = field(default_factory=list)
    changed: list[File] = field(default_factory=list)
    touched: list[File] = field(default_factory=list)  # loaded, with the same content under another time


def item_of(path: str) -> str:
    """A file's key in the ledger, which holds only so much, and only valid text."""
    if len(path) <= _LONGEST_ITEM and path.isprintable():
        return path
    shown = "".join(char if char.isprintable() else "?" for char in path[:_LONGEST_ITEM])
    return f"{shown} {hashlib.sha256(path.encode(errors='surrogateescape')).hexdigest()[:32]}"


def sort_out(folder: FilesConnector, files: Sequence[File], receipts: Mapping[str, str]) -> Arrivals:
    arrivals = Arrivals()
    for file in files:
        if (text := receipts.get(item_of(file.path))) is None:
            arrivals.new.append(file)
        elif text.startswith(f"{file.size} {file.modified} "):
            arrivals.loaded.append(file)
        elif text.startswith(f"{file.size} ") and Receipt.parse(text).digest == _digest(folder, file) != _UNKNOWN:
            arrivals.loaded.append(file)
            arrivals.touched.append(file)
        else:
            arrivals.changed.append(file)
    return arrivals


def unfinished(
    folder: FilesConnector, files: Sequence[File], settle: timedelta, cancellation: Cancellation
) -> dict[File, str]:
    """The files that must wait, and why. An object store shows a file only once it is whole."""
    waiting = {file: "it is empty" for file in files if not file.size}
    if not folder.local(""):
        return waiting
    needed, now = settle.total_seconds(), time.time()
    lacking = {file: needed - abs(now - file.modified / 1e9) for file in files}
    cancellation.sleep(max((seconds for seconds in lacking.values() if 0 < seconds <= _LONGEST_WAIT), default=0))
    for file, seconds in lacking.items():
        if seconds > _LONGEST_WAIT:
            waiting[file] = "it has not been left alone for long enough"
        elif folder.stat(file.path) != file or _is_open_for_writing(folder.local(file.path)):
            waiting[file] = "it is still being written"
    return waiting


def _is_open_for_writing(path: Path | None) -> bool:
    """Linux refuses a read lease on a file that some process is writing. It tells only the file's owner."""
    if path is None or not hasattr(fcntl, "F_SETLEASE"):
        return False
    try:
        with path.open("rb", buffering=0) as file:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the usual signal for a broken lease would kill us
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _digest(folder: FilesConnector, file: File) -> str:
    """An object store has its own, the ETag."""
    if (path := folder.local(file.path)) is None:
        return (file.version or (folder.stat(file.path) or file).version).replace(" ", "") or _UNKNOWN
    try:
        with path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()[:24]
    except OSError:
        return _UNKNOWN
