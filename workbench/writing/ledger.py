"""Reading and changing a target's ledger: a table in a database, hidden notes in a folder."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from planner.columns.column import Column
from planner.engines import Engine
from planner.expressions.render import to_sql
from planner.facts import Entity
from planner.formats import Reading
from planner.incremental.state import HEAD, IncrementalState, rows_file, rows_stream
from planner.incremental.targets import LoadedTargets
from planner.relations import Scan
from planner.types import BIGINT
from planner.writes import tables
from planner.writes.ledger import FORMAT, TABLE, LedgerSql, ledger_load, stream_key
from planner.writes.load import Entry
from planner.writes.sql import Tree
from workbench.cancellation import Cancellation
from workbench.connectors.base import Connector, Database, Session
from workbench.errors import RunError
from workbench.writing.last_rows import checking_last_rows
from workbench.writing.staging import Staging

if TYPE_CHECKING:
    from workbench.connectors.files.connector import FilesConnector

__all__ = ["Entry", "FolderLedger", "Ledger", "LedgerConflict", "TableLedger"]


class LedgerConflict(RunError):
    def __init__(self, item: str) -> None:
        super().__init__(
            f"another run has just taken the same rows ({item}), so this one wrote nothing", "Run it again."
        )


class Ledger:
    """For use outside a load. In one, pass the entries in its `WriteOptions`."""

    def __init__(self, connector: Connector) -> None:
        self.connector = connector

    def read(self, stream: str, items: Sequence[str] | None = None) -> dict[str, str]:
        if not isinstance(self.connector, Database):
            return FolderLedger(self._folder).read(stream)
        if not (ledger := TableLedger(self.connector)).exists:
            return {}
        with self.connector.reader(Cancellation()) as reader:
            return ledger.read(cast(Session, reader), stream, items)

    def progress(self, stream: str) -> IncrementalState:
        """The head is read first. If another run moves it meanwhile, this run's commit will find that out."""
        items = self.read(stream)
        head, recipients = items.get(HEAD), LoadedTargets.among(items)
        if not isinstance(self.connector, Database):
            return replace(FolderLedger(self._folder).progress(stream, head), targets=recipients)
        if not (ledger := TableLedger(self.connector)).table:
            return IncrementalState()
        with self.connector.reader(Cancellation()) as reader:
            query = to_sql(ledger.sql.extent(rows_stream(stream)), ledger.engine)
            [(highest, count)] = cast(Session, reader).fetch(query) if head else [(None, 0)]
        table = replace(ledger.table, rows=count, size=count * 100)
        return IncrementalState(head, highest and int(highest), int(count), table, recipients)

    def record(self, entries: Sequence[Entry], forget: Sequence[str] = ()) -> None:
        """Empties the streams in `forget`, and applies the entries, all at once."""
        if not isinstance(self.connector, Database):
            with self._folder.locked():
                self._folder.publish([], FolderLedger(self._folder).notes(entries, forget))
            return
        ledger = TableLedger(self.connector)
        if not (entries or ledger.exists):
            return
        with self.connector.session(Cancellation()) as session:
            ledger.prepare(session, [*forget, *(entry.stream for entry in entries)])
            session.begin()
            ledger.record(session, entries, forget)
            session.commit()

    def forget(self, *streams: str) -> None:
        self.record((), streams)

    @property
    def _folder(self) -> FilesConnector:
        return cast("FilesConnector", self.connector)


class TableLedger:
    def __init__(self, database: Database) -> None:
        self.engine = cast(Engine, database.system().engine)
        self.table = database.describe(Entity("", TABLE))
        self.exists = self.table is not None
        self.sql = LedgerSql(self.table.path if self.table else (TABLE,), self.engine)

    def read(self, session: Session, stream: str, items: Sequence[str] | None = None) -> dict[str, str]:
        rows = [row for query in self.sql.read(stream, items) for row in session.fetch(to_sql(query, self.engine))]
        _check_format(max((format for _, _, format in rows), default=FORMAT))
        return {item: value for item, value, _ in rows}

    def prepare(self, session: Session, streams: Iterable[str]) -> None:
        """Before the transaction: waits for other runs that create the ledger, or that write these streams."""
        if not self.exists:
            self._wait_for(session, self.sql.path)
            if not tables.rolls_back_ddl(self.engine):
                self._create(session)
        for stream in sorted(set(streams)):
            self._wait_for(session, [stream_key(stream)])

    def record(self, session: Session, entries: Sequence[Entry], forget: Sequence[str] = ()) -> None:
        if not self.exists and tables.rolls_back_ddl(self.engine):
            self._create(session)
            self.exists = True
        if self.engine.name == "oracle":  # which has no lock on a name
            self._run(session, tables.lock_rows(self.sql.path, self.engine))
        for stream in forget:
            self._run(session, *self.sql.forget(stream))
        self.verify(session, entries)
        for stream, changes in _by_stream(entries).items():
            self._run(session, *self.sql.record(stream, changes))

    @contextmanager
    def checking(self, session: Session, stagings: Sequence[Staging], entries: Sequence[Entry]) -> Iterator[None]:
        """Surrounds the statements that change the targets, and makes the checks that the entries ask for."""
        with checking_last_rows(stagings, entries, partial(self.read, session)) as changes:
            yield
        self.record(session, changes)

    def verify(self, session: Session, entries: Sequence[Entry]) -> None:
        for stream, changes in _by_stream(entries).items():
            _check_unchanged(changes, self.read(session, stream, [entry.item for entry in changes]))

    def _wait_for(self, session: Session, path: Sequence[str]) -> None:
        if (wait := tables.wait_for(path, self.engine)) and session.fetch(to_sql(wait.query, self.engine)):
            raise RunError(wait.message, wait.fix)

    def _create(self, session: Session) -> None:
        create, _ = tables.create(ledger_load("", self.engine, None), self.sql.path, self.engine, keys_last=False)
        create.set("exists", self.engine.name != "oracle")
        self._run(session, create)

    def _run(self, session: Session, *statements: Tree | None) -> None:
        for statement in filter(None, statements):
            session.execute(to_sql(statement, self.engine))


class FolderLedger:
    def __init__(self, folder: FilesConnector) -> None:
        self.folder = folder

    def read(self, stream: str, items: Sequence[str] | None = None) -> dict[str, str]:
        """Gives all of the stream's items, whichever are asked for, since they are in one note."""
        stored: dict[str, Any] = json.loads(self.folder.note(_note_name(stream)) or "{}")
        _check_format(stored.get("format", FORMAT))
        return cast(dict[str, str], stored.get("items", {}))

    def progress(self, stream: str, head: str | None) -> IncrementalState:
        from workbench.connectors.duckdb import connect_embedded

        entity = Entity("", rows_file(stream), reading=Reading())
        known = IncrementalState(head).watermark
        if not known or known.is_set or (table := self.folder.describe(entity)) is None:
            return IncrementalState(head)
        with connect_embedded() as duck:
            self.folder.attach(duck, "remembered", Scan((Column("position", BIGINT),), entity, table), Cancellation())
            [(highest, count)] = duck.sql("SELECT max(position), count(*) FROM remembered").fetchall()
        return IncrementalState(head, highest, count, table)

    def notes(self, entries: Sequence[Entry], forget: Sequence[str] = ()) -> dict[str, bytes | None]:
        """What to publish with the rows. The caller holds the folder's lock."""
        notes: dict[str, bytes | None] = dict.fromkeys(map(_note_name, forget))
        for stream, changes in _by_stream(entries).items():
            items = {} if stream in forget else self.read(stream)
            _check_unchanged(changes, items)
            changed = items | {entry.item: entry.value for entry in changes}
            kept = {item: value for item, value in changed.items() if value is not None}
            notes[_note_name(stream)] = json.dumps({"format": FORMAT, "items": kept}).encode() if kept else None
        return notes


def _note_name(stream: str) -> str:
    return f"{stream_key(stream)}.json"


def _by_stream(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    streams: dict[str, list[Entry]] = {}
    for entry in entries:
        if not entry.check:
            streams.setdefault(entry.stream, []).append(entry)
    return streams


def _check_unchanged(entries: Iterable[Entry], stored: Mapping[str, str]) -> None:
    for entry in entries:
        if stored.get(entry.item) != entry.previous:
            raise LedgerConflict(entry.item)


def _check_format(format: int) -> None:
    if format > FORMAT:
        message = f"the target's ledger has format {format}, and this release reads up to {FORMAT}"
        raise RunError(message, "Upgrade Flow Workbench.")
