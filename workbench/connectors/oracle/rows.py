"""This module converts between the driver's data frames and Arrow. Numbers go as text, which loses no digit."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import oracledb
import pyarrow as pa
import pyarrow.compute as pc

from planner.columns.column import Column
from planner.types import Kind
from workbench.base.errors import RunError
from workbench.plugin.sql import text


def readable(name: str, type: Any) -> str:
    """Returns the SQL that reads a column exactly. The driver would round a NUMBER, drop a zone or cut a time short."""
    if type is oracledb.DB_TYPE_NUMBER:
        return f"TO_CHAR({name}, 'TM9')"
    if type in (oracledb.DB_TYPE_TIMESTAMP_TZ, oracledb.DB_TYPE_TIMESTAMP_LTZ):
        return f"CAST(SYS_EXTRACT_UTC({name}) AS TIMESTAMP(6))"
    return f"CAST({name} AS TIMESTAMP(6))" if type is oracledb.DB_TYPE_TIMESTAMP else name


def decode(frame: Any, columns: Sequence[Column]) -> Iterator[pa.RecordBatch]:
    for batch in pa.RecordBatchReader.from_stream(frame):
        arrays = [
            text.parse(values, column) if pa.types.is_large_string(values.type) else values
            for values, column in zip(batch.columns, columns, strict=True)
        ]
        yield pa.RecordBatch.from_arrays(arrays, [column.name for column in columns])


def encode(batches: Iterator[pa.RecordBatch], columns: Sequence[Column], character_set: str) -> Iterator[pa.Table]:
    for batch in text.in_slices(batches):
        # The arrays are copied, because the driver may ignore where a slice begins.
        arrays = [pa.concat_arrays([_encode(*pair)]) for pair in zip(batch.columns, columns, strict=True)]
        for values, column in zip(arrays, columns, strict=True):
            if values.type == pa.string() and "UTF8" not in character_set:
                _refuse_foreign_letters(values, column, character_set)
        yield pa.Table.from_arrays(arrays, [column.name for column in columns])


def _refuse_foreign_letters(values: pa.Array, column: Column, character_set: str) -> None:
    """Refuses letters that the server would store as question marks. If Python lacks the set, only ASCII passes."""
    found = re.search(r"MSWIN(\d+)$|ISO8859P(\d+)$", character_set)
    codec = "ascii" if not found else f"cp{found[1]}" if found[1] else f"iso8859-{found[2]}"
    try:
        str(text.contents(values), "utf-8").encode(codec)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        raise RunError(f"column '{column.name}' holds '{letter}', which {character_set} may not have") from None


def _encode(values: pa.Array, column: Column) -> pa.Array:
    match column.type.kind:
        case Kind.STRING | Kind.BINARY:
            is_empty = pc.invert(pc.binary_length(values).cast(pa.bool_()))
            text.refuse_where(is_empty, column, "an empty value (as against a null)", "Oracle")
        case Kind.VOID:
            return values.cast(pa.string())
        case Kind.BOOLEAN:
            return values.cast(pa.int64())
        case Kind.DECIMAL:
            return text.decimal_text(values)
        case Kind.DATE | Kind.TIMESTAMP:  # The session's time zone is UTC.
            return values.cast(pa.timestamp("us"))
        case Kind.DAY_INTERVAL:
            return values.view(pa.int64())
    return text.to_json(values) if column.type.is_nested else values
