"""This module moves loaded files to a feed's archive, and makes sure that no unloaded content stays there.

An object store moves only the version that was loaded. Elsewhere a file can be replaced just before its rename, or be
written further after it. So the move is recorded first, the moved file is compared with what was loaded, and the next
runs look again. A file that differs is put back.
"""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from heapq import nlargest

from workbench.jobs.feeds.receipts import FileReceipt, FileReceipts
from workbench.plugin.files import FileSystem, StoredFile, base_of, inside, single_slashes

# An upload that had only paused is among the newest files, and goes on soon.
_WATCHED_FILES, _WATCHED_FOR = 100, timedelta(hours=1)


class FeedArchive:
    def __init__(self, folder: FileSystem, path: str, entity: str, receipts: FileReceipts) -> None:
        self._folder, self._path, self._receipts = folder, inside(path), receipts
        self._base = posixpath.dirname(base_of(entity) + "/")

    def put(self, files: Sequence[StoredFile]) -> list[str]:
        """Moves the files that still match their receipts. Returns the changed files that could not be put back."""
        folder, taken = self._folder, set[str]()
        present = folder.each(folder.stat, [file.path for file in files])
        names = {
            file: self._free_name(file.path, taken) for file, now in zip(files, present, strict=True) if now == file
        }
        if folder.is_object_store:
            folder.each(lambda file: folder.move(file.path, names[file], file.version), list(names))
            return []
        begun = {
            file.path: receipt._replace(path=file.path, archived_as=name, archiving="begun")
            for file, name in names.items()
            if (receipt := self._receipts.get(file.path))
        }
        if not self._receipts.update(begun):  # Another runner is moving them.
            return []
        for file, name in names.items():
            if folder.stat(file.path) == file:
                folder.move(file.path, name)
        return self._confirm(list(begun.values()))

    def review(self) -> list[str]:
        """Finishes the moves that a crash cut short, and puts back files that grew. Returns those it could not."""
        since = (datetime.now(UTC) - _WATCHED_FOR).isoformat()
        recent = (receipt for _, receipt in self._receipts.items("done") if receipt.at > since)
        watched = nlargest(_WATCHED_FILES, recent, key=lambda receipt: receipt.modified)
        moved = self._folder.each(self._folder.stat, [receipt.archived_as for receipt in watched])
        grown = [receipt for receipt, file in zip(watched, moved, strict=True) if file and file.size > receipt.size]
        return self._confirm([*grown, *(receipt for _, receipt in self._receipts.items("begun"))])

    def first_copy(self, path: str, size: int) -> StoredFile | None:
        """Finds a loaded file in the archive, for a receipt that does not say where it went."""
        copies = (self._folder.stat(self._name(path, number)) for number in range(1, self._free_number(path, set())))
        return next((copy for copy in copies if copy and copy.size == size), None)

    def holds(self, path: str, receipt: FileReceipt) -> bool:
        """Returns whether a receipt's file is here. For a remote file the first release kept no digest to compare."""
        copy = self._folder.stat(receipt.archived_as) if receipt.archived_as else self.first_copy(path, receipt.size)
        has_no_digest = receipt.is_of_first_release and not self._folder.local("")
        return copy is not None and (has_no_digest or self._folder.digest(copy.path) == receipt.digest)

    def _confirm(self, receipts: Sequence[FileReceipt]) -> list[str]:
        states = self._folder.each(self._confirmed, receipts)
        self._receipts.update({receipt.path: receipt for receipt in states if receipt})
        return [receipt.archived_as for receipt, state in zip(receipts, states, strict=True) if not state]

    def _confirmed(self, receipt: FileReceipt) -> FileReceipt | None:
        """Returns None for a file that must be put back, but whose name is taken again."""
        folder, name = self._folder, receipt.archived_as
        if folder.stat(name):
            if folder.digest(name) == receipt.digest:
                return receipt._replace(archiving="done")
            if folder.stat(receipt.path):
                return None
            folder.move(name, receipt.path)
        return receipt._replace(version="", archiving="no")

    def _free_name(self, path: str, taken: set[str]) -> str:
        taken.add(name := self._name(path, self._free_number(path, taken)))
        return name

    def _free_number(self, path: str, taken: set[str]) -> int:
        """Searches by doubling and halving, since a file that comes every day has thousands of namesakes."""

        def is_taken(number: int) -> bool:
            return (name := self._name(path, number)) in taken or self._folder.stat(name) is not None

        low, high = 0, 1
        while is_taken(high):
            low, high = high, high * 2
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if is_taken(middle) else (low, middle)
        return high

    def _name(self, path: str, number: int) -> str:
        path = single_slashes(path)
        below = path.removeprefix(self._base).lstrip("/") or posixpath.basename(path)
        stem, dot, ending = posixpath.basename(below).partition(".")
        name = f"{stem}{f'-{number}' if number > 1 else ''}{dot}{ending}"
        return posixpath.join(self._path, posixpath.dirname(below), name)
