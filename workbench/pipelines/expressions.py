"""Conditions and values in the flows' expression language, computed by the embedded DuckDB."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any, NoReturn

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.engines import DUCKDB, Refusal
from planner.expressions.nodes import Expr, Literal, substitute
from planner.expressions.render import Renderer, to_sql
from planner.expressions.resolve import Environment, resolve, resolve_condition
from planner.facts import Facts, Missing
from planner.types import BOOLEAN, DataType
from workbench.errors import RunError
from workbench.pipelines.values import Names, Value

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


@dataclass(frozen=True)
class Compiled:
    sql: str
    type: DataType
    secret: bool


class _Reads(Mapping[str, Literal]):
    """Notes which values an expression reads, so that what is computed from a secret is one too."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._parameters = names.parameters
        self.columns: dict[Column, Expr] = {}
        self.secret = False

    def __getitem__(self, name: str) -> Literal:
        return self._read(self._parameters[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._parameters)

    def __len__(self) -> int:
        return len(self._parameters)

    def column(self, parts: tuple[str, ...]) -> tuple[Column, tuple[str, ...]]:
        if len(parts) == 1 and parts[0] in self._parameters:
            raise Problem(f"'{parts[0]}' is a parameter or variable", f"Write :{parts[0]}.")
        literal = self._read(self._names.dotted(parts))
        column = Column(".".join(parts), literal.type)
        self.columns[column] = literal
        return column, ()

    def _read(self, value: Value) -> Literal:
        self.secret |= value.secret
        return value.literal


def compile_expression(
    text: str, names: Names, functions: Mapping[str, Any], now: datetime, type: DataType | None = None
) -> Compiled:
    """Raises Problem, also for what only Spark could compute."""
    reads = _Reads(names)
    environment = Environment(column=reads.column, parameters=reads, facts=Facts(), now=now, functions=functions)
    fix = "A pipeline starts no Spark for an expression: use another function, or compute the value in a flow."
    try:
        expr = (resolve_condition if type == BOOLEAN else resolve)(text, environment)
        expr = substitute(expr, reads.columns)
        return Compiled(to_sql(Renderer(DUCKDB, _no_columns).value(expr), DUCKDB), expr.type, reads.secret)
    except Missing:
        raise Problem("this uses a function that only Spark has", fix) from None
    except Refusal as refusal:
        raise Problem(refusal.reason, f"Write {refusal.rewrite}." if refusal.rewrite else fix) from None


def compute(compiled: Compiled) -> Value:
    import duckdb

    try:
        with _duck().cursor() as cursor:
            [(value,)] = cursor.execute(f"SELECT {compiled.sql}").fetchall()
    except duckdb.Error as error:
        cause = str(error).splitlines()[0].split(" Error: ", 1)[-1]
        raise RunError("an expression over a secret failed" if compiled.secret else cause) from None
    # A truth value tells next to nothing, and as a secret it would mask every "true" in the output.
    return Value.of(value, compiled.type, compiled.secret and compiled.type != BOOLEAN)


@cache
def _duck() -> DuckDBPyConnection:
    from workbench.connectors.duckdb import connect_embedded

    return connect_embedded()


def _no_columns(column: Column) -> NoReturn:
    raise AssertionError("every name has been replaced by its value")
