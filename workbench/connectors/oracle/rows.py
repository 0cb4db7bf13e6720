"""Between the driver's data frames and the Arrow in which rows travel. Numbers go as text, which loses no digit."""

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
    """The driver would make a double of a computed NUMBER, drop a zone, and cut a time to the digits declared."""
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
        # Copied, so as not to rely on the driver minding where a slice begins.
        arrays = [pa.concat_arrays([_encode(*pair)]) for pair in zip(batch.columns, columns, strict=True)]
        for values, column in zip(arrays, columns, strict=True):
            if values.type == pa.string() and "UTF8" not in character_set:
                _refuse_foreign_letters(values, column, character_set)
        yield pa.Table.from_arrays(arrays, [column.name for column in columns])


def _refuse_foreign_letters(values: pa.Array, column: Column, character_set: str) -> None:
    """The server would store a question mark for each. Of a set that Python lacks, only ASCII is trusted."""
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
        case Kind.DATE | Kind.TIMESTAMP:  # the session's zone is UTC
            return values.cast(pa.timestamp("us"))
        case Kind.DAY_INTERVAL:
            return values.view(pa.int64())
    return text.to_json(values) if column.type.is_nested else values
