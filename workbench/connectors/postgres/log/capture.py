"""This module manages a replication slot, and pairs what it gives with a snapshot."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import cast

from planner.diagnostics import Diagnostic
from planner.sql.identifiers import Path
from workbench.base.errors import RunError
from workbench.connectors.postgres.connector import PostgresConnector
from workbench.connectors.postgres.log.pgoutput import Decoder, Visibility
from workbench.connectors.postgres.log.publication import Publication, TableVersion
from workbench.connectors.postgres.log.stream import PATIENCE_SECONDS, LogStream, lsn_number, lsn_text
from workbench.connectors.postgres.session import PostgresSession
from workbench.plugin.cdc import Capture, LostChanges, Position, Snapshot, WatchedTable
from workbench.plugin.changed_keys import UNREADABLE
from workbench.plugin.connector import DatabaseError
from workbench.plugin.sql.keys import select_columns

_LSN = "lsn"  # The other items of a position are the tables' versions, each under its table's oid.
_RELEASE_SECONDS = 10  # The server has this long to notice that a slot's reader is gone.
_SLOT = """
    SELECT confirmed_flush_lsn::text, wal_status = 'lost' OR restart_lsn IS NULL, active_pid,
           pg_wal_lsn_diff(pg_current_wal_insert_lsn(), restart_lsn)::bigint
    FROM pg_replication_slots WHERE slot_name = %s AND database = current_database()"""
_SETTINGS = """
    SELECT current_setting('wal_level'), pg_is_in_recovery(), current_setting('max_slot_wal_keep_size'),
           current_setting('max_wal_senders')::int,
           (SELECT count(*) FILTER (WHERE slot_name <> %s) FROM pg_replication_slots)
               < current_setting('max_replication_slots')::int,
           has_database_privilege(current_database(), 'CREATE'), quote_ident(current_user),
           quote_ident(current_database()),
           (SELECT rolsuper OR rolreplication FROM pg_roles WHERE rolname = current_user) OR EXISTS (
               SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE'))"""
_MOMENT = """
    SELECT txid_current_snapshot()::text, count(*) || ' ' || sum(hashtext(oid || relname))
    FROM pg_class WHERE relkind IN ('r', 'p') AND relpersistence <> 't' AND NOT relispartition"""
# The log is sent only as far as it is on disk, and a commit of our own puts all before it there.
_FLUSH = "SET synchronous_commit = local; SELECT pg_logical_emit_message(true, 'workbench', '')::text"


class PostgresLog(Capture):
    _stream: LogStream | None = None
    _decoder: Decoder | None = None
    _acknowledged: str | None = None
    _catalog = ""  # This digests the names of the database's tables.
    _published: dict[int, WatchedTable]

    def obstacles(self) -> list[Diagnostic]:
        with self._session() as session:
            if session.dialect.version < (13,):
                return [Diagnostic("its log can be read from PostgreSQL 13 on")]
            [found] = session.fetch(_SETTINGS, self.name)
        level, is_standby, limit, senders, has_slot, may_create, user, database, may_replicate = found
        restart = "and restart the server."
        missing = [
            (level != "logical", f"wal_level is {level}", f"Set wal_level = logical, {restart}"),
            (is_standby, "the server is a standby", "Connect to the primary."),
            (not senders, "max_wal_senders is 0", f"Raise it, {restart}"),
            (not has_slot, "all of max_replication_slots are taken", f"Drop a slot, or raise it {restart}"),
            (not may_replicate, f"{user} lacks the right REPLICATION", f"Run ALTER ROLE {user} REPLICATION."),
            (not may_create, f"{user} may not create a publication", f"GRANT CREATE ON DATABASE {database} TO {user}."),
        ]
        risk = Diagnostic(
            "max_slot_wal_keep_size is not set, so a slot that nobody reads would fill the disk",
            "Set it to the room that the log may take, such as 20GB.",
            severity="warning",
        )
        errors = [Diagnostic(message, fix) for is_missing, message, fix in missing if is_missing]
        return [*errors, risk] if limit == "-1" else errors

    def watch(self, tables: Sequence[WatchedTable]) -> dict[Path, str]:
        with self._session() as session:
            publication = Publication(session, self.name)
            if not self.position:
                self._start(publication)
            elif not publication.exists():
                raise LostChanges(f"the publication {self.name} is gone")
            published, refused = publication.publish(tables)
            versions = publication.versions(list(published))
            known = {oid: self.position.get(str(oid), "").partition(" ")[0] for oid in versions}
            publication.wait_for_writers([oid for oid, now in versions.items() if now.definition != known[oid]])
        if self._decoder and published != self._published:
            self._disconnect()
        self._published = published
        return refused

    @contextmanager
    def changes(self) -> Iterator[Snapshot]:
        self.keys.settle()
        if self._stream and time.monotonic() - self._stream.last_spoke > PATIENCE_SECONDS / 2:
            self._disconnect()
        stream, decoder = self._connected()
        while True:
            with self.database.reader(self.cancellation) as reader:
                session = cast(PostgresSession, reader)
                [(snapshot, catalog)] = session.fetch(_MOMENT)
                if all(map((visibility := Visibility.parse(snapshot)).shows, decoder.unseen)):
                    versions = self._note_versions(session)
                    decoder.read(stream.messages(), self._end_of_log(session), visibility)
                    self.position = {_LSN: lsn_text(decoder.settled), **versions}
                    has_new_tables, self._catalog = self._catalog not in ("", catalog), catalog
                    yield Snapshot(reader, self.keys, has_new_tables)
                    return
            self.cancellation.sleep(0.02)

    def acknowledge(self, positions: Sequence[Position]) -> bool:
        self._acknowledged = min((position[_LSN] for position in positions), key=lsn_number)
        if self._stream:
            try:
                self._stream.confirm(lsn_number(self._acknowledged))
            except DatabaseError:  # The server gives up a reader during a long load.
                self._disconnect()
        return True

    def held_bytes(self) -> int | None:
        with self._session() as session:
            return next((held for *_, held in session.fetch(_SLOT, self.name)), None)

    def remove(self) -> None:
        with self._session() as session:
            if session.dialect.version >= (13,) and self._free_slot(session):
                session.fetch("SELECT pg_drop_replication_slot(%s)", self.name)
            if (publication := Publication(session, self.name)).exists():
                publication.drop()

    def close(self) -> None:
        """The server may not have heard the last acknowledgement, if it was busy sending."""
        self._disconnect()
        super().close()
        if self._acknowledged and not self.cancellation.requested:
            with suppress(RunError), self._session() as session:
                slot = self._free_slot(session)
                if slot and lsn_number(slot[0]) < lsn_number(self._acknowledged):
                    session.fetch("SELECT pg_replication_slot_advance(%s, %s::pg_lsn)", self.name, self._acknowledged)

    def _start(self, publication: Publication) -> None:
        """The publication must be older than the slot. Creating a slot waits for the transactions that are open."""
        self.remove()
        publication.create()
        create = "SELECT lsn::text FROM pg_create_logical_replication_slot(%s, 'pgoutput')"
        self.position = {_LSN: publication.session.fetch(create, self.name)[0][0]}

    def _connected(self) -> tuple[LogStream, Decoder]:
        if not (self._stream and self._decoder):
            start = lsn_number(self.position[_LSN])
            with self._session() as session:
                slot = self._free_slot(session)
                [(end,)] = session.fetch("SELECT pg_current_wal_insert_lsn()::text")
            if not slot:
                raise LostChanges(f"the replication slot {self.name} is gone")
            if slot[1]:
                raise LostChanges(f"the server has given up the replication slot {self.name}, and removed its log")
            if lsn_number(slot[0]) > start:
                raise LostChanges(f"the replication slot {self.name} is ahead of the target, which may be a restore")
            if lsn_number(end) < start:
                raise LostChanges("the source's log ends before the target's position, so it may be a restore")
            connection = cast(PostgresConnector, self.database).log_in_for_replication()
            self._stream = LogStream(connection, self.name, start, self.cancellation)
            self._decoder = Decoder(self._published, self.keys, start)
        return self._stream, self._decoder

    def _disconnect(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = self._decoder = None

    def _free_slot(self, session: PostgresSession) -> tuple[str, bool] | None:
        """Returns the slot's confirmed position and whether it is lost, once no process reads it."""
        deadline = time.monotonic() + _RELEASE_SECONDS
        while found := session.fetch(_SLOT, self.name):
            [(confirmed, is_lost, process, _)] = found
            if not process:
                return confirmed, is_lost
            if time.monotonic() > deadline:
                message = f"the server's process {process} is reading the replication slot {self.name}"
                raise RunError(message, "Stop the other run of this feed.")
            self.cancellation.sleep(0.01)
        return None

    def _end_of_log(self, snapshot: PostgresSession) -> int:
        """Returns a position that lies after every commit which the snapshot shows."""
        [(written, flushed)] = snapshot.fetch(
            "SELECT pg_current_wal_insert_lsn()::text, pg_current_wal_flush_lsn()::text"
        )
        if written != flushed:
            with self._session() as session:
                [(flushed,)] = session.fetch(_FLUSH)
        return lsn_number(flushed)

    def _note_versions(self, snapshot: PostgresSession) -> dict[str, str]:
        """Notes the changes that are not in the log, and returns the items of the position that record them."""
        versions = Publication(snapshot, self.name).versions(list(self._published))
        for oid, table in self._published.items():
            before, now = TableVersion.parse(self.position.get(str(oid), "")), versions.get(oid)
            if not now or now.definition != before.definition:
                self.keys.add_whole(table.path, "its definition has changed")
            elif before.partitions - now.partitions:
                self.keys.add_whole(table.path, "a partition was truncated, detached or rebuilt")
            else:
                for partition in now.partitions - before.partitions:
                    self._note_partition(snapshot, table, int(partition.partition(":")[0]))
        return {str(oid): str(version) for oid, version in versions.items()}

    def _note_partition(self, snapshot: PostgresSession, table: WatchedTable, oid: int) -> None:
        """A partition may have had rows before it was attached. A right to read extends only to its table."""
        if not table.noted:
            return self.keys.add_whole(table.path, UNREADABLE)
        [(bounds,)] = snapshot.fetch(f"SELECT pg_get_partition_constraintdef({oid})")
        query = f"{select_columns(table.path, table.noted, snapshot.dialect)} WHERE tableoid = {oid}"
        for batch in snapshot.read(f"{query} AND {bounds or 'TRUE'}", [each.scanned() for each in table.noted]):
            self.keys.add(table, batch.columns)
        return None

    def _session(self) -> AbstractContextManager[PostgresSession]:
        return cast(AbstractContextManager[PostgresSession], self.database.session(self.cancellation))
