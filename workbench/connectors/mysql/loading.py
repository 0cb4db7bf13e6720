"""This module loads rows with LOAD DATA LOCAL, or with long INSERTs where the server forbids that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pymysql
from pymysql.constants import COMMAND
from pymysql.protocol import OKPacketWrapper

from planner.columns.column import Column
from planner.types import Kind
from workbench.base.errors import RunError
from workbench.connectors.mysql.dialect.types import SHAPES
from workbench.plugin.connector import DatabaseError
from workbench.plugin.sql import text

if TYPE_CHECKING:
    from workbench.connectors.mysql.session import MySqlSession

_PACKET_BYTES = 1 << 16
_NO_SHAPE = 1416
_BAD_JSON = range(4035, 4041)


def load(
    session: MySqlSession, table: Sequence[str], columns: Sequence[Column], batches: Iterator[pa.RecordBatch]
) -> None:
    if (first := next(batches, None)) is None:
        return
    [(takes_files, longest)] = session.fetch("SELECT @@local_infile, @@max_allowed_packet")
    parts = (
        [_encode(values, column, session) for values, column in zip(batch.columns, columns, strict=True)]
        for batch in text.in_slices(chain([first], batches))
    )
    try:
        if takes_files:
            _load_data(session, session.quote(*table), columns, parts)
        else:
            _insert(session, session.quote(*table), columns, parts, longest)
    except pymysql.Error as error:
        shapes = [f"column '{column.name}'" for column in columns if column.native and column.native.name in SHAPES]
        if error.args[0] == _NO_SHAPE and shapes:  # The server's message names no column.
            raise DatabaseError(f"{' or '.join(shapes)}: {error.args[1]}", code=str(_NO_SHAPE)) from None
        raise


def _encode(values: pa.Array, column: Column, session: MySqlSession) -> pa.Array:
    if column.native and (column.native.engine, column.native.name) == ("mysql", "year"):
        return pc.ascii_lpad(values.cast(pa.string()), 4, "0")  # The server reads a lone 0 as the year 2000.
    match column.type.kind:
        case Kind.BOOLEAN:
            return values.cast(pa.int8())
        case Kind.FLOAT | Kind.DOUBLE:
            text.refuse_where(pc.invert(pc.is_finite(values)), column, "NaN or infinity", session.dialect)
            return values.cast(pa.float64())
        case Kind.DECIMAL if column.type.scale > 6:
            return text.decimal_text(values)
        case Kind.BINARY:
            return text.to_hex(values)
        case Kind.TIMESTAMP:
            return values.view(pa.timestamp("us"))  # The session's time zone is UTC.
        case Kind.DAY_INTERVAL:
            return values.view(pa.int64())
    return text.to_json(values) if column.type.is_nested else values


def _load_data(session: MySqlSession, table: str, columns: Sequence[Column], parts: Iterator[list[pa.Array]]) -> None:
    """Sends these rows, whichever file the server asks for. No file is opened."""
    names = [session.quote(column.name) for column in columns]
    in_hex = {index: f"@hex{index}" for index, column in enumerate(columns) if column.type.kind is Kind.BINARY}
    fields = ", ".join(in_hex.get(index, name) for index, name in enumerate(names))
    decoding = ", ".join(f"{names[index]} = UNHEX({variable})" for index, variable in in_hex.items())
    connection = session.connection
    connection._execute_command(
        COMMAND.COM_QUERY,
        f"""LOAD DATA LOCAL INFILE 'rows' INTO TABLE {table} CHARACTER SET utf8mb4
            FIELDS TERMINATED BY ',' ENCLOSED BY '"' ESCAPED BY '' LINES TERMINATED BY '\\n' IGNORE 1 LINES
            ({fields}) {decoding and f"SET {decoding}"}""",
    )
    if not connection._read_packet().is_load_local_packet():
        raise RunError(f"{session.dialect} did not ask for the rows to load")
    rows = 0
    try:
        connection.write_packet(b"rows\n")
        for arrays in parts:
            rows += len(arrays[0])
            data = text.to_csv(arrays, null="NULL")
            for start in range(0, len(data), _PACKET_BYTES):
                connection.write_packet(data[start : start + _PACKET_BYTES])
    finally:
        if connection.open:
            connection.write_packet(b"")
            reply = OKPacketWrapper(connection._read_packet())
    _raise_warnings(session, reply.warning_count)
    if reply.affected_rows != rows:
        raise RunError(f"{session.dialect} took {reply.affected_rows} of {rows} rows")


def _raise_warnings(session: MySqlSession, count: int) -> None:
    """MariaDB's first warning about bad JSON names no column. The next names the column's check."""
    listed = list(session.connection.show_warnings() if count else ())
    if len(listed) > 1 and listed[0][1] in _BAD_JSON and (check := re.match(r"CONSTRAINT `.*?\.(.*?)`", listed[1][2])):
        raise DatabaseError(f"column '{check[1]}': {listed[0][2]}", code=str(listed[0][1]))
    session.raise_warnings(count, any_kind=True)


def _insert(
    session: MySqlSession, table: str, columns: Sequence[Column], parts: Iterable[list[pa.Array]], longest: int
) -> None:
    for arrays in parts:
        cells = [piece for pair in zip(arrays, columns, strict=True) for piece in (",", _literals(*pair))]
        rows = text.contents(text.joined(",(", *cells[1:], ")"))[1:]
        statement = f"INSERT INTO {table} ({session.listed(columns)}) VALUES ".encode() + rows
        if len(statement) + 1 < longest:
            session.connection.query(statement)
            session.raise_warnings(session.connection._result.warning_count, any_kind=True)
        elif half := len(arrays[0]) // 2:
            halves = [[values[:half] for values in arrays], [values[half:] for values in arrays]]
            _insert(session, table, columns, halves, longest)
        else:
            raise RunError(f"a row is longer than the {longest} bytes of max_allowed_packet", "Raise that setting.")


def _literals(values: pa.Array, column: Column) -> pa.Array:
    spelt = values.cast(pa.string())
    if column.type.kind is Kind.BINARY:
        spelt = text.joined("X'", spelt, "'")
    elif not column.type.is_integral:
        spelt = text.joined("'", pc.replace_substring(pc.replace_substring(spelt, "\\", "\\\\"), "'", "''"), "'")
    return pc.coalesce(spelt, text.constant("NULL"))
