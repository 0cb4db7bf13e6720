"""A load: each batch of new files commits together with their names in the table's ledger."""

import json
import posixpath
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import compress, count

from planner.diagnostics import Diagnostic
from planner.dialects.native import split_name
from planner.facts import Entity
from workbench.cancellation import Cancellation
from workbench.connectors.files.patterns import base_of, inside
from workbench.connectors.files.stores import File
from workbench.errors import Canceled, RunError, WorkbenchError
from workbench.events import Listener, Message, Progress, ignore
from workbench.feeds.arrivals import Receipt, item_of, sort_out, unfinished
from workbench.feeds.base import TABLE, Mover
from workbench.feeds.results import FeedResult, FileStatus
from workbench.feeds.route import DirectRoute, FlowRoute, Parcel, rejects_table
from workbench.history.recording import message_of
from workbench.writing.ledger import Entry, Ledger, LedgerConflict

_BATCH_FILES, _BATCH_BYTES = 1_000, 256 << 20
_AHEAD = 20_000  # files that are looked at before any of them is loaded
_CHANGED = "it changed after it was loaded, and is not loaded again"


class Load(Mover):
    @cached_property
    def route(self) -> DirectRoute:
        return FlowRoute(self) if self.feed.flow else DirectRoute(self)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.database)

    @cached_property
    def stream(self) -> str:
        """Of the loaded files. It leaves out all that can be spelt in two ways, lest a new spelling load them again."""
        return f"feed {self.name} into {split_name(self.feed.table.entity or '')[-1].casefold()}"

    @property
    def failures(self) -> str:
        return f"failures of {self.stream}"

    def check(self) -> list[Diagnostic]:
        self.route.check()
        self.listed()
        return []

    def run(self, result: FeedResult, listener: Listener, cancellation: Cancellation) -> None:
        _Run(self, result, listener, cancellation).run()

    def files(self) -> list[FileStatus]:
        receipts, failures = self.ledger.read(self.stream), self.ledger.read(self.failures)
        arrivals = sort_out(self.folder, self.listed(), receipts)
        found = {item: _loaded(item, Receipt.parse(text)) for item, text in receipts.items()}
        for file in arrivals.changed:
            found[item_of(file.path)] = FileStatus(file.path, "changed", _CHANGED, size=file.size)
        for file in arrivals.new:
            failure = json.loads(failures.get(item_of(file.path), "{}"))
            status = FileStatus(file.path, "failed" if failure else "new", size=file.size, **failure)
            found[item_of(file.path)] = status
        return sorted(found.values(), key=lambda status: status.name)

    def reset(self, purge: bool) -> None:
        """A purge empties the table in the transaction that forgets the files."""
        place = self.feed.table
        names = [place.entity or "", *([rejects_table(place.entity or "")] if self.feed.max_rejects else [])]
        tables = [name for name in names if purge and self.database.describe(Entity(place.connection, name))]
        if tables:
            operators = {}
            for key, name in zip((TABLE, "rejects"), tables, strict=False):
                table = {"connection": place.connection, "entity": name}
                operators[f"{key}_rows"] = {"type": "source", **table}
                operators[f"{key}_none"] = {"type": "filter", "input": f"{key}_rows", "condition": "false"}
                operators[key] = {
                    "type": "target",
                    "input": f"{key}_none",
                    **table,
                    "mode": "overwrite",
                    "allow_empty": "true",
                }
            entries = [Entry(self.stream, item, None, text) for item, text in self.ledger.read(self.stream).items()]
            self.execute(self.flow(operators), entries, ignore, Cancellation(), (self.name,))
        self.ledger.forget(self.stream, self.failures)

    def listed(self) -> list[File]:
        files = self.folder.files(self.feed.location.entity)
        if self.feed.archive is None:
            return files
        archive = inside(self.feed.archive) + "/"
        if (inside(self.feed.location.entity) + "/").startswith(archive) or archive == "/":
            raise self.document.error(
                Diagnostic("the archive holds the files that are to be loaded", field=("archive",))
            )
        return [file for file in files if not file.path.startswith(archive)]


class _Run:
    def __init__(self, load: Load, result: FeedResult, listener: Listener, cancellation: Cancellation) -> None:
        self.load, self.result, self.listener, self.cancellation = load, result, listener, cancellation
        self.folder, self.ledger, self.route = load.folder, load.ledger, load.route
        self.numbers = count(1)
        self.lock = threading.Lock()

    def run(self) -> None:
        load = self.load
        self.route.check()
        receipts, failures = self.ledger.read(load.stream), self.ledger.read(load.failures)
        arrivals = sort_out(self.folder, load.listed(), receipts)
        self._note_times(arrivals.touched, receipts)
        self._archive(arrivals.loaded)  # what a crash left between the commit and the move
        for file in arrivals.changed:
            self._tell(FileStatus(file.path, "changed", _CHANGED, size=file.size))
        waiting = unfinished(self.folder, arrivals.new, load.feed.settle, self.cancellation)
        for file, reason in waiting.items():
            self._tell(FileStatus(file.path, "waiting", reason, size=file.size))
        ready = [file for file in arrivals.new if file not in waiting]
        for at in range(0, len(ready), _AHEAD):
            self._load_all(list(self._batches(ready[at : at + _AHEAD], failures)))
        self.result.files.sort(key=lambda status: status.name)
        self._note_failures(failures)

    def _batches(self, files: Sequence[File], failures: dict[str, str]) -> Iterator[list[Parcel]]:
        parcels = self.folder.each(self._parcel, files)
        growing: dict[object, list[Parcel]] = {}
        sizes: dict[object, int] = {}
        for parcel in filter(None, parcels):
            kind = parcel.file if item_of(parcel.file.path) in failures else parcel.kind
            growing.setdefault(kind, []).append(parcel)
            sizes[kind] = sizes.get(kind, 0) + parcel.file.size
            if len(growing[kind]) == _BATCH_FILES or sizes[kind] >= _BATCH_BYTES or self.route.is_ordered:
                del sizes[kind]
                yield growing.pop(kind)
        yield from growing.values()

    def _parcel(self, file: File) -> Parcel | None:
        self.cancellation.check()
        try:
            return self.route.parcel(file if file.version else self.folder.stat(file.path) or file)
        except RunError as error:
            self._failed(file, error)
            return None

    def _load_all(self, batches: list[list[Parcel]]) -> None:
        feed = self.load.feed
        workers = (
            1 if self.route.is_ordered or feed.create else feed.parallelism
        )  # with `create`, any may alter the table
        with ThreadPoolExecutor(workers) as pool:
            try:
                list(pool.map(self._load, batches))
            finally:
                pool.shutdown(cancel_futures=True)

    def _load(self, batch: list[Parcel]) -> None:
        """A batch that fails is halved, until the failure is one file's."""
        self.cancellation.check()
        unchanged = self.folder.each(self._is_as_listed, [parcel.file for parcel in batch])
        if not (batch := list(compress(batch, unchanged))):
            return
        load, flow = self.load, self.route.flow(batch)
        receipts = [Receipt.of(self.folder, parcel.file, parcel.rows) for parcel in batch]
        items = [item_of(parcel.file.path) for parcel in batch]
        entries = [Entry(load.stream, item, str(receipt)) for item, receipt in zip(items, receipts, strict=True)]
        path = (load.name, batch[0].file.path if len(batch) == 1 else f"batch {next(self.numbers)}")
        try:
            done = load.execute(flow, entries, self.listener, self.cancellation, path)
        except Canceled:
            raise
        except WorkbenchError as error:
            taken = self.ledger.read(load.stream, items)  # by another runner; this also fails if the database is gone
            rest = [parcel for parcel, item in zip(batch, items, strict=True) if item not in taken]
            if len(rest) < len(batch) or isinstance(error, LedgerConflict):
                self._load(rest)
            elif len(batch) == 1:
                self._failed(batch[0].file, error)
            else:
                self._load(batch[: len(batch) // 2])
                self._load(batch[len(batch) // 2 :])
            return
        with self.lock:
            self.result.rows_written += sum(counts.rows for name, counts in done.targets.items() if name != "rejects")
            self.result.files += [
                _loaded(each.file.path, receipt) for each, receipt in zip(batch, receipts, strict=True)
            ]
            self.listener(Progress((load.name,), self.result.rows_written))
        self._archive([parcel.file for parcel in batch])

    def _is_as_listed(self, file: File) -> bool:
        now = self.folder.stat(file.path)
        if now and not file.is_like(now):
            self._tell(FileStatus(file.path, "waiting", "it is still being written", size=now.size))
        return file.is_like(now)

    def _failed(self, file: File, error: WorkbenchError) -> None:
        if self._is_as_listed(file):
            error.diagnostics = tuple(Diagnostic(each.message, each.fix) for each in error.diagnostics)
            at = datetime.now(UTC).isoformat(timespec="seconds")
            self.result.files.append(FileStatus(file.path, "failed", message_of(error), size=file.size, at=at))

    def _tell(self, status: FileStatus) -> None:
        self.result.files.append(status)
        text = f"{status.name}: {status.reason}"
        self.listener(Message((self.load.name,), text, "warning" if status.status == "changed" else "note"))

    def _archive(self, files: Sequence[File]) -> None:
        if (archive := self.load.feed.archive) is None:
            return
        base = posixpath.dirname(base_of(self.load.feed.location.entity) + "/")
        for file in files:
            if file.is_like(self.folder.stat(file.path)):
                name = file.path.removeprefix(base).lstrip("/") or posixpath.basename(file.path)
                stem, dot, ending = posixpath.basename(name).partition(".")
                folder = posixpath.join(archive, posixpath.dirname(name))
                names = (posixpath.join(folder, f"{stem}{f'-{n}' if n > 1 else ''}{dot}{ending}") for n in count(1))
                self.folder.move(file.path, next(each for each in names if not self.folder.stat(each)))

    def _note_times(self, touched: Sequence[File], receipts: dict[str, str]) -> None:
        """So that their content need not be compared again."""
        old = {item_of(file.path): file for file in touched}
        new = {item: Receipt.parse(receipts[item])._replace(modified=str(file.modified)) for item, file in old.items()}
        self._record([Entry(self.load.stream, item, str(receipt), receipts[item]) for item, receipt in new.items()])

    def _note_failures(self, before: dict[str, str]) -> None:
        failed = (status for status in self.result.files if status.status == "failed")
        now = {item_of(status.name): json.dumps({"reason": status.reason, "at": status.at}) for status in failed}
        self._record([Entry(self.load.failures, item, now.get(item), before.get(item)) for item in before | now])

    def _record(self, entries: Sequence[Entry]) -> None:
        if entries:
            with suppress(LedgerConflict):  # another runner has just noted the same
                self.ledger.record(entries)


def _loaded(name: str, receipt: Receipt) -> FileStatus:
    rows = int(receipt.rows) if receipt.rows.isdigit() else None
    return FileStatus(name, "loaded", rows=rows, size=int(receipt.size), at=receipt.at)
