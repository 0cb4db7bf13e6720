"""This module reads and changes a target's ledger, which is a table in a database or a sink's checkpoint store."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, cast

from sqlglot import exp

from planner.columns.column import Column
from planner.dialects.duckdb import DUCKDB
from planner.facts import Entity, Table
from planner.formats import Reading
from planner.incremental.state import (
    CATALOGUE,
    NOTES_FOLDER,
    WATERMARK_ITEM,
    Checksum,
    IncrementalState,
    checksums_stream,
    rows_file,
    rows_stream,
)
from planner.relations import Scan
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import spell_name
from planner.writes import tables
from planner.writes.ledger import FORMAT, TABLE, LedgerSql, ledger_load, stream_key
from planner.writes.load import LedgerEntry
from planner.writes.sql import Tree
from planner.writes.sql import table as table_named
from planner.writes.statements import Writes, required_writes
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.state_files import check_format, run_error
from workbench.plugin.connector import Connector, Database, Session, Source
from workbench.plugin.origins import PlacesOwnTables
from workbench.plugin.sink import CheckpointStore, CheckpointUpdate, Sink, Writable
from workbench.runtime.writing.last_rows import checking_last_rows
from workbench.runtime.writing.staging import StagedLoad

_COMMENT = "What Flow Workbench has loaded into this database."
_BYTES_A_PACK = 500


class LedgerConflict(RunError):
    def __init__(self, item: str) -> None:
        super().__init__(
            f"another run has just taken the same rows ({item}), so this one wrote nothing", "Run it again."
        )


class Ledger:
    """A connection's ledger, for use outside a load. A load takes its entries in `WriteOptions`."""

    def __init__(self, connector: Connector, target: str = "") -> None:
        """In a lake each table has a ledger of its own, so `target` is needed there."""
        self.connector, self._table = connector, connector.system().ledger_of(target) if target else ""
        self._found: TableLedger | None = None

    @property
    def in_database(self) -> TableLedger:
        """Describing the table takes several queries, so it is done only until the table exists."""
        if not (self._found and self._found.table):
            self._found = TableLedger(cast(Database, self.connector))
        return self._found

    def read(self, stream: str, items: Sequence[str] | None = None) -> dict[str, str]:
        if not isinstance(self.connector, Database):
            return self.sink.checkpoints.read(stream)
        if not (ledger := self.in_database).exists:
            return {}
        with self.connector.reader(Cancellation()) as reader:
            return ledger.read(cast(Session, reader), stream, items)

    def state(self, stream: str) -> IncrementalState:
        """The watermark is read first. If another run moves it meanwhile, this run's commit will find that out."""
        state = IncrementalState(stream, self.read(stream))
        if not state.watermark or state.watermark.is_set:
            return state
        with self._remembered(stream) as (table, fetch, sql):
            if table is None:
                return state
            [(highest, count)] = fetch(sql.extent(rows_stream(stream)))
            sums = [value for query in sql.read(checksums_stream(stream)) for _, value, _ in fetch(query)]
        checksums = tuple(Checksum(*map(int, text.split())) for text in sums)
        table = replace(table, rows=count, size=count * _BYTES_A_PACK) if count else None
        return replace(state, highest=None if highest is None else int(highest), table=table, checksums=checksums)

    def count_remembered(self, state: IncrementalState) -> int:
        """Returns the number of remembered rows. A pack of rows that lies across the floor counts whole."""
        floor = state.floor()
        with self._remembered(state.stream) as (table, fetch, sql):
            packs = fetch(sql.values(rows_stream(state.stream))) if table and state.table else []
        kept = (value for value, position in packs if floor is None or position is None or position >= floor)
        return sum(len({token.partition("#")[0] for token in (value or "#;").split(";")[:-1]}) for value in kept)

    def released_streams(self) -> dict[str, dict[str, str]]:
        """Returns the items of each incremental source's stream that is still in format 1, by the stream's key."""
        if not isinstance(self.connector, Database):
            return self.sink.checkpoints.released_streams()
        streams: dict[str, dict[str, str]] = {}
        with self._remembered("") as (table, fetch, sql):
            for key, item, value in fetch(sql.released(WATERMARK_ITEM)) if table else ():
                streams.setdefault(key, {})[item] = value
        return streams

    def released_mark(self, keys: Sequence[str]) -> int | None:
        """The key of a stream's rows begins like the stream's own, and that is all that links them in a table."""
        names = {rows_stream(key.rpartition("-")[0]).replace(" ", "-") for key in keys}
        marks: list[tuple[str, int | None]] = []
        for key in keys[:1] if isinstance(self.connector, Database) else keys:
            with self._remembered("", f"{NOTES_FOLDER}/{key}.parquet") as (table, fetch, sql):
                marks += fetch(sql.released_marks()) if table else ()
        own = (mark for key, mark in marks if any(name.startswith(key.rpartition("-")[0]) for name in names))
        return max((int(mark) for mark in own if mark is not None), default=None)

    @contextmanager
    def _remembered(
        self, stream: str, file: str = ""
    ) -> Iterator[tuple[Table | None, Callable[[Tree], list[Any]], LedgerSql]]:
        """Yields the table that holds a stream's remembered rows, if there is one, and the means to query it."""
        if isinstance(self.connector, Database):
            ledger = self.in_database
            # A database that is one file may not exist yet, and then it cannot be opened for reading.
            with self.connector.reader(Cancellation()) if ledger.table else nullcontext() as reader:
                yield ledger.table, lambda query: cast(Session, reader).fetch(to_sql(query, ledger.dialect)), ledger.sql
            return
        from workbench.plugin.embedded import connect_embedded

        source, entity = (
            cast(Source, self.connector),
            Entity("", file or rows_file(stream, self._table), reading=Reading()),
        )
        with connect_embedded() as duck:
            if table := source.describe(entity):
                columns = tuple(Column(column.name, column.type) for column in table.columns)
                source.attach(duck, TABLE, Scan(columns, entity, table), Cancellation())
            yield table, lambda query: duck.sql(to_sql(query, DUCKDB)).fetchall(), LedgerSql((TABLE,), DUCKDB)

    def record(self, entries: Sequence[LedgerEntry], forget: Sequence[str] = ()) -> None:
        """Empties the streams in `forget`, and applies the entries, all at once."""
        if not isinstance(self.connector, Database):
            with self.sink.locked():
                self.sink.commit([], checkpoint_update(self.sink.checkpoints, entries, forget))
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

    @cached_property
    def sink(self) -> Sink:
        return sink_of(self.connector, self._table)


class TableLedger:
    def __init__(self, database: Database) -> None:
        self.dialect = cast(Dialect, database.system().dialect)
        place = database.place_for(TABLE, _COMMENT) if isinstance(database, PlacesOwnTables) else (TABLE,)
        self.table = database.describe(Entity("", spell_name(place)))
        self.exists = self.table is not None
        self.sql = LedgerSql(self.table.path if self.table else place, self.dialect)

    @property
    def planned(self) -> Table:
        """Returns the table as it is, or as it will be created."""
        return self.table or replace(ledger_load("", self.dialect, None).table, path=self.sql.path)

    def read(self, session: Session, stream: str, items: Sequence[str] | None = None) -> dict[str, str]:
        rows = [row for query in self.sql.read(stream, items) for row in session.fetch(to_sql(query, self.dialect))]
        check_format("the target's ledger", max((format for *_, format in rows), default=FORMAT), FORMAT, run_error)
        return {item: value for item, value, _ in rows}

    def prepare(self, session: Session, streams: Iterable[str]) -> None:
        """Waits, before the transaction, for other runs that create the ledger or that write these streams."""
        if not self.exists:
            self._wait_for(session, self.sql.path)
            if not self._writes.rolls_back_ddl:
                self._create(session)
        for stream in sorted(set(streams)):
            self._wait_for(session, [stream_key(stream)])

    def record(self, session: Session, entries: Sequence[LedgerEntry], forget: Sequence[str] = ()) -> None:
        if not self.exists and self._writes.rolls_back_ddl:
            self._create(session)
            self.exists = True
        if not self._writes.named_locks:
            self._run(session, self._writes.lock_table(self.sql.path))
        for stream in forget:
            self._run(session, *self.sql.forget(stream))
        self.verify(session, entries)
        for stream in _ended(entries, forget):
            self._run(session, *self.sql.forget(rows_stream(stream)), *self.sql.forget(checksums_stream(stream)))
        for stream, changes in _by_stream(entries).items():
            self._run(session, *self.sql.record(stream, changes))

    @contextmanager
    def checking(
        self, session: Session, stagings: Sequence[StagedLoad], entries: Sequence[LedgerEntry]
    ) -> Iterator[None]:
        """Surrounds the statements that change the targets, and makes the checks that the entries ask for."""
        with checking_last_rows(stagings, entries, partial(self.read, session)) as changes:
            yield
        self.record(session, changes)

    def verify(self, session: Session, entries: Sequence[LedgerEntry]) -> None:
        for stream, changes in _by_stream(entries).items():
            _check_not_superseded(changes, partial(self.read, session))
            _check_unchanged(changes, self.read(session, stream, [entry.item for entry in changes]))

    @property
    def _writes(self) -> Writes:
        return required_writes(self.dialect)

    def _wait_for(self, session: Session, path: Sequence[str]) -> None:
        if (wait := tables.wait_for(path, self._writes)) and session.fetch(to_sql(wait.query, self.dialect)):
            raise RunError(wait.message, wait.fix)

    def _create(self, session: Session) -> None:
        self._run(session, tables.create_if_missing(self.planned, self._writes))
        if len(self.sql.path) > 1 and not self.table:
            text = exp.Literal.string(_COMMENT)
            self._run(session, exp.Comment(this=table_named(self.sql.path), kind="TABLE", expression=text))

    def _run(self, session: Session, *statements: Tree | None) -> None:
        for statement in filter(None, statements):
            session.execute(to_sql(statement, self.dialect))


def sink_of(connector: Connector, entity: str) -> Sink:
    if not isinstance(connector, Writable):
        raise RunError("the connection is read-only, because its connector cannot write", "Write to another one.")
    return connector.sink(entity)


def checkpoint_update(
    store: CheckpointStore, entries: Sequence[LedgerEntry], forget: Sequence[str] = ()
) -> CheckpointUpdate:
    """Verifies the entries, and returns what a sink is to commit for them. The caller holds the sink's lock."""
    streams: dict[str, dict[str, str]] = {stream: {} for stream in forget}
    for stream, changes in _by_stream(entries).items():
        items = {} if stream in forget else store.read(stream)
        _check_not_superseded(changes, store.read)
        _check_unchanged(changes, items)
        changed = items | {entry.item: entry.value for entry in changes}
        streams[stream] = {item: value for item, value in changed.items() if value is not None}
    return CheckpointUpdate(streams, [*dict.fromkeys(map(rows_file, _ended(entries, forget)))])


def _ended(entries: Iterable[LedgerEntry], forget: Iterable[str]) -> list[str]:
    """Returns the streams whose remembered rows are removed along with their watermark."""
    return [*forget, *(entry.stream for entry in entries if entry.item == WATERMARK_ITEM and entry.value is None)]


def _by_stream(entries: Iterable[LedgerEntry]) -> dict[str, list[LedgerEntry]]:
    streams: dict[str, list[LedgerEntry]] = {}
    for entry in entries:
        if not entry.check:
            streams.setdefault(entry.stream, []).append(entry)
    return streams


def _check_unchanged(entries: Iterable[LedgerEntry], stored: Mapping[str, str]) -> None:
    for entry in entries:
        if stored.get(entry.item) != entry.previous:
            raise LedgerConflict(entry.item)


def _check_not_superseded(entries: Iterable[LedgerEntry], read: Callable[[str], Mapping[str, str]]) -> None:
    """A first run that was held in format 1 names a stream which later runs of its flow have never written."""
    for entry in entries:
        is_first = entry.item == WATERMARK_ITEM and entry.value and entry.previous is None
        if is_first and any(entry.stream.startswith(f"{name.rpartition(' ')[0]} in ") for name in read(CATALOGUE)):
            raise LedgerConflict(entry.item)
