"""This module defines a load feed: which files it takes, what their status is, and how it starts over."""

import json
from functools import cached_property
from itertools import islice

from planner.diagnostics import Diagnostic
from planner.sql.identifiers import split_name
from planner.writes.load import LedgerEntry
from workbench.base.cancellation import Cancellation
from workbench.base.events import Listener
from workbench.jobs.feeds.archive import FeedArchive
from workbench.jobs.feeds.classifying import CHANGED, FileClassifier, in_copy_batches
from workbench.jobs.feeds.flow_builder import FlowBuilder, UserFlowBuilder
from workbench.jobs.feeds.identity import FeedIdentity
from workbench.jobs.feeds.load_run import LoadRun
from workbench.jobs.feeds.receipts import FileReceipts, item_of
from workbench.jobs.feeds.results import FeedResult, FileStatus
from workbench.jobs.feeds.runner import FeedRunner
from workbench.jobs.feeds.table import FeedTarget
from workbench.plugin.files import StoredFile, inside, single_slashes
from workbench.runtime.writing.ledger import Ledger

_FILES_COMPARED = 20  # This many files tell whether a removed feed took this one's files.


class LoadFeed(FeedRunner):
    @cached_property
    def builder(self) -> FlowBuilder:
        return UserFlowBuilder(self) if self.feed.flow else FlowBuilder(self)

    @cached_property
    def table(self) -> FeedTarget:
        return FeedTarget(self)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.database, self.feed.table.entity or "")

    @cached_property
    def identity(self) -> FeedIdentity:
        """The table's name leaves out all that can be spelt in two ways, lest a new spelling load the files again."""
        return FeedIdentity(
            self.ledger,
            self.name,
            self.workspace.names("feed"),
            ending=f"into {split_name(self.table.name)[-1].casefold()}",
            source=f"{self.folder.system().identity} {inside(self.feed.location.entity)}",
            target=self.table.name,
            is_target=self.table.is_known_as,
            recognises=self._recognises,
        )

    @property
    def failures(self) -> str:
        return f"failures of {self.identity.stream}"

    def classifier(self, stream: str | None = None) -> FileClassifier:
        receipts, feed = FileReceipts(self.ledger, stream or self.identity.stream), self.feed
        archive = (
            None if feed.archive is None else FeedArchive(self.folder, feed.archive, feed.location.entity, receipts)
        )
        return FileClassifier(feed, self.folder, receipts, archive)

    def check(self) -> list[Diagnostic]:
        self.builder.check()
        self.listed()
        return []

    def run(self, result: FeedResult, listener: Listener, cancellation: Cancellation) -> None:
        self.builder.check()
        LoadRun(self, result, listener, cancellation).run()

    def files(self) -> list[FileStatus]:
        classifier, failures = self.classifier(), self.ledger.read(self.failures)
        unsure = [file for file in self.listed() if not classifier.is_loaded(file)]
        changed = {file: CHANGED for file in unsure if classifier.has_changed(file)}
        new = [file for file in unsure if not classifier.receipts.get(file.path)]
        for classified in map(classifier.compare, in_copy_batches(sorted({*unsure} - {*changed, *new}))):
            new += [snapshot.file for snapshot in classified.new]
            changed |= classified.changed
        found = {item: FileStatus.loaded(item, receipt) for item, receipt in classifier.receipts.items()}
        for file, reason in changed.items():
            found[item_of(file.path)] = FileStatus(file.path, "changed", reason, size=file.size)
        for file in new:
            failure = json.loads(failures.get(item_of(file.path), "{}"))
            status = FileStatus(file.path, "failed" if failure else "new", size=file.size, **failure)
            found[item_of(file.path)] = status
        return sorted(found.values(), key=lambda status: status.name)

    def reset(self, purge: bool) -> None:
        """A purge empties the table in the transaction that forgets the files."""
        streams = (*FileReceipts.streams(self.identity.stream), self.table.stream)
        if purge:
            items = ((stream, *item) for stream in streams for item in self.ledger.read(stream).items())
            self.table.purge([LedgerEntry(stream, item, None, text) for stream, item, text in items])
        self.ledger.forget(*streams, self.failures)
        self.identity.register()  # Otherwise the next run could take over the record of a removed feed.

    def drop(self) -> None:
        self.reset(purge=False)
        self.identity.remove()

    def listed(self) -> list[StoredFile]:
        files = self.folder.files(self.feed.location.entity)
        if self.feed.archive is None:
            return files
        archive = inside(self.feed.archive) + "/"
        if (inside(self.feed.location.entity) + "/").startswith(archive) or archive == "/":
            raise self.document.error(
                Diagnostic("the archive holds the files that are to be loaded", field=("archive",))
            )
        return [file for file in files if not single_slashes(file.path).startswith(archive)]

    def _recognises(self, stream: str) -> bool:
        """Returns whether a stream has the receipt of a file that is in this feed's folder or archive."""
        classifier = self.classifier(stream)
        receipts = ((file, classifier.receipts.get(file.path)) for file in self.listed())
        alike = list(islice((file for file, each in receipts if each and each.size == file.size), _FILES_COMPARED))
        if any(classifier.compare([file]).loaded for file in alike):
            return True
        newest = sorted(classifier.receipts.items(), key=lambda each: each[1].at)[-_FILES_COMPARED:]
        return any(classifier.archive.holds(*each) for each in newest) if classifier.archive else False
