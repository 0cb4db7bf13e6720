import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from planner.applicability import RARE, When
from planner.columns.column import Column
from planner.columns.rules import snake_case
from planner.columns.scope import Scope
from planner.definition import ExpressionText, InputName, OneOrMore
from planner.diagnostics import Problem
from planner.expressions.nodes import AggregateCall, Expr, Ref, map_children
from planner.expressions.nodes import Literal as Constant
from planner.expressions.resolve import resolve
from planner.operators.base import Operator, Output
from planner.operators.computing import Grouping, column_for, contains, project
from planner.operators.context import Blocked, Context
from planner.operators.grouping_sets import GroupingSets, cube, rollup

_ALIASED = re.compile(r"(.*\S)\s+as\s+(?:(\w+)|`([^`]+)`)\s*", re.I | re.S)


def _not_a_mapping(key: Any) -> Any:
    if isinstance(key, Mapping) and key:
        raise ValueError(f"this is a list. Write [{', '.join(f'{text} as {name}' for name, text in key.items())}]")
    return key


GroupKey = Annotated[ExpressionText, BeforeValidator(_not_a_mapping)]


class AggregateOperator(Operator):
    """Gives one row for each group, with its totals."""

    type: Literal["aggregate"] = "aggregate"
    input: InputName
    """The rows to group."""
    group_by: OneOrMore[GroupKey] = ()
    """Columns, or expressions such as `year(day) as year`. Without any, all rows are one group."""
    aggregates: dict[str, ExpressionText] = {}
    """Each new column's name and expression, such as `sum(net)`. One may use those before it."""
    subtotals: Annotated[Literal["rollup", "cube"] | tuple[tuple[str, ...], ...] | None, RARE] = None
    """Also gives totals over fewer keys, in which the other keys are null. `rollup` leaves keys out from the last one
    on, and `cube` in every combination. A list names each set's keys, as in `[[region, year], [region], []]`."""
    grouping_id: Annotated[str | None, When("subtotals"), RARE] = None
    """Adds a column of this name, with a bit for each key that a row's total leaves out. The last key's bit is 1."""

    @model_validator(mode="after")
    def _gives_a_column(self) -> Self:
        if not self.group_by and not self.aggregates:
            raise ValueError("an aggregate needs `group_by`, `aggregates` or both")
        if (self.subtotals and not self.group_by) or (self.grouping_id and not self.subtotals):
            raise ValueError("`subtotals` needs `group_by`, and `grouping_id` needs `subtotals`")
        return self

    def _sets(self, keys: Mapping[Column, Expr]) -> list[list[Expr]]:
        if isinstance(self.subtotals, str):
            return (rollup if self.subtotals == "rollup" else cube)([[key] for key in keys.values()])
        named = Scope(tuple(keys))
        return [[keys[named.column(name)] for name in each] for each in self.subtotals or ()]

    def lower(self, context: Context) -> Output:
        rows, grouping = context.input(self.input), GroupingSets() if self.subtotals else Grouping()
        results = _Results(rows.scope, keys := group(context, self.group_by, rows.scope, grouping))
        context.settle()
        if isinstance(grouping, GroupingSets):
            with context.at("subtotals"):
                grouping.sets = self._sets(keys)
            if self.grouping_id:
                grouping.constants.add(grouping.number)
                with context.at("grouping_id"):
                    results.add(self.grouping_id, grouping.id(), grouping.id())
        for name, text in self.aggregates.items():
            with context.attempt("aggregates", name):
                results.failed.add(name.casefold())
                environment = context.environment(results.lookup, lambda: rows.scope.columns)
                expr = resolve(text, environment, aggregates=True, windows=True)
                results.add(name, grouping.after(results.expand(expr), name), expr)
        context.settle()
        if not grouping.keys and not grouping.measures:
            raise Problem("nothing is aggregated", "Use a function such as sum or count.", field=("aggregates",))
        relation = project(grouping.over(rows.relation, context.name), results.definitions.items(), context.name)
        return Output(relation, rows.scope.then(relation.columns, hidden=()))


def group(context: Context, texts: tuple[str, ...], scope: Scope, grouping: Grouping) -> dict[Column, Expr]:
    """Adds the keys of a `group_by` field, and returns each key's output column with its expression."""
    keys: dict[Column, Expr] = {}
    names = set()
    for index, text in enumerate(texts):
        with context.attempt("group_by", index):
            aliased = None if scope.get(text) else _ALIASED.fullmatch(text)
            expr = context.expression(aliased[1] if aliased else text, scope)
            if isinstance(expr, Constant) and text.isdigit():
                raise Problem(f"'{text}' is a constant, so it groups nothing", "Name the column.")
            name = expr.column.name if isinstance(expr, Ref) else snake_case(text) or "key"
            name = aliased[2] or aliased[3] if aliased else name
            if name.casefold() in names or expr in grouping.keys:
                fix = f"Remove one, or name it: {aliased[1] if aliased else text} as other_name."
                raise Problem(f"'{name}' is grouped twice", fix)
            names.add(name.casefold())
            keys[grouping.by(expr, name).renamed(name)] = expr
    return keys


class _Results:
    """The output columns so far. An input column goes before a result of the same name, as in SQL."""

    def __init__(self, scope: Scope, keys: dict[Column, Expr]) -> None:
        self.scope = scope
        self.definitions: dict[Column, Expr] = {column: Ref(column) for column in keys}
        self.failed: set[str] = set()
        self._written = dict(keys)
        self._by_name = {column.name.casefold(): column for column in keys}

    def add(self, name: str, grouped: Expr, written: Expr) -> None:
        if name.casefold() in self._by_name:
            raise Problem(f"there is already a column '{name}'", "Give the aggregate another name.")
        column = self._by_name[name.casefold()] = column_for(name, grouped)
        self.definitions[column], self._written[column] = grouped, self.expand(written)
        self.failed.discard(name.casefold())

    def lookup(self, parts: tuple[str, ...]) -> tuple[Column, tuple[str, ...]]:
        try:
            return self.scope.resolve(parts)
        except Problem:
            if column := self._by_name.get(parts[0].casefold()):
                return column, parts[1:]
            if len(self.failed) > 1 and parts[0].casefold() in self.failed:
                raise Blocked from None
            raise

    def expand(self, expr: Expr, aggregated: bool = False) -> Expr:
        """Restates an expression over the input's columns alone."""
        if isinstance(expr, Ref):
            written = self._written.get(expr.column, expr)
            if aggregated and contains(written, AggregateCall):
                raise Problem(f"'{expr.column.name}' is an aggregate already", "Aggregate it in another operator.")
            return written
        return map_children(expr, lambda child: self.expand(child, aggregated or isinstance(expr, AggregateCall)))
