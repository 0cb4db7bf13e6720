"""This module converts between a driver's Python values and Arrow, and sums rows to check that they arrived."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa

from planner.columns.column import Column
from planner.types import BIGINT, STRING, DataType, Kind
from workbench.base.errors import RunError
from workbench.plugin.arrow import arrow_type
from workbench.plugin.embedded import connect_embedded
from workbench.plugin.sql import text


def _printed(value: Any) -> str:
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, default=_printed, ensure_ascii=False)
    if isinstance(value, bytes):
        return value.decode()
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def _whole(value: Any) -> int:
    if value != int(value):
        raise ValueError(value)
    return int(value)


def _moment(value: Any) -> datetime:
    return value if isinstance(value, datetime) else datetime.fromisoformat(str(value))


def _instant(value: Any) -> datetime:
    return moment if (moment := _moment(value)).tzinfo else moment.replace(tzinfo=UTC)


# Each kind has the class that Arrow takes as it is, and a function for other values, which raises if it would lose any.
_READERS: dict[Kind, tuple[type | None, Callable[[Any], Any]]] = {
    **dict.fromkeys((Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT), (int, _whole)),
    **dict.fromkeys((Kind.FLOAT, Kind.DOUBLE), (float, float)),
    Kind.STRING: (str, _printed),
    Kind.BINARY: (bytes, lambda value: value.encode() if isinstance(value, str) else bytes(memoryview(value))),
    Kind.BOOLEAN: (bool, {0: False, 1: True}.__getitem__),
    Kind.DECIMAL: (Decimal, lambda value: Decimal(str(value))),
    Kind.DATE: (date, lambda value: date.fromisoformat(str(value).removesuffix(" 00:00:00"))),
    Kind.TIMESTAMP_NTZ: (None, lambda value: _moment(value).replace(tzinfo=None)),
    Kind.TIMESTAMP: (None, _instant),
}


def to_batch(rows: Sequence[Sequence[Any]], columns: Sequence[Column]) -> pa.RecordBatch:
    arrays = [_array(values, column) for values, column in zip(zip(*rows, strict=True), columns, strict=False)]
    return pa.RecordBatch.from_arrays(arrays, [column.name for column in columns])


def _array(values: Sequence[Any], column: Column) -> pa.Array:
    taken, convert = _READERS.get(column.type.kind, (None, lambda value: value))
    try:
        if not set(map(type, values)) <= {taken, type(None)}:
            values = [None if value is None else convert(value) for value in values]
        return pa.array(values, arrow_type(column.type))
    except (ValueError, TypeError, KeyError, ArithmeticError, pa.ArrowException) as error:
        raise RunError(f"column '{column.name}' holds a value that is no {column.type}: {error}") from None


def stored_type(type: DataType) -> DataType:
    """Returns the type in which a staging table holds these values."""
    if type.kind in (Kind.MONTH_INTERVAL, Kind.DAY_INTERVAL):
        return BIGINT
    return STRING if type.is_nested or type.kind is Kind.VOID else type


def as_stored(batch: pa.RecordBatch, columns: Sequence[Column]) -> pa.RecordBatch:
    arrays = [
        text.to_json(values) if column.type.is_nested else values.cast(arrow_type(stored_type(column.type)))
        for values, column in zip(batch.columns, columns, strict=True)
    ]
    return pa.RecordBatch.from_arrays(arrays, [f"c{at}" for at in range(len(arrays))])


def checksums(batches: Iterable[pa.RecordBatch]) -> Counter[int]:
    """Returns a sum for each column's place, whatever the order of the rows."""
    sums = Counter[int]()
    with closing(connect_embedded()) as duck:
        for batch in batches:
            rows = duck.from_arrow(batch.rename_columns([f"c{at}" for at in range(batch.num_columns)]))
            sums.update(dict(enumerate(rows.aggregate("sum(hash(COLUMNS(*)))").fetchall()[0])))
    return sums
