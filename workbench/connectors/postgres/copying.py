"""This module runs COPY in chunks, so that memory stays flat."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from selectors import EVENT_READ, EVENT_WRITE, BaseSelector, DefaultSelector
from typing import Literal, NamedTuple

import psycopg
from psycopg import pq

_CHUNK_BYTES = 1 << 20
_NO_MORE = -1
_NUMERIC = psycopg.postgres.types["numeric"]
_TEXT = {psycopg.postgres.types[name].oid for name in ("text", "varchar", "bpchar")}
_FIRST_USER_TYPE = 10_000


Chunk = bytes | bytearray | memoryview


class ResultField(NamedTuple):
    name: str
    type: int
    modifier: int


def shared_format(sent: Sequence[ResultField], taken: Sequence[ResultField]) -> Literal["binary", "csv"] | None:
    """Returns the format in which one COPY can feed another. Binary needs equal types, since bytes are not checked."""
    pairs = list(zip(sent, taken, strict=True))
    if any(
        new.type in (_NUMERIC.oid, _NUMERIC.array_oid) and new.modifier not in (-1, old.modifier) for old, new in pairs
    ):
        return None  # The target column might round.
    same = (old.type == new.type < _FIRST_USER_TYPE or {old.type, new.type} <= _TEXT for old, new in pairs)
    return "binary" if all(same) else "csv"


def describe(connection: psycopg.Connection, sql: str) -> list[ResultField]:
    """Returns a query's fields. libpq's blocking calls would stop all our threads while the server waits for a lock."""
    wire = connection.pgconn
    with DefaultSelector() as selector:
        selector.register(wire.socket, EVENT_READ)
        for send in (partial(wire.send_prepare, b"", sql.encode()), partial(wire.send_describe_prepared, b"")):
            send()
            _flush(wire, selector)
            result, *_ = iter(partial(_next_result, wire, selector), None)
            if result.status != pq.ExecStatus.COMMAND_OK:
                raise psycopg.errors.error_from_result(result)
    return [
        ResultField((result.fname(n) or b"").decode(), result.ftype(n), result.fmod(n)) for n in range(result.nfields)
    ]


def copy_out(connection: psycopg.Connection, statement: str) -> Generator[tuple[bytearray, int], None, None]:
    """Yields chunks of whole rows, with their number. libpq gives one row at a time, so the loop is kept bare."""
    wire, chunk, rows = connection.pgconn, bytearray(), 0
    wire.send_query(statement.encode())
    with DefaultSelector() as selector:
        selector.register(wire.socket, EVENT_READ)
        _flush(wire, selector)
        result = _next_result(wire, selector)
        if result and result.status == pq.ExecStatus.COPY_OUT:
            next_row = wire.get_copy_data
            while True:
                size, row = next_row(True)
                if size > 0:
                    chunk += row
                    rows += 1
                elif size == _NO_MORE:
                    break
                else:
                    if len(chunk) >= _CHUNK_BYTES:
                        yield chunk, rows
                        chunk, rows = bytearray(), 0
                    selector.select()
                    wire.consume_input()
            result = _next_result(wire, selector)
        failure = result if result and result.status == pq.ExecStatus.FATAL_ERROR else None
        try:
            while _next_result(wire, selector):
                pass
        finally:
            if failure:
                raise psycopg.errors.error_from_result(failure)
    if chunk:
        yield chunk, rows


def copy_in(connection: psycopg.Connection, statement: str, chunks: Iterable[Chunk]) -> int:
    cursor, wire = connection.cursor(), connection.pgconn
    with cursor.copy(statement.encode()) as copy, DefaultSelector() as selector:
        selector.register(wire.socket, EVENT_READ)
        for chunk in chunks:
            copy.write(chunk)
            _flush(wire, selector)  # Otherwise libpq would buffer all that a slow server has not taken.
    return cursor.rowcount


def _flush(wire: pq.abc.PGconn, selector: BaseSelector) -> None:
    selector.modify(wire.socket, EVENT_READ | EVENT_WRITE)
    while wire.flush():
        selector.select()
        wire.consume_input()
    selector.modify(wire.socket, EVENT_READ)


def _next_result(wire: pq.abc.PGconn, selector: BaseSelector) -> pq.abc.PGresult | None:
    while wire.is_busy():
        selector.select()
        wire.consume_input()
    return wire.get_result()
