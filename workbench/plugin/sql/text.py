"""This module converts whole columns to and from the text that databases send and take, exactly or with an error."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal, InvalidOperation
from functools import cache

import numpy as np
import pyarrow as pa
from pyarrow import csv

from planner.columns.column import Column
from planner.types import MAX_PRECISION, DataType, Kind
from workbench.base.errors import RunError
from workbench.plugin.arrow import arrow_type

BATCH_BYTES = 1 << 20  # A batch fits in a socket's buffer, so that the server works while we do.

_FIXES = {
    Kind.DECIMAL: "Round it, or cast it to text, in a `query` source.",
    **dict.fromkeys(
        (Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ),
        "Filter such rows out, or replace the value in a `query` source.",
    ),
}


def conversion_error(column: Column, value: object) -> RunError:
    shown = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return RunError(
        f"column '{column.name}' holds '{shown[:80]}', which is no {column.type}", _FIXES.get(column.type.kind)
    )


def binary(values: Sequence[bytes], present: np.ndarray | None = None) -> pa.Array:
    """Builds an array by hand, because `pa.array` would import pandas, which takes longer than a small run."""
    offsets = np.zeros(len(values) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, values), np.int32, len(values)), out=offsets[1:])
    buffers = [validity(present), pa.py_buffer(offsets), pa.py_buffer(b"".join(values))]
    return pa.Array.from_buffers(pa.binary(), len(values), buffers)


def numbers(values: np.ndarray, present: np.ndarray | None = None) -> pa.Array:
    buffers = [validity(present), pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def validity(present: np.ndarray | None) -> pa.Buffer | None:
    return None if present is None or present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))


@cache
def constant(text: str) -> pa.Scalar:
    return binary([text.encode()]).view(pa.string())[0]


def joined(*parts: pa.Array | str) -> pa.Array:
    """Concatenates the parts. The result is null where any part is null."""
    import pyarrow.compute as pc

    return pc.binary_join_element_wise(*(constant(part) if isinstance(part, str) else part for part in (*parts, "")))


def contents(text: pa.Array) -> memoryview:
    """Returns the bytes of all values, end to end."""
    offsets = _offsets(text)
    return memoryview(text.buffers()[2] or b"").cast("B")[offsets[0] : offsets[-1]]


def parse(text: pa.Array, column: Column, type: DataType | None = None) -> pa.Array:
    """Parses a column's text. Where the text holds the column's elements, `type` is their type."""
    return convert_or_refuse(lambda part: _parse(part, type or column.type), text, column)


def convert_or_refuse(convert: Callable[[pa.Array], pa.Array], values: pa.Array, column: Column) -> pa.Array:
    try:
        return convert(values)
    except (pa.ArrowInvalid, InvalidOperation, ValueError):
        while len(values) > 1:
            first, rest = values[: len(values) // 2], values[len(values) // 2 :]
            try:
                convert(first)
                values = rest
            except (pa.ArrowInvalid, InvalidOperation, ValueError):
                values = first
        raise conversion_error(column, values.cast(pa.binary())[0].as_py()) from None


def _parse(text: pa.Array, type: DataType) -> pa.Array:
    if type.kind is Kind.BINARY:
        return text
    text = text.cast(pa.string())
    match type.kind:
        case Kind.VOID:
            return pa.nulls(len(text))
        case Kind.DECIMAL:
            return _decimals(text, type)
        case Kind.TIMESTAMP:
            return text.cast(pa.timestamp("us")).view(arrow_type(type))
        case Kind.FLOAT:
            return text.cast(pa.float64()).cast(pa.float32())
        case Kind.BOOLEAN | Kind.TINYINT | Kind.SMALLINT | Kind.INT | Kind.BIGINT:
            try:
                return text.cast(arrow_type(type))
            except pa.ArrowInvalid:  # A sum of integers may be spelt 3.00.
                return _decimals(text, DataType(Kind.DECIMAL, 19)).cast(pa.int64()).cast(arrow_type(type))
    return text.cast(arrow_type(type))


def _decimals(text: pa.Array, type: DataType) -> pa.Array:
    """Parses decimals with a check, because Arrow silently wraps around past 38 digits, the scale included."""
    if b"e" in bytes(contents(text)).lower():
        text = pa.array([value and f"{Decimal(value):f}" for value in text.to_pylist()], pa.string())
    if len(text) and np.diff(_offsets(text)).max() + type.scale > MAX_PRECISION:
        import pyarrow.compute as pc

        text = without_trailing_zeros(text)
        fits = pc.match_substring_regex(text, rf"^-?0*\d{{0,{type.precision - type.scale}}}(\.\d{{0,{type.scale}}})?$")
        if fits.false_count:
            raise ValueError
    return text.cast(arrow_type(type))


def without_trailing_zeros(text: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    return pc.if_else(pc.match_substring(text, "."), pc.ascii_rtrim(pc.ascii_rtrim(text, "0"), "."), text)


def decimal_text(values: pa.Array) -> pa.Array:
    """Returns decimals as text with all their places. Arrow alone writes 0.00000001 as 1E-8."""
    import pyarrow.compute as pc

    scale = values.type.scale
    if scale <= 6:
        return values.cast(pa.string())
    whole = values.view(pa.decimal128(values.type.precision, 0)).cast(pa.string())
    digits = pc.ascii_lpad(pc.ascii_ltrim(whole, "-"), scale + 1, "0")
    sign = pc.if_else(pc.starts_with(whole, "-"), constant("-"), constant(""))
    return joined(sign, pc.utf8_slice_codeunits(digits, 0, -scale), ".", pc.utf8_slice_codeunits(digits, -scale))


def to_hex(values: pa.Array) -> pa.Array:
    return _rescaled(values, contents(values).hex().encode(), lambda offsets: offsets * 2).view(pa.string())


def from_hex(text: pa.Array) -> pa.Array:
    return _rescaled(text, bytes.fromhex(str(contents(text), "ascii")), lambda offsets: offsets // 2)


def to_json(values: pa.Array) -> pa.Array:
    from workbench.plugin.embedded import connect_embedded

    with connect_embedded() as duck:
        rows = duck.from_arrow(pa.Table.from_arrays([values], ["value"]))
        return rows.select("CAST(to_json(value) AS VARCHAR)").to_arrow_table().column(0).combine_chunks()


def to_csv(columns: Sequence[pa.Array], null: str = "") -> memoryview:
    """Returns the columns as CSV, in which text is always in double quotes and a null never is."""
    sink = pa.BufferOutputStream()
    batch = pa.RecordBatch.from_arrays(columns, [""] * len(columns))
    csv.write_csv(batch, sink, csv.WriteOptions(include_header=False, null_string=null, batch_size=8192))
    return memoryview(sink.getvalue()).cast("B")


def in_slices(batches: Iterator[pa.RecordBatch], size: int = BATCH_BYTES) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        rows = max(
            1, len(batch) * size // max(batch.nbytes, 1), min(1024, size // 1024) if batch.num_columns > 100 else 1
        )
        for start in range(0, len(batch), rows):
            yield batch.slice(start, rows)


def refuse_where(found: pa.Array, column: Column, what: str, system: object) -> None:
    if found.true_count:
        raise RunError(f"column '{column.name}' holds {what}, which {system} cannot store")


def _offsets(values: pa.Array) -> np.ndarray:
    return np.frombuffer(values.buffers()[1], np.int32, len(values) + 1, 4 * values.offset)


def _rescaled(values: pa.Array, data: bytes, rescale: Callable[[np.ndarray], np.ndarray]) -> pa.Array:
    offsets = _offsets(values)
    present = values.is_valid().buffers()[1] if values.null_count else None
    if present and values.offset:
        return _rescaled(pa.concat_arrays([values]), data, rescale)
    buffers = [present, pa.py_buffer(rescale(offsets - offsets[0])), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(values), buffers)
