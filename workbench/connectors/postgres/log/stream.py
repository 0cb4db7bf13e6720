"""This module speaks the streaming replication protocol, for which psycopg has no interface."""

import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from selectors import EVENT_READ, DefaultSelector

import psycopg
from psycopg import pq

from workbench.base import secrets
from workbench.base.cancellation import Cancellation
from workbench.plugin.connector import DatabaseError

PATIENCE_SECONDS = 60  # Each side gives the other up after this much silence.
HEADER = 25  # A message of pgoutput begins here, after its kind, two positions and a time.

_SETTINGS = f"""SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET bytea_output = 'hex';
    SET wal_sender_timeout = '{PATIENCE_SECONDS}s'"""
_STATUS = struct.Struct(">cQQQq?")
_ENDED = -1
_ASK_SECONDS = 0.02


def lsn_number(text: str) -> int:
    high, _, low = text.partition("/")
    return int(high, 16) << 32 | int(low, 16)


def lsn_text(number: int) -> str:
    return f"{number >> 32:X}/{number & 0xFFFFFFFF:X}"


class LogStream:
    """The committed transactions of one slot and the publication of the same name, from a position on."""

    def __init__(self, connection: psycopg.Connection, name: str, start: int, cancellation: Cancellation) -> None:
        self._connection, self._wire, self._cancellation = connection, connection.pgconn, cancellation
        self._selector = DefaultSelector()
        self._selector.register(self._wire.socket, EVENT_READ)
        self._confirmed = 0  # The server ignores this value.
        self.last_spoke = time.monotonic()
        command = f"START_REPLICATION SLOT {name} LOGICAL {lsn_text(start)}"
        try:
            with _errors():
                connection.execute(_SETTINGS)
                self._wire.send_query(f"{command} (proto_version '1', publication_names '{name}')".encode())
                self._wire.flush()
                self._result(pq.ExecStatus.COPY_BOTH)
        except BaseException:
            self.close()
            raise

    def messages(self) -> Iterator[bytes]:
        """Yields messages for as long as they are asked for. A quiet server is asked how far it has read."""
        take, heard = self._wire.get_copy_data, time.monotonic()
        with _errors():
            while True:
                size, message = take(True)
                if size > 0:
                    yield bytes(message)
                elif size == _ENDED:
                    self._result(None)
                else:
                    self._cancellation.check()
                    is_quiet, now = not self._selector.select(_ASK_SECONDS), time.monotonic()
                    if not is_quiet:
                        heard = now
                    elif now - heard > 10 * PATIENCE_SECONDS:  # It answers late while it skips a huge transaction.
                        raise DatabaseError("PostgreSQL has stopped sending its log", code="lost")
                    # A server that does not answer is asked less and less often.
                    if now - self.last_spoke > (min(now - heard, 1) / 2 if is_quiet else 1):
                        self._speak(wants_answer=is_quiet)
                    self._wire.consume_input()

    def confirm(self, position: int) -> None:
        """Lets the server discard its log up to the position."""
        self._confirmed = position
        with _errors():
            self._speak(wants_answer=False)

    def close(self) -> None:
        self._selector.close()
        self._connection.close()

    def _speak(self, wants_answer: bool) -> None:
        self._wire.put_copy_data(_STATUS.pack(b"r", *[self._confirmed] * 3, 0, wants_answer))
        self._wire.flush()
        self.last_spoke = time.monotonic()

    def _result(self, expected: pq.ExecStatus | None) -> None:
        while self._wire.is_busy():
            self._cancellation.check()
            self._selector.select(0.1)
            self._wire.consume_input()
        result = self._wire.get_result()
        if result and result.status == pq.ExecStatus.FATAL_ERROR:
            raise psycopg.errors.error_from_result(result)
        if not result or result.status != expected:
            raise DatabaseError("PostgreSQL has stopped sending its log", code="lost")


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        message = error.diag.message_primary or str(error).strip().partition("\n")[0]
        raise DatabaseError(secrets.redact(f"cannot read the log: {message}"), code=error.sqlstate or "lost") from None
