"""This module has short ways to build the DuckDB expressions that read and write files."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from sqlglot import exp

from planner.dialects.duckdb import DUCKDB
from planner.types import DataType

Node = exp.Expr
Value = Node | str | int | bool | None


def node(value: Value) -> Node:
    return value if isinstance(value, Node) else exp.convert(value)


def call(name: str, *arguments: Value, **options: Value) -> Node:
    """Returns a call of a function exactly as DuckDB names it, which sqlglot leaves alone."""
    named = [exp.EQ(this=exp.var(key), expression=node(value)) for key, value in options.items()]
    return exp.Anonymous(this=name, expressions=[*map(node, arguments), *named])


def column(name: str) -> Node:
    return exp.column(name, quoted=True)


def path(file: Path) -> str:
    """DuckDB takes any path for a pattern."""
    return re.sub(r"[*?\[]", r"[\g<0>]", file.as_posix())


def listed(values: Iterable[Value]) -> Node:
    return exp.Array(expressions=[node(value) for value in values])


def record(fields: Mapping[str, Value]) -> Node:
    pairs = [
        exp.PropertyEQ(this=exp.to_identifier(name, quoted=True), expression=node(value))
        for name, value in fields.items()
    ]
    return exp.Struct(expressions=pairs)


def cast(value: Value, type: DataType) -> Node:
    return exp.Cast(this=node(value), to=exp.DataType(this=exp.DataType.Type.USERDEFINED, kind=type_name(type)))


@lru_cache(1024)
def type_name(type: DataType) -> str:
    return DUCKDB.types.declaration(type)


def text(tree: Node) -> str:
    return tree.sql("duckdb", copy=False)
