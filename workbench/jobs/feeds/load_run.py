"""This module makes one run of a load feed. Each batch of files commits with its receipts in the table's ledger.

The rows and the digest of a file both come from one private copy, so a receipt always describes what was loaded.
"""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from planner.diagnostics import Diagnostic
from planner.writes.load import LedgerEntry
from planner.writes.statements import has_named_locks
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError, WorkbenchError
from workbench.base.events import Listener, Message, Progress
from workbench.base.threads import thread_pool
from workbench.jobs.feeds.classifying import CHANGED, GROWN, in_copy_batches
from workbench.jobs.feeds.flow_builder import InspectedFile
from workbench.jobs.feeds.receipts import FileReceipt, item_of
from workbench.jobs.feeds.results import FeedResult, FileStatus
from workbench.jobs.feeds.unfinished_files import BEING_WRITTEN, unfinished
from workbench.plugin.files import FileSnapshot, StoredFile
from workbench.runtime.history.recording import message_of
from workbench.runtime.writing.last_rows import LostRows
from workbench.runtime.writing.ledger import LedgerConflict

if TYPE_CHECKING:
    from workbench.jobs.feeds.loading import LoadFeed

_BATCH_FILES, _BATCH_BYTES = 1_000, 256 << 20
_STRANDED = "it is not what was loaded, and its old name is taken again. Move it back under a new name."
_FIXES = {
    CHANGED: "Set `on_change: load` to add the rows of each new content, or `on_change: ignore` to keep the first.",
    GROWN: "Delete its rows and give it a new name, or set `on_change: load`. Raise `settle` for slow uploads.",
}


class LoadRun:
    def __init__(self, load: LoadFeed, result: FeedResult, listener: Listener, cancellation: Cancellation) -> None:
        self.load, self.result, self.listener, self.cancellation = load, result, listener, cancellation
        self.folder, self.builder, self.classifier = load.folder, load.builder, load.classifier()
        self.receipts, self.archive = self.classifier.receipts, self.classifier.archive
        self.failures = load.ledger.read(load.failures)
        self.new: dict[str, tuple[FileSnapshot, FileReceipt | None]] = {}  # Each has the content that it replaces.
        self.numbers = count(1)
        self.lock = threading.Lock()

    def run(self) -> None:
        load, classifier = self.load, self.classifier
        load.table.prepare(self.receipts)
        if self.archive:
            self._stranded(self.archive.review())
        loaded: list[StoredFile] = []
        unsure: list[StoredFile] = []
        # The successor of a stranded file must wait, or its receipt would replace the only record of that file.
        blocked = {receipt.path for _, receipt in self.receipts.items("begun")} if self.archive else ()
        for file in load.listed():
            if file.path not in blocked:
                (loaded if classifier.is_loaded(file) else unsure).append(file)
        if unsure or self.receipts:
            load.identity.register()
        self._archive(loaded)  # A crash has left these between the commit and the move.
        waiting = unfinished(self.folder, unsure, load.feed.settle, self.cancellation)
        ready = []
        for file in unsure:
            if file in waiting:
                self._report(FileStatus(file.path, "waiting", waiting[file], size=file.size))
            elif classifier.has_changed(file):
                self._changed(file, CHANGED)
            else:
                ready.append(file)
        for files in in_copy_batches(ready):
            with self.folder.snapshots() as take:
                self._take(list(filter(None, self.folder.each(partial(self._snapshot, take), files))))
        if not any(status.status == "loaded" for status in self.result.files):
            load.table.check_rows_remain(self.cancellation)
        self.result.files.sort(key=lambda status: status.name)
        self._note_failures()

    def _snapshot(self, take: Callable[[StoredFile], FileSnapshot | None], file: StoredFile) -> FileSnapshot | None:
        self.cancellation.check()
        try:
            if snapshot := take(file):
                return snapshot
            self._is_as_listed(file)
        except OSError as error:
            self._failed(file, RunError(f"cannot copy it: {error.strerror or error}"))
        return None

    def _take(self, snapshots: Sequence[FileSnapshot]) -> None:
        classified = self.classifier.classify(snapshots)
        for file, reason in classified.changed.items():
            self._changed(file, reason)
        for file in classified.repeated:
            self.listener(Message((self.load.name,), f"{file.path}: this content was loaded before, and is skipped"))
        if self.receipts.record(classified.entries):
            self._archive(classified.loaded)
        self.new = {snapshot.file.path: (snapshot, replaced) for snapshot, replaced in classified.new.items()}
        batches, feed = list(self._batches([snapshot.file for snapshot in classified.new])), self.load.feed
        # With `create`, any batch may alter the table. A database without locks has one writer at a time.
        is_serial = self.builder.is_ordered or feed.create or not has_named_locks(self.load.database.system().dialect)
        with thread_pool(1 if is_serial else feed.parallelism) as pool:
            try:
                list(pool.map(self._load, batches))
            finally:
                pool.shutdown(cancel_futures=True)

    def _batches(self, files: Sequence[StoredFile]) -> Iterator[list[InspectedFile]]:
        growing: dict[object, list[InspectedFile]] = {}
        sizes: dict[object, int] = {}
        for inspected in filter(None, map(self._inspect, files)):
            kind = inspected.file if item_of(inspected.file.path) in self.failures else inspected.kind
            growing.setdefault(kind, []).append(inspected)
            sizes[kind] = sizes.get(kind, 0) + inspected.file.size
            if len(growing[kind]) == _BATCH_FILES or sizes[kind] >= _BATCH_BYTES or self.builder.is_ordered:
                del sizes[kind]
                yield growing.pop(kind)
        yield from growing.values()

    def _inspect(self, file: StoredFile) -> InspectedFile | None:
        self.cancellation.check()
        try:
            return self.builder.inspect(file)
        except RunError as error:
            self._failed(file, error)
            return None

    def _load(self, batch: list[InspectedFile]) -> None:
        """A batch that fails is halved, until the failure is one file's."""
        self.cancellation.check()
        if not batch:
            return
        load, flow = self.load, self.builder.flow(batch)
        receipts = {each.file.path: FileReceipt.of(self.new[each.file.path][0], each.rows) for each in batch}
        entries = [
            entry
            for path, receipt in receipts.items()
            for entry in self.receipts.entries(path, receipt, self.new[path][1])
        ]
        path = (load.name, batch[0].file.path if len(batch) == 1 else f"batch {next(self.numbers)}")
        try:
            done = load.execute(flow, [*entries, *load.table.checks()], self.listener, self.cancellation, path)
        except (Canceled, LostRows):
            raise
        except WorkbenchError as error:
            taken = self.receipts.taken_meanwhile(receipts)  # This also fails if the database is gone.
            if taken:
                self._load([inspected for inspected in batch if inspected.file.path not in taken])
            elif len(batch) == 1 or isinstance(error, LedgerConflict):
                for inspected in batch:
                    self._failed(inspected.file, error)
            else:
                self._load(batch[: len(batch) // 2])
                self._load(batch[len(batch) // 2 :])
            return
        with self.lock:
            self.receipts.committed(entries)
            self.result.rows_written += sum(counts.rows for name, counts in done.targets.items() if name != "rejects")
            self.result.files += [FileStatus.loaded(*each) for each in receipts.items()]
            self.listener(Progress((load.name,), self.result.rows_written))
            self._archive([inspected.file for inspected in batch])

    def _archive(self, files: Sequence[StoredFile]) -> None:
        if self.archive and files:
            self._stranded(self.archive.put(files))

    def _stranded(self, names: Sequence[str]) -> None:
        self.result.files += [FileStatus(name, "failed", _STRANDED) for name in names]

    def _is_as_listed(self, file: StoredFile) -> bool:
        now = self.folder.stat(file.path)
        if now and not file.is_like(now):
            self._report(FileStatus(file.path, "waiting", BEING_WRITTEN, size=now.size))
        return file.is_like(now)

    def _failed(self, file: StoredFile, error: WorkbenchError) -> None:
        if self._is_as_listed(file):
            error.diagnostics = tuple(Diagnostic(each.message, each.fix) for each in error.diagnostics)
            at = datetime.now(UTC).isoformat(timespec="seconds")
            self.result.files.append(FileStatus(file.path, "failed", message_of(error), size=file.size, at=at))

    def _changed(self, file: StoredFile, reason: str) -> None:
        if self.load.feed.on_change == "ignore":
            self._report(FileStatus(file.path, "changed", reason, size=file.size))
        else:
            self.result.files.append(FileStatus(file.path, "changed", f"{reason}. {_FIXES[reason]}", size=file.size))

    def _report(self, status: FileStatus) -> None:
        self.result.files.append(status)
        text = f"{status.name}: {status.reason}"
        self.listener(Message((self.load.name,), text, "warning" if status.status == "changed" else "note"))

    def _note_failures(self) -> None:
        failed, before = (status for status in self.result.files if status.status == "failed"), self.failures
        now = {item_of(status.name): json.dumps({"reason": status.reason, "at": status.at}) for status in failed}
        self.receipts.record(
            [LedgerEntry(self.load.failures, item, now.get(item), before.get(item)) for item in before | now]
        )
