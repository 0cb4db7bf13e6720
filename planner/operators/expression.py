import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from planner.applicability import RARE
from planner.columns.column import Column
from planner.columns.patterns import EACH, pattern
from planner.columns.shaping import chosen
from planner.definition import Definition, ExpressionText, InputName, NamePattern, OneOrMore, TypeName
from planner.diagnostics import Problem
from planner.expressions.nodes import Expr, Ref, columns_of
from planner.expressions.resolve import resolve
from planner.operators.base import Operator, Output
from planner.operators.computing import column_for, project
from planner.operators.context import Blocked, Context

_BARE_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Bulk(Definition):
    """One expression for every column that matches, those that appear later included."""

    columns: OneOrMore[NamePattern] = ("*",)
    """Names or patterns."""
    type: TypeName | None = None
    """Matches only columns of this type, or of a family: `numeric`, `integral`, `floating`, `temporal`, `nested`."""
    regex: bool = False
    """Reads the patterns as regular expressions."""
    expression: ExpressionText
    """The new value, in which `_` stands for the column: `trim(_)`."""
    to: str = "$0"
    """The result's name, such as `$0_clean`. By default it replaces the column."""


class ExpressionOperator(Operator):
    """Adds or replaces columns."""

    type: Literal["expression"] = "expression"
    input: InputName
    """The rows to compute from."""
    bulk: Annotated[OneOrMore[Bulk], RARE] = ()
    """Expressions for groups of columns, in order and before `derive`."""
    derive: dict[str, ExpressionText] = {}
    """Each column's name and expression, in order, each seeing those before. A known name is replaced in place."""

    def lower(self, context: Context) -> Output:
        rows = context.input(self.input)
        for index, bulk in enumerate(self.bulk):
            with context.at("bulk", index):
                rows = _apply_bulk(context, rows, bulk)
        derivation = DerivedColumns(context, rows)
        for name, text in self.derive.items():
            with context.attempt("derive", name), derivation.defining(name):
                if _BARE_DATE.fullmatch(text):
                    raise Problem(f"{text} is a subtraction, not a date", f"Write date '{text}'.")
                environment = context.environment(derivation.lookup, derivation.columns)
                derivation.define(name, resolve(text, environment, windows=True))
        context.settle()
        return derivation.output()


def _apply_bulk(context: Context, rows: Output, bulk: Bulk) -> Output:
    with context.at("columns"):
        columns = chosen(rows.scope, bulk.columns, bulk.type, bulk.regex)
    derivation, sources = DerivedColumns(context, rows), dict[str, str]()
    for column in columns:

        def lookup(parts: tuple[str, ...], each: Column = column) -> tuple[Column, tuple[str, ...]]:
            return (each, parts[1:]) if parts[0] == EACH else rows.scope.resolve(parts)

        try:
            expr = resolve(bulk.expression, context.environment(lookup), windows=True)
        except Problem as problem:
            found = problem.diagnostic
            message = f"for '{column.name}' ({column.type}), {found.message}"
            raise Problem(message, found.fix, span=found.span, field=("expression",)) from None
        with context.at("to"):
            names = (pattern(text, bulk.regex).rename(column.name, bulk.to) for text in bulk.columns)
            name = next(filter(None, names), None) or pattern("*").rename(column.name, bulk.to) or column.name
            if (first := sources.setdefault(name.casefold(), column.name)) != column.name:
                raise Problem(f"'{first}' and '{column.name}' would both be named '{name}'", "Put $0 in the name.")
            derivation.define(name, expr)
    return derivation.output()


class DerivedColumns:
    """Columns that are defined in turn. They share a Project until one needs another, so a wide table stays cheap."""

    def __init__(self, context: Context, rows: Output) -> None:
        self._operator, self._scope, self._relation = context.name, rows.scope, rows.relation
        self._replaced: dict[Column, Column] = {}
        self._added: dict[str, Column] = {}
        self._pending: dict[Column, Expr] = {}
        self._failed: set[str] = set()

    @contextmanager
    def defining(self, name: str) -> Iterator[None]:
        """If this column fails, the columns that use it report no further errors."""
        try:
            yield
        except Exception:
            self._failed.add(name.casefold())
            raise

    def lookup(self, parts: tuple[str, ...]) -> tuple[Column, tuple[str, ...]]:
        if (first := parts[0].casefold()) in self._failed:
            raise Blocked
        if first in self._added and (len(parts) == 1 or self._added[first].type.is_nested):
            return self._added[first], parts[1:]
        try:
            column, rest = self._scope.resolve(parts)
        except Problem:
            self._scope.then((*self._scope.columns, *self._added.values())).resolve(parts)  # Its error names new ones.
            raise
        return self._replaced.get(column, column), rest

    def define(self, name: str, expr: Expr) -> None:
        if not name.strip():
            raise Problem("a column needs a name")
        if self._pending and not self._pending.keys().isdisjoint(columns_of(expr)):
            self._flush()
        if known := self._known(name):
            column = self._replaced[known] = column_for(known.name, expr)
        else:
            column = self._added[name.casefold()] = column_for(name, expr)
        self._pending[column] = expr

    def columns(self) -> list[Column]:
        return [*(self._replaced.get(column, column) for column in self._scope.columns), *self._added.values()]

    def output(self) -> Output:
        if self._pending:
            self._flush()
        return Output(self._relation, self._scope.then(self.columns(), self._replaced))

    def _known(self, name: str) -> Column | None:
        # Defining a name that a join made ambiguous says which column is meant from here on.
        is_ambiguous = self._scope.choices(name) and name.casefold() not in map(str.casefold, self._scope.names)
        return None if is_ambiguous else self._scope.get(name)

    def _flush(self) -> None:
        columns = (*self.columns(), *self._scope.hidden)
        definitions = ((column, self._pending.get(column) or Ref(column)) for column in columns)
        self._relation = project(self._relation, definitions, self._operator)
        self._pending = {}
