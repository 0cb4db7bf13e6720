from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import model_validator

from planner.applicability import When
from planner.columns.column import Column
from planner.columns.joining import JoinNames
from planner.definition import ExpressionText, InputName, OneOrMore, SortKeyText
from planner.diagnostics import Problem
from planner.expressions.build import aggregate, call, literal
from planner.expressions.logic import TRUE
from planner.expressions.nodes import Ref, SortKey, columns_of
from planner.operators.base import Operator, Output
from planner.operators.computing import Grouping
from planner.operators.context import Context
from planner.operators.join import joined
from planner.operators.matching import JoinKeys, first_match
from planner.operators.ordering import natural_order
from planner.relations import Aggregate, Filter, Join, Relation


class LookupOperator(Operator):
    """Adds to each row the columns of its match in another input."""

    type: Literal["lookup"] = "lookup"
    input: InputName
    """The rows."""
    lookup: InputName
    """Where their matches are."""
    condition: ExpressionText
    """Which rows match."""
    many: Literal["fail", "first", "last", "all"] = "fail"
    """What a row with several matches does."""
    order_by: Annotated[OneOrMore[SortKeyText], When("many", "first", "last")] = ()
    """The order of matches, for `first` and `last`. By default a sort upstream decides, or else the values."""
    missing: Literal["keep", "drop", "fail"] = "keep"
    """What a row without a match does. `keep` gives it nulls."""

    @model_validator(mode="after")
    def _order_is_used(self) -> Self:
        if self.order_by and self.many == "fail":
            raise ValueError("`order_by` picks one of several matches, so it needs `many: first` or `many: last`")
        return self

    def lower(self, context: Context) -> Output:
        rows, table = context.input(self.input), context.input(self.lookup)
        join, names = self._join(context, rows, table)
        keys = JoinKeys.of(join.condition or TRUE, join.right)
        may_repeat = self.many == "fail" and not (keys and keys.are_unique_in(join.right))
        if may_repeat:
            self._forbid_many(context, *self._join(context, rows.shared(), table.shared()))
        if self.missing == "fail":
            self._forbid_missing(context, *self._join(context, rows.shared(), table.shared()))
        if may_repeat or self.missing == "fail":
            rows, table = rows.shared(), table.shared()
            join, names = self._join(context, rows, table)
        if self.many in ("fail", "all"):
            return joined(join, names)
        return joined(join, names, first_match(join, self._order(context, table, names)))

    def _join(self, context: Context, rows: Output, table: Output) -> tuple[Join, JoinNames]:
        names = JoinNames(rows.scope, table.scope, self.input, self.lookup)
        condition = context.condition(self.condition, names.scope(), "condition")
        how: Literal["inner", "left"] = "inner" if self.missing == "drop" else "left"
        return Join(rows.relation, table.relation, how, condition, operator=context.name), names

    def _order(self, context: Context, table: Output, names: JoinNames) -> tuple[SortKey, ...]:
        def lookup(parts: tuple[str, ...]) -> tuple[Column, tuple[str, ...]]:
            try:
                return names.right.resolve(parts)
            except Problem:
                return names.scope().resolve(parts)

        order = context.sort_keys(self.order_by, lookup, "order_by") or natural_order(table)
        if self.many == "last":
            return tuple(SortKey(key.expr, not key.descending, not key.nulls_first) for key in order)
        return order

    def _forbid_many(self, context: Context, join: Join, names: JoinNames) -> None:
        grouping, shown = Grouping(), _compared(join, names)
        count = grouping.after(aggregate("count"), "matches")
        is_many = call(">", count, literal(1))
        offenders: Relation
        if keys := JoinKeys.of(join.condition or TRUE, join.right):
            groups, found = keys.grouped(join.right, grouping, context.name)
            repeated = Filter(groups, is_many, operator=context.name)
            offenders = Join(join.left, repeated, "inner", found, operator=context.name)
        else:
            alike = tuple(grouping.key(Ref(column)) for column in shown or names.left.columns[:1])
            left = Aggregate(join.left, alike, (), operator=context.name)  # Such rows have the same matches.
            pairs = replace(join, left=left, how="inner")
            offenders = Filter(grouping.over(pairs, context.name), is_many, operator=context.name)
        message = f"a row of '{self.input}' has several matches in '{self.lookup}'"
        fix = "Narrow the condition, or choose with `many: first`, `last` or `all`."
        context.forbid(offenders, [*shown, *columns_of(count)], message, fix, on_samples=True)

    def _forbid_missing(self, context: Context, join: Join, names: JoinNames) -> None:
        message = f"a row of '{self.input}' has no match in '{self.lookup}'"
        fix = "Add the match, or write `missing: keep` or `missing: drop`."
        context.forbid(replace(join, how="anti"), _compared(join, names) or names.left.columns[:1], message, fix)


def _compared(join: Join, names: JoinNames) -> list[Column]:
    used = columns_of(*join.expressions)
    return [column for column in names.left.reachable if column in used]
