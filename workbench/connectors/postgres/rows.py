"""This module converts Arrow batches to and from the formats of COPY.

In CSV the server parses each value by its column's own type. The binary format is faster, but its bytes would be taken
for a value of any type of their size, so it serves only columns of exactly the encoder's types.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pyarrow as pa
from psycopg.postgres import types as postgres_types
from pyarrow import csv

from planner.columns.column import Column
from planner.sql.native_types import NativeTypes
from planner.types import STRING, DataType, Kind, array
from workbench.base.errors import RunError
from workbench.connectors.postgres.copying import ResultField
from workbench.plugin.arrow import arrow_schema, arrow_type
from workbench.plugin.sql import text

_READ_AS_TEXT = (Kind.VOID, Kind.DECIMAL, Kind.BINARY, Kind.ARRAY)
_BINARY_TYPES = {
    Kind.BOOLEAN: ("bool",),
    Kind.SMALLINT: ("int2",),
    Kind.INT: ("int4",),
    Kind.BIGINT: ("int8",),
    Kind.FLOAT: ("float4",),
    Kind.DOUBLE: ("float8",),
    Kind.DECIMAL: ("numeric",),
    Kind.STRING: ("text", "varchar", "bpchar"),
    Kind.BINARY: ("bytea",),
    Kind.DATE: ("date",),
    Kind.TIMESTAMP_NTZ: ("timestamp",),
    Kind.TIMESTAMP: ("timestamptz",),
}


def readable(sql: str, columns: Sequence[Column]) -> str:
    """Returns the query with its arrays as JSON, which Arrow can parse."""
    if all(column.type.kind is not Kind.ARRAY for column in columns):
        return sql
    names = [f"c{index}" for index in range(len(columns))]
    values = (
        f"'{{\"v\":' || COALESCE(to_json({name}::text[])::text, 'null') || '}}'" if column.type.is_nested else name
        for name, column in zip(names, columns, strict=True)
    )
    return f"SELECT {', '.join(values)} FROM (\n{sql}\n) AS t ({', '.join(names)})"


class CsvDecoder:
    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.names = [str(index) for index in range(len(columns))]

    def __call__(self, chunk: bytearray) -> pa.RecordBatch:
        direct = [column.type.kind not in _READ_AS_TEXT for column in self.columns]
        try:
            arrays = self._split(chunk, direct)
        except pa.ArrowInvalid:  # The slow path can name the column and the value.
            direct = [False] * len(direct)
            arrays = self._split(chunk, direct)
        values = [
            values if is_done else decode(values, column, column.type)
            for values, column, is_done in zip(arrays, self.columns, direct, strict=True)
        ]
        return pa.RecordBatch.from_arrays(values, self.names)

    def _split(self, chunk: bytearray, direct: list[bool]) -> list[pa.Array]:
        types = [
            arrow_type(column.type if is_direct else STRING)
            for column, is_direct in zip(self.columns, direct, strict=True)
        ]
        table = csv.read_csv(
            # The chunk starts on a second line, or its first value would lose a leading U+FEFF.
            pa.BufferReader(b"\n" + chunk),
            csv.ReadOptions(column_names=self.names, skip_rows=1, use_threads=False, block_size=len(chunk) + 2),
            csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types=dict(zip(self.names, types, strict=True)),
                null_values=[""],
                true_values=["t"],
                false_values=["f"],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
                check_utf8=False,  # The server has checked it.
            ),
        )
        return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]


def decode(values: pa.Array, column: Column, type: DataType) -> pa.Array:
    import pyarrow.compute as pc

    match type.kind:
        case Kind.BINARY:
            return text.from_hex(pc.ascii_ltrim(values, "\\x"))
        case Kind.BOOLEAN:
            return pc.starts_with(values, "t")
        case Kind.TIMESTAMP:
            return text.parse(pc.replace_substring(values, "+00", ""), column, type)
        case Kind.ARRAY:
            lists = _lists(values, column)
            elements = decode(lists.values, column, type.children[0])
            return pa.ListArray.from_arrays(lists.offsets, elements, mask=lists.is_null())
    return text.parse(values, column, type)


def _lists(documents: pa.Array, column: Column) -> pa.Array:
    from pyarrow import json

    lines = text.contents(text.joined(documents, "\n"))
    schema = pa.schema([("v", arrow_type(array(STRING)))])
    try:
        whole = json.ReadOptions(use_threads=False, block_size=len(lines) + 1)
        return json.read_json(pa.BufferReader(lines), whole, json.ParseOptions(schema)).column(0).combine_chunks()
    except pa.ArrowInvalid:
        fix = "Cast it to text in a `query` source."
        raise RunError(f"column '{column.name}' holds an array of several dimensions", fix) from None


def takes_binary(column: Column, field: ResultField) -> bool:
    # An open numeric would keep the zeros of Arrow's scale.
    is_padded = column.type.kind is Kind.DECIMAL and field.modifier < 0
    return not is_padded and any(
        postgres_types[name].oid == field.type for name in _BINARY_TYPES.get(column.type.kind, ())
    )


def to_binary(batches: Iterator[pa.RecordBatch], columns: Sequence[Column]) -> Iterator[bytes]:
    from pgpq import ArrowToPostgresBinaryEncoder

    encoder = ArrowToPostgresBinaryEncoder(arrow_schema(columns))
    yield encoder.write_header()
    for batch in text.in_slices(batches):
        _refuse_nul(batch.columns, columns)
        yield encoder.write_batch(batch)
    yield encoder.finish()


def to_csv(batches: Iterator[pa.RecordBatch], columns: Sequence[Column], types: NativeTypes) -> Iterator[memoryview]:
    for batch in text.in_slices(batches):
        arrays = [_encode(values, column, types) for values, column in zip(batch.columns, columns, strict=True)]
        _refuse_nul(arrays, columns)
        yield text.to_csv(arrays)


def _refuse_nul(arrays: Sequence[pa.Array], columns: Sequence[Column]) -> None:
    for values, column in zip(arrays, columns, strict=True):
        if values.type == pa.string() and b"\0" in bytes(text.contents(values)):
            import pyarrow.compute as pc

            text.refuse_where(pc.match_substring(values, "\0"), column, "a NUL character", "PostgreSQL")


def _encode(values: pa.Array, column: Column, types: NativeTypes) -> pa.Array:
    match column.type.kind:
        case Kind.DECIMAL if types.staging_declaration(column) == "numeric":
            return text.without_trailing_zeros(text.decimal_text(values))
        case Kind.BINARY:
            return text.joined("\\x", text.to_hex(values))
        case Kind.TIMESTAMP:
            return values.view(pa.timestamp("us"))  # The session's time zone is UTC.
        case Kind.MONTH_INTERVAL:
            return text.joined(values.cast(pa.string()), " months")
        case Kind.DAY_INTERVAL:
            return text.joined(values.view(pa.int64()).cast(pa.string()), " microseconds")
        case Kind.ARRAY if types.holds(column.type):
            return _array_literals(values, column, types)
    return text.to_json(values) if column.type.is_nested else values


def _array_literals(lists: pa.Array, column: Column, types: NativeTypes) -> pa.Array:
    import pyarrow.compute as pc

    lists = pa.concat_arrays([lists])  # A slice still has the elements of the whole array.
    elements = _encode(lists.values, replace(column, type=column.type.children[0], native=None), types)
    escaped = pc.replace_substring_regex(elements.cast(pa.string()), r'["\\]', r"\\\0")
    quoted = pc.coalesce(text.joined('"', escaped, '"'), text.constant("NULL"))
    listed = pa.ListArray.from_arrays(lists.offsets, quoted, mask=lists.is_null())
    return text.joined("{", pc.binary_join(listed, text.constant(",")), "}")
