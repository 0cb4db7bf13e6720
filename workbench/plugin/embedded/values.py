"""This module converts the Arrow that DuckDB gives into the Arrow in which rows travel."""

import numpy as np
import pyarrow as pa

from planner.columns.column import Column
from planner.types import Kind
from workbench.plugin.arrow import arrow_type
from workbench.plugin.sql import text

_INTERVAL = np.dtype([("months", np.int32), ("days", np.int32), ("nanoseconds", np.int64)])
_MICROSECONDS_A_DAY = 86_400_000_000


def from_duckdb(values: pa.Array, column: Column) -> pa.Array:
    if values.type == pa.month_day_nano_interval():
        parts = np.frombuffer(values.buffers()[1], _INTERVAL, len(values), values.offset * _INTERVAL.itemsize)
        present = np.unpackbits(np.frombuffer(values.is_valid().buffers()[1], np.uint8), bitorder="little")
        if column.type.kind is Kind.MONTH_INTERVAL:
            return text.numbers(parts["months"], present[: len(values)])
        span = parts["days"].astype(np.int64) * _MICROSECONDS_A_DAY + parts["nanoseconds"] // 1000
        return text.numbers(span, present[: len(values)]).view(pa.duration("us"))
    if column.type.is_nested and "month_day_nano_interval" in str(values.type):
        return _with_intervals(values, column)
    _refuse_infinity(values, column)
    return values


def _with_intervals(values: pa.Array, column: Column) -> pa.Array:
    """Converts the children of a nested array, since Arrow has no cast for the intervals among them."""
    type, is_struct = column.type, column.type.kind is Kind.STRUCT
    own = values.flatten() if is_struct else values.values.flatten() if type.kind is Kind.MAP else [values.values]
    pairs = zip(own, type.children, strict=True)
    children = [from_duckdb(each, Column(column.name, child)).cast(arrow_type(child)) for each, child in pairs]
    if is_struct:
        return pa.StructArray.from_arrays(children, type.names, mask=values.is_null())
    build = pa.MapArray.from_arrays if type.kind is Kind.MAP else pa.ListArray.from_arrays
    return build(pa.concat_arrays([values.offsets]).cast(pa.int32()), *children, mask=values.is_null())


def _refuse_infinity(values: pa.Array, column: Column) -> None:
    """Refuses an infinite date, which would pass for a date in the year 5881580."""
    if pa.types.is_nested(values.type):
        for child in values.flatten() if pa.types.is_struct(values.type) else [values.values]:
            _refuse_infinity(child, column)
    elif len(values) and (pa.types.is_date32(values.type) or pa.types.is_timestamp(values.type)):
        width = np.dtype(f"int{values.type.bit_width}")
        raw = np.frombuffer(values.buffers()[1], width, len(values), values.offset * width.itemsize)
        if any(values[int(row)].is_valid for row in np.flatnonzero(np.abs(raw) == np.iinfo(width).max)):
            raise text.conversion_error(column, "infinity")
