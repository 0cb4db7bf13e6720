"""This module is a replicate feed as the feed commands see it."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property, partial

from planner.diagnostics import Diagnostic, Problem
from planner.sql.identifiers import split_name
from planner.writes.statements import sink_capabilities
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, DefinitionError, RunError
from workbench.base.events import Event, Listener, Message, ignore
from workbench.jobs.compare.definition import Comparison
from workbench.jobs.compare.tables import TableComparer
from workbench.jobs.feeds.definition import Replication
from workbench.jobs.feeds.identity import FeedIdentity
from workbench.jobs.feeds.replication import flows
from workbench.jobs.feeds.replication.captures import METHODS, SAYINGS, Captures
from workbench.jobs.feeds.replication.connections import ReplicaConnectors
from workbench.jobs.feeds.replication.record import CaptureRecord, ReplicaRecord
from workbench.jobs.feeds.replication.replica import Replica
from workbench.jobs.feeds.replication.tables import ReplicatedTable, find_tables, has_rows
from workbench.jobs.feeds.replication.writing import ReplicaWriter
from workbench.jobs.feeds.results import FeedResult, FeedStatus, TableStatus
from workbench.jobs.feeds.state import FeedState
from workbench.jobs.flow_runs import RunRequest
from workbench.jobs.migrate.records import Records
from workbench.plugin.cdc import Capture, LostChanges, Position
from workbench.plugin.connector import Connector, Database
from workbench.plugin.origins import origin_of
from workbench.project import Document, OpenProject
from workbench.runtime.execution.runtime import Options, Runtime
from workbench.runtime.writing.ledger import Ledger

_PACE_SECONDS = 0.25  # A stream's cycles begin at least this far apart.
_HOME = "workbench_replicas"  # Where each table has a ledger of its own, the record is in that of this name.


class ReplicateFeed:
    def __init__(self, workspace: OpenProject, name: str, document: Document, context: str | None) -> None:
        self.workspace, self.name, self.document, self.context = workspace, name, document, context
        self.feed = document.read(Replication)
        self._connectors, self._state = workspace.runtime(context).connectors, FeedState(workspace, name)

    def check(self) -> list[Diagnostic]:
        record = self._record()
        with self._located():
            for table in find_tables(self.feed, self._own_connectors().pinned, self._target, lambda text: None):
                if table.stored and not record.table(table.target) and not self._migrated_checksum(table):
                    self._check_takeover(table, Cancellation())
        found = self._obstacles(self.feed.capture) if self.feed.capture != "auto" else []
        return [self.document.locate(replace(each, field=("capture",))) for each in found]

    def examine(self) -> list[Diagnostic]:
        """Returns how changes are captured, as a note, and then what is missing for that way or for a better one."""
        known, wanted = self._record().capture, self.feed.capture
        if wanted == "auto":
            chosen, passed = self._captures(Cancellation()).choose(wanted, self._capture_name(known))
        else:
            chosen, passed = wanted, []
        method = known.method if known and wanted == "auto" else chosen
        text = f"changes of '{self.feed.source.connection}' are captured {SAYINGS[method]}"
        is_outdone = METHODS.index(chosen) < METHODS.index(method)
        fix = f"After `workbench feed reset {self.name}` they would be captured {SAYINGS[chosen]}."
        own = self._obstacles(method)
        better = (replace(each, severity="warning") for each in passed if each not in own)
        return [Diagnostic(text, fix if is_outdone else None, severity="note"), *own, *better]

    def run(self, result: FeedResult, listener: Listener, cancellation: Cancellation) -> None:
        """Catches up once. A started feed goes on until it is stopped, unless it can only compare."""
        is_streaming = self._state.started is not None

        def listen(event: Event) -> None:
            """A stream's history would otherwise grow by the stages and statements of every cycle."""
            if not is_streaming or (isinstance(event, Message) and event.kind != "sql"):
                listener(event)

        with self._writer(result, listen, cancellation) as (writer, connectors), self._located():
            opener = partial(self._open_capture, writer, listener)
            may_take = partial(self._check_takeover, cancellation=cancellation)
            with closing(Replica(self.feed, writer, connectors, opener, may_take)) as replica:
                self._state.note_level(replica.catch_up())
                if is_streaming and result.capture != "compare":
                    self._stream(replica, cancellation)

    def describe(self, status: FeedStatus) -> None:
        record = self._record()
        if not (capture := record.capture):
            return
        status.level_at(record.as_of and max(record.as_of, self._state.level_at or record.as_of))
        status.capture, status.capture_reason = capture.method, capture.reason or None
        for target in record.targets:
            if (table := record.table(target)) and table.is_level:
                method = capture.method if table.unwatched is None else "compare"
                status.tables.append(TableStatus(table.source, target, method, table.unwatched or None))
        status.log_bytes = (
            self._captures(Cancellation()).open(capture.method, capture.name, record.position).held_bytes()
        )

    def reset(self, purge: bool) -> None:
        with self._writer(FeedResult("", self.name), ignore, Cancellation()) as (writer, connectors), self._located():
            self._start_over(writer.record, Cancellation())
            if purge:
                found = find_tables(self.feed, connectors.pinned, self._target, lambda text: None)
                own = [flows.no_rows(each) for each in found if each.stored and writer.record.table(each.target)]
                with connectors.pinned.database.reader(Cancellation()) as connectors.pinned.snapshot:
                    writer.write(own, {})

    def drop(self) -> None:
        """Without a record, the target may have been deleted. A log's slot is then found by its name."""
        try:
            record = self._record()
            for method in (record.capture.method,) if record.capture else ("log", "triggers"):
                self._captures(Cancellation()).open(method, self._capture_name(record.capture), {}).remove()
        except RunError as error:
            fix = f"Its slot or triggers, whose names begin with workbench_, stay in '{self.feed.source.connection}'."
            error.diagnostics += (Diagnostic("what the feed keeps in its source was not removed", fix),)
            raise
        record.forget()
        self._identity.remove()
        self._state.forget_level()

    def _stream(self, replica: Replica, cancellation: Cancellation) -> None:
        """An edit of the feed ends the stream too, and so does the end of its scheduler, which another may follow."""
        scheduler, begun, text = os.getppid(), 0.0, self.document.text
        try:
            while self._state.started and os.getppid() == scheduler and self.workspace.document(self.name).text == text:
                cancellation.sleep(max(begun + _PACE_SECONDS - time.monotonic(), 0))
                begun = time.monotonic()
                self._state.note_level(replica.catch_up())
        except Canceled:
            return  # A stream has no other end, and all that it has committed is whole.

    def _open_capture(self, writer: ReplicaWriter, listener: Listener, position: Position) -> Capture:
        """Records the capture's name before anything is made in the source, so that `drop` can always find it."""
        record, cancellation = writer.record, writer.request.cancellation
        captures, known = self._captures(cancellation), record.capture
        if known and known.source != self._source_name:
            fix = f"`workbench feed reset {self.name}` lets the new source replace the target's rows."
            raise RunError(f"the target is a replica of {known.source}, and not of {self._source_name}", fix)
        if not (known and position and self.feed.capture in ("auto", known.method)):
            name = self._capture_name(known)
            method, passed = captures.choose(self.feed.capture, name)
            self._start_over(record, cancellation)
            self._identity.register()
            known, position = CaptureRecord(method, name, self._source_name, "; ".join(e.message for e in passed)), {}
            record.save(known.items)
        if writer.result.capture is None:
            reason = f", because {known.reason}. `workbench doctor` says more" if known.reason else ""
            text = f"changes of '{self.feed.source.connection}' are captured {SAYINGS[known.method]}{reason}"
            listener(Message((self.name,), text))
        writer.result.capture = known.method
        return captures.open(known.method, known.name, position)

    def _start_over(self, record: ReplicaRecord, cancellation: Cancellation) -> None:
        if known := record.capture:
            self._captures(cancellation).open(known.method, known.name, {}).remove()
            record.save(record.starting_over())
        self._state.forget_level()

    def _check_takeover(self, table: ReplicatedTable, cancellation: Cancellation) -> None:
        assert table.stored
        if self.feed.to.replace or not has_rows(self._target, table.stored, cancellation):
            return
        if migrated := self._migrated_checksum(table):
            ends = Comparison(source=self.feed.source.connection, target=self.feed.to.connection, entities=("*",))
            comparer = TableComparer(self.workspace.runtime(self.context), Options(), ends, cancellation)
            found = comparer.compare(table.source, table.target)
            if found.is_equal or found.checksum == migrated:
                return
        message = f"'{table.target}' has rows that this feed did not write, which it would change or delete"
        raise Problem(message, "Set `replace: true` under `to` to allow that, or exclude the table.", field=("to",))

    def _migrated_checksum(self, table: ReplicatedTable) -> tuple[int, int] | None:
        """Returns the checksum of the rows that a migration from the same source table has left in the target."""
        is_database = isinstance(self._target, Database)
        record = Records(Ledger(self._target)).of(split_name(table.target)) if is_database else None
        return record.checksum if record and record.source == table.watched.path else None

    @contextmanager
    def _writer(
        self, result: FeedResult, listener: Listener, cancellation: Cancellation
    ) -> Iterator[tuple[ReplicaWriter, ReplicaConnectors]]:
        connectors, request = (
            self._own_connectors(),
            RunRequest({}, self.context, "duckdb", True, listener, cancellation),
        )
        with closing(Runtime(connectors, self.workspace.root, self.workspace)) as runtime:
            yield (
                ReplicaWriter(self.workspace, runtime, self.feed.to.connection, self._record(), request, result),
                connectors,
            )

    @contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            raise self.document.error(problem.diagnostic) from None
        except LostChanges as error:
            fix = f"`workbench feed reset {self.name}` starts again: the next run then brings every table level."
            if self._state.started:
                fix = f"Stop the feed. {fix}"
            raise RunError(f"{error.diagnostics[0].message}, so changes may be missing", fix) from None

    def _record(self) -> ReplicaRecord:
        return ReplicaRecord(self._identity.ledger, self._identity.stream)

    def _captures(self, cancellation: Cancellation) -> Captures:
        return Captures(self._connectors, self.feed.source.connection, cancellation)

    def _own_connectors(self) -> ReplicaConnectors:
        self._connector("from", self.feed.source.connection, lambda each: isinstance(each, Database), "is no database")
        return ReplicaConnectors(self._connectors, self.feed.source.connection)

    def _obstacles(self, method: str) -> list[Diagnostic]:
        return self._captures(Cancellation()).obstacles(method, self._capture_name(self._record().capture))

    def _capture_name(self, known: CaptureRecord | None) -> str:
        """Returns the same name again for a target that was deleted, so that its slot is not left behind."""
        if known:
            return known.name
        origin = origin_of(self._target, self.workspace.root / self.name)  # Two workspaces' files must differ.
        ends = (self._identity.stream, self._source_name, origin.database, origin.schema, origin.server)
        readable = re.sub("[^a-z0-9]", "_", self.name.lower())[:30]
        return f"workbench_{readable}_{hashlib.blake2b(repr(ends).encode(), digest_size=5).hexdigest()}"

    @cached_property
    def _source_name(self) -> str:
        origin = origin_of(self._connectors[self.feed.source.connection], self.workspace.root)
        return origin.database or origin.schema

    @cached_property
    def _target(self) -> Connector:
        def merges(connector: Connector) -> bool:
            return bool((sink := sink_capabilities(connector.system())) and "merge" in sink.modes)

        return self._connector("to", self.feed.to.connection, merges, "cannot merge rows")

    @cached_property
    def _identity(self) -> FeedIdentity:
        return FeedIdentity(
            Ledger(self._target, _HOME),
            self.name,
            self.workspace.names("feed"),
            ending="replica",
            source=self.feed.source.model_dump_json(),
            target="",
            is_target=lambda target: not target,
            recognises=lambda stream: False,
        )

    def _connector(self, key: str, name: str, suits: Callable[[Connector], bool], fault: str) -> Connector:
        try:
            connector = self._connectors[name]
        except DefinitionError as error:
            found = (each if each.file else replace(each, field=(key, "connection")) for each in error.diagnostics)
            raise self.document.error(*found) from None
        if not suits(connector):
            raise self.document.error(Diagnostic(f"'{name}' {fault}", field=(key, "connection")))
        return connector
