from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from planner.columns.column import Column
from planner.columns.patterns import pattern
from planner.definition import ColumnName, ExpressionText, InputName, OneOrMore
from planner.diagnostics import Problem
from planner.expressions.build import call, literal
from planner.expressions.carried.calls import equal
from planner.expressions.logic import all_of
from planner.expressions.nodes import AggregateCall, Expr, Ref, columns_of, map_children
from planner.expressions.resolve import resolve
from planner.operators.aggregate import group
from planner.operators.base import Operator, Output
from planner.operators.computing import Grouping, column_for, contains, project
from planner.operators.context import Context
from planner.operators.matching import distinct_rows
from planner.operators.questions import RowsIn
from planner.parameters import text_of, typed
from planner.relations import Limit

MAX_VALUES = 1000


class PivotOperator(Operator):
    """Turns the values of one column into columns."""

    type: Literal["pivot"] = "pivot"
    input: InputName
    """The rows to pivot."""
    column: ColumnName
    """The column whose values name the new columns."""
    values: tuple[str, ...] | dict[str, str] | None = None
    """A list of the values, or a mapping from each to its name. Without it they are read from the data, up to 1,000."""
    aggregates: Annotated[dict[str, ExpressionText], Field(min_length=1)]
    """What each new column holds, such as `total: sum(amount)`."""
    group_by: OneOrMore[ExpressionText] | None = None
    """One row results for each of these. By default they are all the columns that are not otherwise used."""
    to: str | None = None
    """The new columns' names: `$1` is the value and `$2` the aggregate. By default `$1`, or `$1_$2` with several."""

    def lower(self, context: Context) -> Output:
        rows, grouping = context.input(self.input), Grouping()
        with context.at("column"):
            column = rows.scope.column(self.column)
            if column.type.is_nested:
                raise Problem(f"'{column.name}' is {column.type}, whose values cannot name columns")
        totals = self._totals(context, rows)
        keys = list(group(context, self.group_by or (), rows.scope, grouping))
        context.settle()
        if self.group_by is None:
            used = columns_of(*totals.values()) | {column}
            keys = [grouping.by(Ref(other), other.name) for other in rows.scope.columns if other not in used]
        definitions: dict[str, tuple[Column, Expr]] = {key.name.casefold(): (key, Ref(key)) for key in keys}
        for value, label in self._values(context, rows, column):
            is_value = call("isnull", Ref(column)) if value is None else equal(Ref(column), literal(value, column.type))
            for total, expr in totals.items():
                name = self._name(label, total)
                if name.casefold() in definitions:
                    fix = "Names ignore case. List `values` with a name for each, or set `to`."
                    raise Problem(f"two columns would be named '{name}'", fix, field=("values",))
                with context.at("aggregates", total):
                    cell = grouping.after(_only_where(expr, is_value), name)
                definitions[name.casefold()] = (column_for(name, cell), cell)
        if not definitions:
            raise Problem(f"'{column.name}' has no values, so there are no columns", "List `values`.")
        relation = project(grouping.over(rows.relation, context.name), definitions.values(), context.name)
        return Output(relation, rows.scope.then(relation.columns, hidden=()))

    def _totals(self, context: Context, rows: Output) -> dict[str, Expr]:
        totals = {}
        for name, text in self.aggregates.items():
            with context.attempt("aggregates", name):
                totals[name] = resolve(text, context.environment(rows.scope), aggregates=True)
                if not contains(totals[name], AggregateCall):
                    raise Problem(f"{text} is no aggregate", f"Write sum({text}) or max({text}), for one.")
        return totals

    def _values(self, context: Context, rows: Output, column: Column) -> list[tuple[Any, str]]:
        if self.values is not None:
            names = self.values if isinstance(self.values, dict) else {text: text for text in self.values}
            with context.at("values"):
                return [(typed(text, column.type).value, name) for text, name in names.items()]
        distinct = distinct_rows(rows.relation, (column,), context.name)
        some = Limit(distinct, MAX_VALUES + 1, operator=context.name)
        found = [value for (value,) in context.facts[RowsIn.of(some)]]
        if len(found) > MAX_VALUES:
            fix = "List the `values` that you want, or filter the input."
            raise Problem(f"'{column.name}' has more than {MAX_VALUES:,} values", fix, field=("column",))
        named = [(value, text_of(value) or "empty") for value in sorted(value for value in found if value is not None)]
        return [*named, (None, "null")] if None in found else named

    def _name(self, label: str, total: str) -> str:
        template = self.to or ("$1" if len(self.aggregates) == 1 else "$1_$2")
        return pattern("*\0*").rename(f"{label}\0{total}", template) or label


def _only_where(expr: Expr, condition: Expr) -> Expr:
    if isinstance(expr, AggregateCall):
        return replace(expr, where=all_of([condition, *([expr.where] if expr.where else [])]))
    return map_children(expr, lambda child: _only_where(child, condition))
