"""CSV, TSV, JSON and JSON Lines, which DuckDB prints. Null is an empty field, and empty text is ""."""

import codecs
import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
from sqlglot import exp

from planner.columns.column import Column
from planner.formats import JSON_TEXT, Compression, FileFormat
from planner.types import STRING, DataType, Kind
from workbench.base.errors import RunError
from workbench.formats import sql
from workbench.formats.decoding import open_packed
from workbench.formats.delimited.null_rows import marked
from workbench.formats.printing import ROWS, receiving
from workbench.formats.sql import Node, call, cast, column

_DATES = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y", "ymd": "%Y-%m-%d"}
_JSON_LINES: dict[str, sql.Value] = {"format": "csv", "header": False, "quote": "", "escape": "", "delimiter": "\x01"}
_JSON_LIST: dict[str, sql.Value] = {"prefix": "[\n\t", "new_line": ",\n\t", "suffix": "\n]\n"}


def write(path: Path, columns: Sequence[Column], batches: Iterable[pa.RecordBatch], format: FileFormat) -> None:
    printed = path.with_name(path.name + ".printed")
    packed: Compression = "zstd" if format.compression == "zstd" else "none"  # DuckDB's gzip is three times slower
    options: dict[str, sql.Value] = {"compression": packed}
    delimiter = format.delimiter or ("\t" if format.type == "tsv" else ",")
    if format.type in ("json", "jsonl"):
        values = [_for_json(column(each.name), each.type) for each in columns]
        if any(each.native == JSON_TEXT for each in columns):
            values = [_json_object(columns, values)]
            options |= _JSON_LINES | (_JSON_LIST if format.type == "json" else {})
        else:
            options |= {"format": "json", "array": format.type == "json"}
    else:
        values = [_for_csv(column(each.name), each.type, format) for each in columns]
        options |= {
            "format": "csv",
            "header": format.header,
            "delimiter": delimiter,
            "quote": format.quote or '"',
            "escape": format.quote or '"',
            "nullstr": next(iter(format.nulls), ""),
        }
    query = exp.select(
        *(exp.alias_(value, each.name, quoted=True) for value, each in zip(values, columns, strict=False))
    )
    settings = ", ".join(f"{name} {sql.text(sql.node(value))}" for name, value in options.items())
    has_null_row = False

    def watched() -> Iterator[pa.RecordBatch]:
        nonlocal has_null_row
        for batch in batches:
            has_null_row = has_null_row or (options.get("header") is True and _has_null_row(batch))
            yield batch

    with receiving(columns, watched()) as duck:
        rows = sql.text(query.from_(exp.table_(ROWS, quoted=True)))
        duck.execute(f"COPY ({rows}) TO {sql.text(sql.node(str(printed)))} ({settings})")
    if has_null_row or format.encoding not in (None, "utf-8") or format.compression == "gzip":
        _rewrite(
            open_packed(printed, packed),
            path,
            format,
            lambda header: marked(header, delimiter) if has_null_row else header,
        )
        printed.unlink()
    else:
        printed.replace(path)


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


def _for_json(value: Node, type: DataType) -> Node:
    return call("to_base64", value) if type.kind is Kind.BINARY else value


def _json_object(columns: Sequence[Column], values: Sequence[Node]) -> Node:
    """Joins a row's members by hand, since DuckDB would print the numbers in JSON text anew, as doubles."""
    parts: list[sql.Value] = []
    for each, value in zip(columns, values, strict=True):
        text = value if each.native == JSON_TEXT else cast(call("to_json", value), STRING)
        parts += [
            "," if parts else "{",
            json.dumps(each.name, ensure_ascii=False) + ":",
            call("coalesce", text, "null"),
        ]
    return call("concat", *parts, "}")


def _rewrite(printed: BinaryIO, path: Path, format: FileFormat, first_line: Callable[[str], str]) -> None:
    """In the format's encoding and compression, since DuckDB prints only UTF-8."""
    try:
        with (
            TextIOWrapper(printed, "utf-8", newline="") as text,
            open_packed(path, format.compression, "wb") as packed,
        ):
            out = codecs.getwriter(format.encoding or "utf-8")(packed)
            out.write(first_line(text.readline()))
            shutil.copyfileobj(text, out)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise RunError(f"{format.encoding} has no character {character!r}", "Write the file in utf-8.") from None
