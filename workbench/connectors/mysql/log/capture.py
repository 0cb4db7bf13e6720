"""This module pairs a stretch of the binary log with a snapshot. It keeps nothing in the server."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import Any, cast

from planner.diagnostics import Diagnostic
from planner.sql.identifiers import Path
from workbench.connectors.mysql.connector import MySqlConnector
from workbench.connectors.mysql.log.events import Decoder
from workbench.connectors.mysql.log.stream import LogPlace, LogStream
from workbench.connectors.mysql.session import MySqlSession
from workbench.plugin.cdc import Capture, LostChanges, Snapshot, WatchedTable
from workbench.plugin.connector import DatabaseError

_CANNOT_SEND, _DENIED = "1236", ("1045", "1227")
_TRIES = 100
_STORING_ENGINES = {"innodb", "myisam", "aria", "rocksdb", "archive"}  # Others show rows that are kept elsewhere.
_ENGINES = "SELECT table_name, engine FROM information_schema.tables WHERE table_schema = %s"
_HIDDEN = """SELECT table_name, max(ordinal_position) - count(*) FROM information_schema.columns
    WHERE table_schema = %s GROUP BY table_name"""
_ANONYMOUS = "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'"


class BinaryLog(Capture):
    """A position has a file, an offset in it, and the file's stamp."""

    _is_verified = False  # The position's file has been seen to be the same one.

    def obstacles(self) -> list[Diagnostic]:
        with self._session() as session:
            [(is_on, format, user, schema)] = session.fetch(
                "SELECT @@log_bin, @@GLOBAL.binlog_format, CURRENT_USER(), DATABASE()"
            )
            found = []
            if not is_on:
                found.append(Diagnostic("log_bin is off", "Set log_bin and server_id, and restart the server."))
            if format != "ROW":
                found.append(Diagnostic(f"binlog_format is {format}", "Set binlog_format = ROW."))
            if _is_silent_replica(session):
                fix = "Set log_slave_updates, or connect to the primary."
                found.append(Diagnostic("the server is a replica that does not log what it applies", fix))
            right = "REPLICATION CLIENT"
            try:
                if status := _status(session):
                    if _is_filtered(schema, status):
                        found.append(
                            Diagnostic(f"the log leaves out {schema}", "See binlog_do_db and binlog_ignore_db.")
                        )
                    right = "REPLICATION SLAVE"
                    self._read(end := LogPlace(*status[:2]), end)
            except DatabaseError as error:
                if error.code not in _DENIED:
                    raise
                fix = f"GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO {user}."
                found.append(Diagnostic(f"{user} lacks the right {right}", fix))
        return found

    def watch(self, tables: Sequence[WatchedTable]) -> dict[Path, str]:
        with self._session() as session:
            refused = _unlogged(session, [table.path for table in tables])
        self.tables = [table for table in tables if table.path not in refused]
        while not self.position:
            with self._session() as session:
                if start := _settled_end(session):
                    self._move_to(start, self._read(start, start)[0])
        return refused

    @contextmanager
    def changes(self) -> Iterator[Snapshot]:
        self.keys.settle()
        with self._session() as session:
            settled = _settled_end(session)
        with self.database.reader(self.cancellation) as reader:
            start, end = LogPlace(self.position["file"], int(self.position["offset"])), _end(cast(MySqlSession, reader))
            has_new_tables = False
            if start != end or not self._is_verified:
                stamps, has_new_tables = self._read(start, end)
                self._move_to(settled or start, stamps)
            yield Snapshot(reader, self.keys, has_new_tables)

    def held_bytes(self) -> int | None:
        """Returns how much log lies after the position. The server purges it by its own settings all the same."""
        if not self.position:
            return None
        with self._session() as session:
            start = LogPlace(self.position["file"], int(self.position["offset"]))
            files = [LogPlace(file, size) for file, size, *_ in session.fetch("SHOW BINARY LOGS")]
        return (
            sum(each.offset for each in files if each.rank >= start.rank) - start.offset
            if start.file in dict(files)
            else None
        )

    def _read(self, start: LogPlace, end: LogPlace) -> tuple[dict[str, str], bool]:
        """Notes the keys. Returns the stamps of the files, and whether tables may have been created."""
        with closing(cast(MySqlConnector, self.database).own_session(self.cancellation)) as session:
            decoder = Decoder(self.tables, self.keys, bool(session.fetch("SELECT @@lower_case_table_names")[0][0]))
            stream = LogStream(session)
            try:
                for event in stream.events(start, end):
                    if event:
                        decoder.take(event)
                    elif self.position and stream.stamps[start.file] != self.position["stamp"]:
                        raise LostChanges(
                            f"{start.file} is another file now: the log was reset, or this is another server"
                        )
            except DatabaseError as error:
                if error.code != _CANNOT_SEND:
                    raise
                message = (
                    f"the server cannot send {start.file}, which may have been purged ({error.diagnostics[0].message})"
                )
                raise LostChanges(message) from None
        decoder.flush()
        self._is_verified = True
        return stream.stamps, decoder.has_new_tables

    def _move_to(self, place: LogPlace, stamps: dict[str, str]) -> None:
        if place.file in stamps:
            self.position = {"file": place.file, "offset": str(place.offset), "stamp": stamps[place.file]}

    def _session(self) -> AbstractContextManager[MySqlSession]:
        return cast(AbstractContextManager[MySqlSession], self.database.session(self.cancellation))


def _status(session: MySqlSession) -> tuple[Any, ...] | None:
    is_renamed = not session.is_mariadb and session.dialect.version >= (8, 2)
    return next(iter(session.fetch("SHOW BINARY LOG STATUS" if is_renamed else "SHOW MASTER STATUS")), None)


def _is_filtered(schema: str, status: tuple[Any, ...]) -> bool:
    only, never = (set(filter(None, each.split(","))) for each in status[2:4])
    return schema in never or bool(only and schema not in only)


def _unlogged(session: MySqlSession, paths: Sequence[Path]) -> dict[Path, str]:
    """Returns the tables whose changes the log does not tell, each with the reason."""
    status, reasons = _status(session), {}
    for schema in {path[0] for path in paths}:
        engines: dict[str, str | None] = dict(session.fetch(_ENGINES, schema))
        hidden: dict[str, int] = dict(session.fetch(_HIDDEN, schema))
        for path in (path for path in paths if path[0] == schema):
            if status and _is_filtered(schema, status):
                reasons[path] = f"the log leaves out {schema}"
            elif (engines.get(path[-1]) or "").lower() not in _STORING_ENGINES:
                reasons[path] = "its changes are not logged"
            elif hidden.get(path[-1]):  # The log names no columns, so the key is found by its position.
                reasons[path] = "some of its columns are hidden from the user"
    return reasons


def _end(session: MySqlSession) -> LogPlace:
    if not (status := _status(session)):
        raise LostChanges("the server keeps no binary log any more")
    if (format := session.fetch("SELECT @@GLOBAL.binlog_format")[0][0]) != "ROW":
        raise DatabaseError(f"the server's binlog_format is now {format}", "Set binlog_format = ROW.")
    return LogPlace(*status[:2])


def _settled_end(session: MySqlSession) -> LogPlace | None:
    """Returns a late place before which every transaction is visible, if one can be found.

    A transaction is written to the log before it commits. MariaDB says where a snapshot stands. MySQL only says which
    transactions are between those two steps, or without GTIDs how many are.
    """
    end = _end(session)
    if session.is_mariadb:
        session.begin_snapshot()
        found = {name.lower(): value for name, value in session.fetch("SHOW STATUS LIKE 'binlog\\_snapshot\\_%'")}
        session.rollback()
        return LogPlace(found["binlog_snapshot_file"], int(found["binlog_snapshot_position"]))
    [(owned,)] = session.fetch("SELECT @@GLOBAL.gtid_owned")
    if owned and session.fetch("SELECT WAIT_FOR_EXECUTED_GTID_SET(%s, 1)", re.sub(r"#\d+", "", owned))[0][0]:
        return None
    return end if any(session.fetch(_ANONYMOUS)[0][1] == "0" for _ in range(_TRIES)) else None


def _is_silent_replica(session: MySqlSession) -> bool:
    word = "slave" if session.is_mariadb or session.dialect.version < (8, 0, 26) else "replica"
    with suppress(DatabaseError):  # The user may not be allowed to ask.
        return not session.fetch(f"SELECT @@log_{word}_updates")[0][0] and bool(session.fetch(f"SHOW {word} STATUS"))
    return False
