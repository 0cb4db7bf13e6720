"""COPY, in chunks and with flat memory."""

from collections.abc import Generator, Iterable
from selectors import EVENT_READ, EVENT_WRITE, BaseSelector, DefaultSelector

import psycopg
from psycopg import pq

_CHUNK_BYTES = 1 << 20
_NO_MORE = -1


def copy_out(connection: psycopg.Connection, statement: str) -> Generator[bytearray, None, None]:
    """Chunks of whole rows. libpq gives one row at a time, and psycopg's own loop over them is several times slower."""
    wire, chunk = connection.pgconn, bytearray()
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
                elif size == _NO_MORE:
                    break
                else:
                    if len(chunk) >= _CHUNK_BYTES:
                        yield chunk
                        chunk = bytearray()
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
        yield chunk


def copy_in(connection: psycopg.Connection, statement: str, chunks: Iterable[bytes | bytearray | memoryview]) -> int:
    cursor, wire = connection.cursor(), connection.pgconn
    with cursor.copy(statement.encode()) as copy, DefaultSelector() as selector:
        selector.register(wire.socket, EVENT_READ)
        for chunk in chunks:
            copy.write(chunk)
            _flush(wire, selector)  # or libpq would buffer all that a slow server has not taken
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
