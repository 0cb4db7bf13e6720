"""This module converts SQLite's rows to and from Arrow. Each value is a Python object, but the loops are in C."""

from array import array
from collections.abc import Iterator, Sequence
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planner.columns.column import Column
from planner.types import Kind
from workbench.connectors.sqlite.dialect.types import NUMBER_DIGITS, is_long_decimal
from workbench.plugin.arrow import arrow_type
from workbench.plugin.sql import text


def to_arrow(rows: list[tuple[Any, ...]], columns: Sequence[Column]) -> pa.RecordBatch:
    arrays = list(map(_array, zip(*rows, strict=True), columns))
    return pa.RecordBatch.from_arrays(arrays, [column.name for column in columns])


def _array(values: Sequence[Any], column: Column) -> pa.Array:
    stored = set(map(type, values))
    present = None
    if NoneType in stored:
        if len(stored) == 1:
            return pa.nulls(len(values), arrow_type(column.type))
        stored.remove(NoneType)
        objects = np.array(values, object)
        present = np.not_equal(objects, np.array(None))
        objects[~present] = b"" if bytes in stored else 0
        values = objects.tolist()
    kind = column.type.kind
    if stored == {int} and column.type.is_integral:
        integers = text.numbers(np.frombuffer(array("q", values), np.int64), present)
        return text.convert_or_refuse(lambda part: part.cast(arrow_type(column.type)), integers, column)
    if stored == {float} and column.type.is_floating:
        return text.numbers(np.frombuffer(array("d", values)), present).cast(arrow_type(column.type))
    if bytes not in stored and kind is Kind.DECIMAL and not is_long_decimal(column.type):
        return _decimals(np.frombuffer(array("d", values)), present, column)
    if stored != {bytes}:
        spelling = b"%%.%dg" % NUMBER_DIGITS if kind is Kind.DECIMAL else b"%r"
        values = [v if type(v) is bytes else (spelling if type(v) is float else b"%d") % v for v in values]
    return text.parse(text.binary(values, present), column)


def _decimals(values: np.ndarray, present: np.ndarray | None, column: Column) -> pa.Array:
    """Converts doubles to decimals. Each must be very close to the short decimal that it stands for."""
    scaled = values * 10.0**column.type.scale
    units = np.rint(scaled)
    fits = (np.abs(scaled - units) <= np.abs(units) * 1e-14) & (np.abs(units) < 10.0**column.type.precision)
    if not fits.all():
        raise text.conversion_error(column, values[np.argmin(fits)])
    low = units.astype(np.int64)
    buffers = [text.validity(present), pa.py_buffer(np.column_stack((low, low >> 63)))]
    return pa.Array.from_buffers(arrow_type(column.type), len(values), buffers)


def to_rows(batch: pa.RecordBatch, columns: Sequence[Column]) -> Iterator[tuple[Any, ...]]:
    return zip(*(_stored(*pair).to_pylist() for pair in zip(batch.columns, columns, strict=True)), strict=True)


def _stored(values: pa.Array, column: Column) -> pa.Array:
    match column.type.kind:
        case Kind.FLOAT | Kind.DOUBLE:
            text.refuse_where(pc.is_nan(values), column, "NaN", "SQLite")
        case Kind.DECIMAL:
            digits = text.decimal_text(values)
            return digits if is_long_decimal(column.type) else digits.cast(pa.float64())
        case Kind.DATE:
            return values.cast(pa.string())
        case Kind.TIMESTAMP | Kind.TIMESTAMP_NTZ:
            return values.view(pa.timestamp("us")).cast(pa.string())
        case Kind.DAY_INTERVAL:
            return values.view(pa.int64())
    return text.to_json(values) if column.type.is_nested else values
