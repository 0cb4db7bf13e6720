"""A trial is the SQL that tries one candidate on the probes of its signature. Its parts can share queries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, cycle
from typing import Any

from sqlglot import exp

from planner.columns.column import Column
from planner.expressions.nodes import AggregateCall, Expr, Literal, WindowCall, columns_of, walk
from planner.probing.answers import is_same, normalized
from planner.probing.dialect import ProbedDialect
from planner.probing.probes import RAISES, Probe, probes
from planner.probing.probes.shapes import SHAPES, keeps_order
from planner.probing.probes.table import SIZE, VALUES, resolved
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.render import Renderer, to_sql
from planner.sql.expressions.templates import Tree, fill, is_condition
from planner.sql.queries.builder import QueryBuilder
from planner.sql.queries.constants import table_of
from planner.types import BOOLEAN, INT, DataType
from planner.writes import sql

Rows = Sequence[Sequence[Any]]
_MOST_RAISING = 4  # Each input that must raise costs a query.
_TABLE = "probe"


@dataclass(frozen=True, eq=False)
class Query:
    """A probe that is a query of its own. Without a `judge`, it must raise."""

    text: str
    sql: str
    judge: Callable[[Rows], str | None] | None = None  # This returns what is wrong with the rows.


@dataclass(frozen=True)
class Source:
    """The rows that a SELECT reads, and how the server is thought to write a table of constants."""

    lists_values: bool
    dummy_table: str | None
    key: str = "id"  # With `g` the rows are grouped by that column, and with `0` there are none.


@dataclass(frozen=True, eq=False)
class Selected:
    """A probe that is one value of a SELECT. Those with an equal `source` share a query."""

    text: str
    tree: Tree
    type: DataType
    expected: dict[Any, Any]  # The keys are the rows' ids, or the groups.
    inputs: dict[str, list[Tree]]  # These columns of constants have a cell for each row.
    source: Source


Part = Query | Selected


def parts_of(signature: str, dialect: ProbedDialect) -> list[Part]:
    """Returns the trial of the dialect's present choice. A probe that the form itself refuses is left out."""
    if (own := dialect.own_probes(signature)) is not None:
        return list(own)
    parts: list[Part] = []
    refusal = Refusal("no probe covers these types")
    for probe in probes().get(signature, ()):
        try:
            parts += _of_shape(probe, dialect) if probe.text in SHAPES else _of_expression(probe, dialect)
        except Refusal as found:
            if found.is_unproven:  # Other calls of the signature may do without that part, and would go untried.
                raise
            refusal = found
    if not any(isinstance(part, Selected) or part.judge for part in parts):
        raise refusal
    return parts


def shared_query(parts: Sequence[Selected], dialect: Dialect) -> str:
    inputs = {name: cells for part in parts for name, cells in part.inputs.items()}
    return _select([part.tree for part in parts], inputs, parts[0].source, dialect)


def difference(part: Selected, found: dict[Any, Any]) -> str | None:
    """Returns the first of a server's answers that is not Spark's."""
    for key, wanted in part.expected.items():
        with suppress(ValueError, TypeError, ArithmeticError):
            if key in found and is_same(wanted, normalized(found[key], part.type), part.type):
                continue
        return f"{part.text} gives {found.get(key)!r} where Spark gives {wanted!r}"
    return None


def gives(text: str, types: Sequence[DataType], *rows: Sequence[Any], in_order: bool = False) -> Callable[[Rows], Any]:
    """Returns a judge that asks for just these rows."""

    def judge(found: Rows) -> str | None:
        with suppress(ValueError, TypeError, ArithmeticError):
            theirs, ours = ([tuple(map(normalized, row, types)) for row in each] for each in (found, rows))
            is_equal = len(theirs) == len(ours) and all(map(is_same, chain(*theirs), chain(*ours), cycle(types)))
            if is_equal or (not in_order and Counter(theirs) == Counter(ours)):
                return None
        return f"{text} gives other rows than in Spark"

    return judge


def _of_shape(probe: Probe, dialect: Dialect) -> list[Part]:
    signature, shape = SHAPES[probe.text]
    text = to_sql(QueryBuilder(dialect).query(shape())[0], dialect)
    return [Query(signature, text, gives("its query", (INT, INT), *probe.answers, in_order=keeps_order(signature)))]


def _of_expression(probe: Probe, dialect: Dialect) -> Iterable[Part]:
    expr = resolved(probe.text)
    for column in (column for column in columns_of(expr) if not _can_hold(column, SIZE - 1, dialect)):
        raise Refusal(f"it has no type that has been seen to behave as Spark's {column.type}")
    if not any(isinstance(node, AggregateCall | WindowCall) for node in walk(expr)):
        return _of_scalar(probe, expr, dialect)
    whole = _selected(probe.text, expr, dialect, frozenset(), {})
    keys = ("g", "0") if isinstance(expr, AggregateCall) else ("id",)
    parts = [replace(whole, source=replace(whole.source, key=key)) for key in keys]
    if probe.answers == RAISES:
        return [Query(probe.text, shared_query(parts[:1], dialect))]
    answers = ({key: normalized(value, expr.type) for key, value in pairs} for pairs in probe.answers)
    return [replace(part, expected=expected) for part, expected in zip(parts, answers, strict=True)]


def _of_scalar(probe: Probe, expr: Expr, dialect: Dialect) -> Iterable[Part]:
    """A row is left out if the server cannot hold its values. One that raises is null in the query that is shared."""
    rows, columns = range(SIZE), columns_of(expr)
    absent = {row for row in rows for column in columns if not _can_hold(column, row, dialect)}
    raising = [row for row in rows if probe.answers[row] == RAISES and row not in absent]
    left_out = frozenset((*absent, *raising))
    expected = {row + 1: normalized(probe.answers[row], expr.type) for row in rows if row not in left_out}
    yield _selected(probe.text, expr, dialect, left_out, expected)
    for row in raising[: _MOST_RAISING - 1] + raising[_MOST_RAISING - 1 :][-1:]:
        # Beside a row of nulls, the values are a column, which the server cannot take for a constant.
        alone = _selected(probe.text, expr, dialect, frozenset(rows) - {row}, {})
        inputs = {name: [cells[row], cells[-1]] for name, cells in alone.inputs.items()}
        values = ", ".join(repr(VALUES[column.name][row]) for column in sorted(columns, key=lambda c: c.id))
        yield Query(f"{probe.text} of {values}", _select([alone.tree], inputs, alone.source, dialect))


def _selected(text: str, expr: Expr, dialect: Dialect, nulls: frozenset[int], expected: dict[Any, Any]) -> Selected:
    can, inputs = dialect.capabilities, {}

    def column_sql(column: Column) -> Tree:
        name = f"{column.name}_{sum(1 << row for row in nulls):x}" if nulls else column.name
        if name not in inputs:
            values = (None if row in nulls else value for row, value in enumerate(VALUES[column.name]))
            inputs[name] = [_cell(value, column.type, dialect) for value in values]
        stored = exp.column(name, _TABLE)
        return stored if can.boolean_values or column.type != BOOLEAN else exp.Paren(this=stored.eq(1))

    renderer = Renderer(dialect, column_sql)
    if can.boolean_values or expr.type != BOOLEAN:
        tree = renderer.value(expr)
    else:
        tree = renderer.tree(expr)
        if not is_condition(tree):
            raise Refusal("it has no boolean values, only conditions")
        tree = fill("CASE WHEN :c THEN 1 WHEN NOT (:c) THEN 0 END", dialect.sqlglot, lambda *_: tree.copy())
    return Selected(text, tree, expr.type, expected, inputs, Source(can.lists_values, can.dummy_table))


def _cell(value: Any, type: DataType, dialect: Dialect) -> Tree:
    if type == BOOLEAN and not dialect.capabilities.boolean_values:
        return exp.Null() if value is None else exp.Literal.number(int(value))
    return dialect.literals.constant(Literal(value, type))


def _can_hold(column: Column, row: int, dialect: Dialect) -> bool:
    try:
        _cell(VALUES[column.name][row], column.type, dialect)
    except Refusal:
        return False
    return True


def _select(values: Sequence[Tree], inputs: dict[str, list[Tree]], source: Source, dialect: Dialect) -> str:
    size = min(map(len, inputs.values()), default=SIZE)
    columns = {name: [exp.convert(value) for value in VALUES[name][:size]] for name in ("id", "g")} | inputs
    rows = [[cell.copy() for cell in row] for row in zip(*columns.values(), strict=True)]
    table = sql.subquery(table_of(rows, list(columns), source.lists_values, source.dummy_table), _TABLE)
    key = exp.convert(0) if source.key == "0" else sql.column(_TABLE, source.key)
    named = {f"v{at}": value.copy() for at, value in enumerate((key, *values))}
    query = sql.select(named, table, sql.column(_TABLE, "id") < 0 if source.key == "0" else None)
    return to_sql(query.group_by(key, copy=False) if source.key == "g" else query, dialect)
