"""This module turns a result's packets into Arrow, a column at a time, on the connection that holds the snapshot.

A packet is three bytes of length, one of sequence, and a row. A row is its values, each behind its length.
"""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pymysql
from pymysql.constants import CR, FIELD_TYPE

from planner.columns.column import Column
from workbench.base.errors import RunError
from workbench.plugin.sql import text

_HEADER = 4
_CONTINUED = 0xFFFFFF  # A packet of this length has a row that goes on in the next packet.
_NULL, _END, _ERROR = 0xFB, 0xFE, 0xFF
_LENGTH_BYTES = {0xFC: 2, 0xFD: 3, 0xFE: 8}


def read_batches(connection: Any, sql: str, columns: Sequence[Column]) -> Generator[pa.RecordBatch, None, int]:
    """Yields the rows of a query, and returns the number of warnings."""
    connection.query(sql, unbuffered=True)
    connection._result.unbuffered_active = False  # This function reads the rows, so the driver must not.
    for field, column in zip(connection._result.fields, columns, strict=True):
        if field.type_code == FIELD_TYPE.FLOAT:
            raise RunError(f"column '{column.name}' is a FLOAT, of which the server would send only six digits")
    data, position = bytearray(), 0
    rows: list[int] = []  # These are the offsets at which the rows begin.
    while True:
        last = len(data) - _HEADER
        while position < last:  # This loop only hops from row to row. The values are read in bulk.
            rows.append(position + _HEADER)
            position += _HEADER + data[position] + (data[position + 1] << 8) + (data[position + 2] << 16)
        start = rows[-1] if rows else position
        if is_long := position - start == _CONTINUED:
            position = _join_long_row(connection, data, start)
        elif position > len(data):
            position = rows.pop() - _HEADER
        elif rows and data[start] == _ERROR:
            pymysql.err.raise_mysql_exception(bytes(data[start:position]))
        elif rows and data[start] == _END and position - start < 9:
            if len(rows) > 1:
                yield _batch(data, rows[:-1], columns)
            return int.from_bytes(data[start + 1 : start + 3], "little")
        if rows and len(data) >= 2 * text.BATCH_BYTES:
            yield _batch(data, rows, columns)
            data, rows, position = data[position:], [], 0
        if not is_long:
            data += _receive(connection)


def _receive(connection: Any) -> bytes:
    try:
        if data := connection._rfile.read1(text.BATCH_BYTES):
            return bytes(data)
    except OSError:
        pass
    connection._force_close()
    raise pymysql.OperationalError(CR.CR_SERVER_LOST, "lost")


def _join_long_row(connection: Any, data: bytearray, start: int) -> int:
    """Receives the rest of a row of 16 MB or more, and takes out the headers within it. Returns where it ends."""
    end = start + (length := _CONTINUED)
    while length == _CONTINUED:
        while len(data) < end + _HEADER:
            data += _receive(connection)
        length = int.from_bytes(data[end : end + 3], "little")
        del data[end : end + _HEADER]
        end += length
    while len(data) < end:
        data += _receive(connection)
    return end


def _batch(data: bytearray, rows: list[int], columns: Sequence[Column]) -> pa.RecordBatch:
    buffer, raw = pa.py_buffer(data), np.frombuffer(data, np.uint8)
    position = np.array(rows, np.int64)
    every_other = np.arange(0, 2 * len(rows), 2, dtype=np.int32)
    arrays = []
    for column in columns:
        first = raw[position]
        start, length, present = position + 1, first.astype(np.int64), None
        if first.max() >= _NULL:
            present = first != _NULL
            length[~present] = 0
            for mark, size in _LENGTH_BYTES.items():
                long = np.flatnonzero(first == mark)
                length[long] = sum(raw[start[long] + byte].astype(np.int64) << 8 * byte for byte in range(size))
                start[long] += size
        position = start + length
        # Seen through these offsets, the packets are an array in which every other value is one of this column.
        offsets = pa.py_buffer(np.column_stack((start, position)).astype(np.int32))
        spaced = pa.Array.from_buffers(pa.binary(), 2 * len(rows) - 1, [None, offsets, buffer])
        arrays.append(text.parse(spaced.take(text.numbers(every_other, present)), column))
    return pa.RecordBatch.from_arrays(arrays, [column.name for column in columns])
