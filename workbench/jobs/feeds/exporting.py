"""This module runs an export: an incremental source and a folder target. The ledger lists the files, for purging."""

import posixpath
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from planner.diagnostics import Diagnostic
from planner.flow import Flow
from planner.formats import FileFormat
from planner.incremental.state import CATALOGUE
from planner.writes.load import LedgerEntry
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError
from workbench.base.events import Listener
from workbench.jobs.feeds.identity import FeedIdentity
from workbench.jobs.feeds.results import FeedResult, FileStatus
from workbench.jobs.feeds.runner import LOCATION, TABLE, FeedRunner
from workbench.jobs.incremental_state import streams_of
from workbench.plugin.files import StoredFile
from workbench.runtime.writing.ledger import Ledger, checkpoint_update

_ONE_QUERY = "Leave it out: one query reads all rows, so that they are of one moment."


class ExportFeed(FeedRunner):
    def check(self) -> list[Diagnostic]:
        _ = self.folder, self.database
        idle = Diagnostic(
            "`priority` changes nothing in an export", _ONE_QUERY, field=("priority",), severity="warning"
        )
        return self.problems(self._flow()) + [self.document.locate(idle)] * (self.feed.priority != "medium")

    def run(self, result: FeedResult, listener: Listener, cancellation: Cancellation) -> None:
        _ = self.folder, self.database
        self._identity.register()
        now = datetime.now(UTC)
        stem = f"{self.name.lstrip('_')}-{now:%Y%m%dT%H%M%S%f}-{result.id[:8]}"
        entry = LedgerEntry(self._stream, stem + self._format.ending, now.isoformat(timespec="seconds"))
        done = self.execute(self._flow(stem), [entry], listener, cancellation, (self.name,))
        result.rows_written = done.targets[LOCATION].rows
        if result.rows_written:
            name = self._entity + ("**/" if self.feed.partition_by else "") + entry.item
            result.files.append(FileStatus(name, "exported", rows=result.rows_written, at=entry.value))
        else:  # A run without rows writes no file.
            Ledger(self.folder).record([LedgerEntry(entry.stream, entry.item, None, entry.value)])

    def files(self) -> list[FileStatus]:
        return [FileStatus(file.path, "exported", size=file.size, at=at) for file, at in self._own_files()]

    def reset(self, purge: bool) -> None:
        """Without a purge the list of files stays, so that a later one can still remove them."""
        streams = [self._stream] * purge + (self._state_streams() if self.feed.key_column else [])
        with (sink := Ledger(self.folder).sink).locked():
            removals = [file.path for file, _ in self._own_files()] if purge else []
            listed = sink.checkpoints.read(CATALOGUE).items() if purge else ()
            unlisted = [LedgerEntry(CATALOGUE, name, None, text) for name, text in listed if name in streams]
            update = checkpoint_update(sink.checkpoints, unlisted, streams)
            sink.commit([], replace(update, removed=[*removals, *update.removed]))
        if purge:
            self._identity.remove()

    def _state_streams(self) -> list[str]:
        flow = self._flow()
        try:
            return streams_of(self.runtime, flow, self.workspace.options(flow, context=self.context), TABLE)
        except DefinitionError as error:
            raise DefinitionError(*map(self.located, error.diagnostics)) from None

    @property
    def _entity(self) -> str:
        return self.feed.location.entity.rstrip("/") + "/"

    @property
    def _format(self) -> FileFormat:
        return self.feed.format or FileFormat()

    @property
    def _stream(self) -> str:
        return self._identity.stream

    @cached_property
    def _identity(self) -> FeedIdentity:
        """A renamed export still knows the files that it wrote."""
        return FeedIdentity(
            Ledger(self.folder),
            self.name,
            self.workspace.names("feed"),
            ending="files",
            source=self.feed.table.model_dump_json(),
            target=self._entity,
            is_target=lambda entity: posixpath.normpath(entity) == posixpath.normpath(self._entity),
            recognises=lambda stream: False,
        )

    def _own_files(self) -> list[tuple[StoredFile, str]]:
        written = Ledger(self.folder).read(self._stream)
        named = ((file, file.path.rpartition("/")[2]) for file in self.folder.parts(self._entity, self._format))
        return [(file, written[name]) for file, name in named if name in written]

    def _flow(self, part_name: str | None = None) -> Flow:
        feed = self.feed
        source = {"type": "source", **feed.table.model_dump(exclude_none=True), **self.written("columns")}
        if feed.key_column:
            source["incremental"] = {"column": feed.key_column, **self.written("lookback")}
        target = {
            "type": "target",
            "input": TABLE,
            "connection": feed.location.connection,
            "entity": self._entity,
            "mode": "append",
            "drained": True,  # The files are for others to take away.
            "format": self._format.model_dump(exclude_defaults=True) | {"part_name": part_name},
            **self.written("partition_by"),
        }
        return self.flow({TABLE: source, LOCATION: target})
