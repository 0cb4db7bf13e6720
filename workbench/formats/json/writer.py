"""This module writes JSON and JSON Lines, which DuckDB prints."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa

from planner.columns.column import Column
from planner.formats import JSON_TEXT, FileFormat
from planner.types import BINARY, STRING
from workbench.formats.printing import encode, print_rows
from workbench.formats.sql import Node, Value, call, cast, column

_JSON_LINES: dict[str, Value] = {"format": "csv", "header": False, "quote": "", "escape": "", "delimiter": "\x01"}
_JSON_LIST: dict[str, Value] = {"prefix": "[\n\t", "new_line": ",\n\t", "suffix": "\n]\n"}


def write(path: Path, columns: Sequence[Column], batches: Iterable[pa.RecordBatch], format: FileFormat) -> None:
    values = [call("to_base64", column(each.name)) if each.type == BINARY else column(each.name) for each in columns]
    options: dict[str, Value] = {"format": "json", "array": format.type == "json"}
    if any(each.native == JSON_TEXT for each in columns):
        values, options = [_json_object(columns, values)], _JSON_LINES | (_JSON_LIST if format.type == "json" else {})
    encode(print_rows(path, columns, batches, format, values, options), path, format)


def _json_object(columns: Sequence[Column], values: Sequence[Node]) -> Node:
    """Joins a row's members by hand, since DuckDB would print the numbers in JSON text anew, as doubles."""
    parts: list[Value] = []
    for each, value in zip(columns, values, strict=True):
        text = value if each.native == JSON_TEXT else cast(call("to_json", value), STRING)
        parts += [
            "," if parts else "{",
            json.dumps(each.name, ensure_ascii=False) + ":",
            call("coalesce", text, "null"),
        ]
    return call("concat", *parts, "}")
