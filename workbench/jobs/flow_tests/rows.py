"""This module converts the rows in a test's file to typed values."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from planner.columns.column import Column
from planner.diagnostics import FieldPath, Problem, suggest
from planner.parameters import typed
from planner.types import DataType, Kind
from workbench.jobs.flow_tests.definition import Row
from workbench.project import Document
from workbench.project.reading import Node


def read_rows(document: Document, section: str, name: str, types: Mapping[str, DataType]) -> list[Row]:
    """Returns the typed rows. They are read from the YAML's nodes, which tell the word null from the text "null"."""
    node = document.root.children()[section].children()[name]
    within: FieldPath = () if isinstance(node.value, list) else ("rows",)
    rows = []
    for index, row in (node.children()["rows"] if within else node).children().items():
        try:
            rows.append(_fields(row, types))
        except Problem as problem:
            raise problem.within(*within, index) from None
    return rows


def _fields(node: Node, types: Mapping[str, DataType]) -> Row:
    spellings, row = {name.casefold(): name for name in types}, {}
    for key, child in node.children().items():
        try:
            if (name := spellings.get(str(key).casefold())) is None:
                raise Problem(f"there is no column '{key}'", suggest(str(key), types, "columns"))
            row[name] = _value(child, types[name])
        except Problem as problem:
            raise problem.within(key) from None
    return row


def _value(node: Node, type: DataType) -> Any:
    match type.kind, node.value:
        case _, None | "null" | "NULL" if not node.style:
            return None
        case Kind.ARRAY, list(items):
            return [_value(item, type.children[0]) for item in items]
        case Kind.MAP, dict(entries):
            key_type, value_type = type.children
            return [(typed(key, key_type).value, _value(value, value_type)) for key, value in entries.items()]
        case Kind.STRUCT, dict():
            return dict.fromkeys(type.names) | _fields(node, dict(zip(type.names, type.children, strict=True)))
        case _, str(text):
            return typed(text, type).value
    raise Problem(f"this is not a value of type {type}")


def write_rows(path: Path, types: Mapping[str, DataType], rows: list[Row]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from workbench.plugin.arrow import arrow_schema

    pq.write_table(pa.Table.from_pylist(rows, arrow_schema(Column(*column) for column in types.items())), path)
