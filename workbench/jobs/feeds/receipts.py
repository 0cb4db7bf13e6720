"""This module records loaded files in the ledger: each name's last content, and in another stream its earlier ones."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from planner.writes.load import LedgerEntry
from workbench.plugin.files import FileSnapshot, StoredFile
from workbench.runtime.writing.ledger import Ledger, LedgerConflict

_LONGEST_ITEM = 600
_NONE = "-"

# A receipt that the first release wrote has five fields, and so does not tell whether its file was archived.
Archiving = Literal["unknown", "no", "begun", "done"]


class FileReceipt(NamedTuple):
    """The ledger's value for a loaded file."""

    size: int
    modified: int
    digest: str
    rows: int | None
    at: str
    version: str = ""
    path: str = ""  # This and the next are set when the file is moved to the archive.
    archived_as: str = ""
    archiving: Archiving = "no"

    @classmethod
    def of(cls, snapshot: FileSnapshot, rows: int | None) -> FileReceipt:
        file, now = snapshot.file, datetime.now(UTC).isoformat(timespec="seconds")
        return cls(file.size, file.modified, snapshot.digest, rows, now, file.version)

    @classmethod
    def parse(cls, text: str) -> FileReceipt:
        size, modified, digest, rows, at, *more = text.split(" ")
        first = cls(int(size), int(modified), digest, None if rows == _NONE else int(rows), at)
        if not more:
            return first._replace(archiving="unknown")
        return cls._make([*first[:5], *(unquote(field, errors="surrogateescape") for field in more)])

    @property
    def is_of_first_release(self) -> bool:
        return self.archiving == "unknown"

    def __str__(self) -> str:
        first = f"{self.size} {self.modified} {self.digest} {_NONE if self.rows is None else self.rows} {self.at}"
        return first if self.is_of_first_release else " ".join([first, *map(_quoted, self[5:])])


class FileReceipts:
    """One feed's receipts. They are read once, and kept up with what this run records."""

    def __init__(self, ledger: Ledger, stream: str) -> None:
        self._ledger, (self.stream, self._earlier) = ledger, self.streams(stream)
        self._texts = ledger.read(stream)

    @staticmethod
    def streams(stream: str) -> tuple[str, str]:
        return stream, f"earlier contents of {stream}"

    def __bool__(self) -> bool:
        return bool(self._texts)

    def get(self, path: str) -> FileReceipt | None:
        return FileReceipt.parse(text) if (text := self._texts.get(item_of(path))) else None

    def items(self, *states: Archiving) -> Iterator[tuple[str, FileReceipt]]:
        """Yields every receipt with its file's name as the ledger spells it, or only those in these states."""
        endings = tuple(f" {state}" for state in states) or ""
        return ((item, FileReceipt.parse(text)) for item, text in self._texts.items() if text.endswith(endings))

    def is_unchanged(self, file: StoredFile, trusts_times: bool) -> bool:
        """Returns whether a listing alone shows that the file is loaded. This runs for every file of every poll."""
        text = self._texts.get(item_of(file.path), "")
        if not text.startswith(f"{file.size} {file.modified} "):
            return False
        return f" {_quoted(file.version)} " in text if file.version else trusts_times

    def earlier(self, snapshots: Iterable[FileSnapshot]) -> dict[str, tuple[str, FileReceipt]]:
        """Returns, by path, the items and receipts of those contents that were loaded before their name's last one."""
        # The first release knew an object only by its ETag.
        paths = {
            f"{item_of(each.file.path)} {digest}": each.file.path
            for each in snapshots
            for digest in filter(None, (each.digest, each.file.version[:64]))
        }
        found = self._ledger.read(self._earlier, list(paths)) if paths else {}
        return {paths[item]: (item, FileReceipt.parse(text)) for item, text in found.items()}

    def entries(self, path: str, receipt: FileReceipt, replaced: FileReceipt | None = None) -> list[LedgerEntry]:
        """Returns the changes that make this the name's last content. `replaced` then becomes an earlier one."""
        item = item_of(path)
        entries = [LedgerEntry(self.stream, item, str(receipt), self._texts.get(item))]
        return entries + ([LedgerEntry(self._earlier, f"{item} {replaced.digest}", str(replaced))] if replaced else [])

    def without_earlier(self, item: str, receipt: FileReceipt) -> LedgerEntry:
        return LedgerEntry(self._earlier, item, None, str(receipt))

    def committed(self, entries: Iterable[LedgerEntry]) -> None:
        self._texts.update((each.item, each.value) for each in entries if each.stream == self.stream and each.value)

    def update(self, receipts: Mapping[str, FileReceipt]) -> bool:
        """Records what has become of loaded files. Returns False if another runner has just recorded something else."""
        entries = [entry for path, receipt in receipts.items() for entry in self.entries(path, receipt)]
        return self.record(entries)

    def record(self, entries: list[LedgerEntry]) -> bool:
        try:
            if entries:
                self._ledger.record(entries)
        except LedgerConflict:
            return False
        self.committed(entries)
        return True

    def taken_meanwhile(self, paths: Iterable[str]) -> set[str]:
        """Returns the paths for which another runner has recorded something since these receipts were read."""
        items = {item_of(path): path for path in paths}
        now = self._ledger.read(self.stream, list(items))
        return {path for item, path in items.items() if now.get(item) != self._texts.get(item)}


def item_of(path: str) -> str:
    """Returns a file's key in the ledger, whose items are limited in length and must be valid text."""
    if len(path) <= _LONGEST_ITEM and path.isprintable():
        return path
    shown = "".join(char if char.isprintable() else "?" for char in path[:_LONGEST_ITEM])
    return f"{shown} {hashlib.sha256(path.encode(errors='surrogateescape')).hexdigest()[:32]}"


def _quoted(text: object) -> str:
    return quote(str(text), errors="surrogateescape")
