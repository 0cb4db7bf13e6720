"""This module holds the one session through which a process uses a shared store.

The session that writes also holds the process's locks. The server frees them when it loses the session, so a process
that is taken for dead can write nothing more. After a broken connection the process takes its locks again, and goes on
only if nobody has held one of them meanwhile. The table `locks` shows that, since each holder puts its name there.
"""

import os
import socket
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from hashlib import sha256
from typing import Any, TypeVar, cast

from planner.sql.dialect import Dialect
from workbench.base.cancellation import Cancellation, current_cancellation
from workbench.base.errors import RunError, WorkbenchError
from workbench.base.locks import Lock
from workbench.plugin.connector import Database, DatabaseError
from workbench.plugin.shared_state import SILENCE_SECONDS, StateSql
from workbench.plugin.sql.session import SqlSession
from workbench.runtime.history.database import Rows, Statement

HEARTBEAT_SECONDS = 2.0
# A process that holds locks tries this long to get them back. The server may need SILENCE_SECONDS to free them.
RECONNECT_SECONDS = SILENCE_SECONDS + 15.0
_RETRY_SECONDS = 0.5

Result = TypeVar("Result")


class _Disconnected(RunError):
    """The server cannot be reached just now."""


class SessionLock(Lock):
    pause = 0.2

    def __init__(self, session: "StateSession", name: str, prepare: Callable[[], object]) -> None:
        self.name, self._session, self._prepare = name, session, prepare
        self.holder = f"process {os.getpid()} on {socket.gethostname()} ({os.urandom(4).hex()})"

    def acquire(self, wait: bool = False) -> bool:
        self._prepare()
        while not (is_taken := self._session.acquire(self)) and wait:
            time.sleep(self.pause)
        return is_taken

    def release(self) -> None:
        self._session.release(self)


class StateSession:
    def __init__(
        self,
        place: str,
        connect: Callable[[], Database],
        describe: Callable[[Dialect], StateSql],
        tables: Mapping[str, str],
        create_tables: Callable[["StateSession"], object],
    ) -> None:
        self._place, self._connect, self._describe = place, connect, describe
        self._tables, self._create_tables = tables, create_tables
        self._guard = threading.RLock()
        self._resources = ExitStack()
        self._session: SqlSession | None = None
        self._sql: StateSql | None = None
        self._namespace = ""  # This keeps the locks of this store apart from those of others on the server.
        self._held: dict[str, SessionLock] = {}
        self._down_since: float | None = None
        self._loss: str | None = None  # This says why the held locks are no longer ours.
        self._heartbeat: threading.Thread | None = None

    @property
    def sql(self) -> StateSql:
        return self._sql or self._attempts(lambda: cast(StateSql, self._sql))

    def fetch(self, sql: str, *values: Any) -> Rows:
        return self._attempts(lambda: self.run(sql, *values))

    def change(self, statements: Sequence[Statement]) -> None:
        self._attempts(lambda: self._change(statements))

    def acquire(self, lock: SessionLock) -> bool:
        def attempt() -> bool:
            self._raise_loss()
            # A server would give a session its own lock again.
            if lock.name in self._held or not self.try_lock(lock.name):
                return self._held.get(lock.name) is lock
            try:
                insert = "INSERT INTO {locks} (number, holder) VALUES (?, ?)"
                self._change([self._forgetting(lock), Statement(insert, (self._number(lock.name), lock.holder))])
            except BaseException:
                self._disconnect()  # This frees the lock.
                raise
            self._held[lock.name] = lock
            if not self._heartbeat:
                self._heartbeat = threading.Thread(target=self._beat, name="heartbeat", daemon=True)
                self._heartbeat.start()
            return True

        return self._attempts(attempt)

    def release(self, lock: SessionLock) -> None:
        with self._guard:
            if self._held.get(lock.name) is not lock:
                return
            del self._held[lock.name]
            if self._session and not self._loss:
                try:
                    self._change([self._forgetting(lock)])
                    self.unlock(lock.name)
                except RunError:
                    self._disconnect()
            if not self._held:
                self._loss = self._down_since = None

    def close(self) -> None:
        """Closes the session, unless a run or the scheduler still holds a lock through it."""
        with self._guard:
            if not self._held:
                self._disconnect()

    def run(self, sql: str, *values: Any) -> Rows:
        """Runs a statement on the session as it is, without connecting again."""
        return cast(SqlSession, self._session).fetch(sql.format_map(self._tables).replace("?", "%s"), *values)

    def try_lock(self, name: str) -> bool:
        return bool(self.run(self.sql.try_lock, self._number(name))[0][0])

    def unlock(self, name: str) -> None:
        self.run(self.sql.unlock, self._number(name))

    def _number(self, name: str) -> int:
        digest = sha256(f"{self._namespace}\0{name}".encode(errors="replace")).digest()
        return int.from_bytes(digest[:8], signed=True)

    def _forgetting(self, lock: SessionLock) -> Statement:
        return Statement("DELETE FROM {locks} WHERE number = ?", (self._number(lock.name),))

    def _change(self, statements: Sequence[Statement]) -> None:
        self._raise_loss()
        session = cast(SqlSession, self._session)
        if len(statements) == 1:
            self.run(statements[0].sql, *statements[0].values)
            return
        session.begin()
        try:
            for sql, values in statements:
                self.run(sql, *values)
            session.commit()
        except BaseException:
            with suppress(RunError):
                session.rollback()
            raise

    def _raise_loss(self) -> None:
        if self._loss:
            message = f"this process lost its locks in {self._place}, and was stopped: {self._loss}"
            raise RunError(message, "`workbench history` shows whether the run must be resumed.")

    def _attempts(self, work: Callable[[], Result]) -> Result:
        """Does the work, and connects again if the connection breaks. Only a holder of locks waits for the server."""
        may_be_stale = self._session is not None  # The server ends a session that has been idle.
        while True:
            try:
                return self._attempt(work)
            except _Disconnected:
                if may_be_stale:
                    may_be_stale = False
                    continue
                self._raise_loss()
                if not self._held or current_cancellation().requested:
                    raise
            time.sleep(_RETRY_SECONDS)

    def _attempt(self, work: Callable[[], Result]) -> Result:
        with self._guard:
            try:
                if not self._session:
                    self._open()
                return work()
            except DatabaseError as error:
                found = error.diagnostics[0]
                message = f"the state in {self._place} cannot be used: {found.message}"
                if self._answers():
                    raise RunError(message, found.fix) from None
                self._disconnect()
                if self._held:
                    self._down_since = self._down_since or time.monotonic()
                    if time.monotonic() - self._down_since > RECONNECT_SECONDS:
                        self._lose(found.message)
                raise _Disconnected(message, found.fix) from None

    def _answers(self) -> bool:
        with suppress(DatabaseError):
            return self._session is not None and bool(self._session.fetch(self._session.ping_query))
        return False

    def _open(self) -> None:
        try:
            self._resources.callback((database := self._connect()).close)
            self._session = cast(SqlSession, self._resources.enter_context(database.session(Cancellation())))
            self._sql = self._describe(self._session.dialect)
            for statement in self._sql.settings:
                self._session.execute(statement)
            self._namespace = self._tables["locks"]
            self._create_tables(self)
            self._namespace = str(self.run(self._sql.table_identity, self._tables["locks"])[0][0])
            if not self._loss:
                self._take_locks_again()
        except BaseException:
            self._disconnect()
            raise
        self._down_since = None

    def _take_locks_again(self) -> None:
        for taken, lock in enumerate(self._held.values()):
            is_ours = self.try_lock(lock.name)
            holder = self.run("SELECT holder FROM {locks} WHERE number = ?", self._number(lock.name))
            if list(holder) != [(lock.holder,)]:
                for name in list(self._held)[: taken + is_ours]:
                    self.unlock(name)
                return self._lose("its connection broke, and another process took over meanwhile")
            if not is_ours:
                raise DatabaseError("the server has not yet ended the broken connection")
        return None

    def _lose(self, reason: str) -> None:
        if not self._loss:
            self._loss = reason
            for lock in self._held.values():
                threading.Thread(target=lock.on_loss, daemon=True).start()  # It may wait for work that needs the guard.

    def _disconnect(self) -> None:
        self._session = None
        self._resources.close()

    def _beat(self) -> None:
        """Shows the server that this process lives, and finds a broken connection while the run writes nothing."""
        while True:
            time.sleep(HEARTBEAT_SECONDS)
            with self._guard:
                if not self._held:
                    self._heartbeat = None
                    return
            for _ in range(2):  # The first attempt may only find out that the connection is broken.
                with suppress(WorkbenchError):
                    self._attempt(lambda: self.run("SELECT 1"))
                    break
