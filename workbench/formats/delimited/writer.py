"""This module writes CSV and TSV, which DuckDB prints. Null is an empty field, and empty text is ""."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from pathlib import Path

import pyarrow as pa
from sqlglot import exp

from planner.columns.column import Column
from planner.formats import FileFormat
from planner.types import STRING, DataType, Kind
from workbench.formats.delimited.null_rows import marked
from workbench.formats.inference.value_formats import named
from workbench.formats.printing import encode, print_rows
from workbench.formats.schema import FileSchema
from workbench.formats.sql import Node, Value, call, cast, column

_DATES = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y", "ymd": "%Y-%m-%d"}


def write(path: Path, columns: Sequence[Column], batches: Iterable[pa.RecordBatch], format: FileFormat) -> None:
    delimiter, quote = format.delimiter or ("\t" if format.type == "tsv" else ","), format.quote or '"'
    options: dict[str, Value] = {"format": "csv", "header": format.header, "delimiter": delimiter}
    options |= {"quote": quote, "escape": quote, "nullstr": next(iter(format.nulls), "")}
    has_null_row = False

    def watched() -> Iterator[pa.RecordBatch]:
        nonlocal has_null_row
        for batch in batches:
            has_null_row = has_null_row or (format.header and _has_null_row(batch))
            yield batch

    values = [_for_csv(column(each.name), each.type, format) for each in columns]
    printed = print_rows(path, columns, watched(), format, values, options)
    encode(printed, path, format, (lambda header: marked(header, delimiter)) if has_null_row else None)


def stored_options(schema: FileSchema) -> dict[str, str | None]:
    if not schema.dialect:
        return {}
    formats = [named(field.value_format) for field in schema.fields if field.value_format]
    marks = (each.number_format.mark for each in formats if each.number_format and each.number_format.grouped)
    orders = (each.date_format.order for each in formats if each.date_format and "/" in each.date_format.layouts[0])
    return {"delimiter": schema.dialect.delimiter, "decimal": next(marks, None), "date_order": next(orders, None)}


def _has_null_row(batch: pa.RecordBatch) -> bool:
    if not all(values.null_count for values in batch.columns):
        return False
    import pyarrow.compute as pc

    return bool(reduce(pc.and_, map(pc.is_null, batch.columns)).true_count)


def _for_csv(value: Node, type: DataType, format: FileFormat) -> Node:
    if type.is_nested:
        return call("to_json", value)
    if format.decimal == "," and type.is_numeric:
        return call("replace", cast(value, STRING), ".", ",")
    if format.date_order and type.kind in (Kind.DATE, Kind.TIMESTAMP_NTZ):
        clock = call("substr", cast(value.copy(), STRING), 11)
        return exp.DPipe(this=call("strftime", value, _DATES[format.date_order]), expression=clock)
    return call("to_base64", value) if type.kind is Kind.BINARY else value
