from typing import Annotated, Literal, Self

from pydantic import model_validator

from planner.applicability import When
from planner.definition import ExpressionText, InputName, OneOrMore, SortKeyText
from planner.expressions.carried.keys import group_key
from planner.expressions.nodes import Expr
from planner.operators.base import Operator, Output
from planner.operators.computing import column_for, require_comparable
from planner.operators.context import Context
from planner.operators.matching import distinct_rows, first_of_each
from planner.operators.ordering import natural_order


class DistinctOperator(Operator):
    """Drops repeated rows, or keeps the first row of each key."""

    type: Literal["distinct"] = "distinct"
    input: InputName
    """The rows."""
    by: OneOrMore[ExpressionText] = ()
    """The key: columns or expressions. Without one, rows must be equal in every column."""
    order_by: Annotated[OneOrMore[SortKeyText], When("by")] = ()
    """Which row is first, such as `updated_at desc`. By default a sort upstream decides, or else the values."""

    @model_validator(mode="after")
    def _orders_a_key(self) -> Self:
        if self.order_by and not self.by:
            raise ValueError("`order_by` picks one row of each key, so it needs `by`")
        return self

    def lower(self, context: Context) -> Output:
        rows = context.input(self.input)
        if not self.by:
            relation = distinct_rows(rows.relation, rows.scope.columns, context.name)
            return Output(relation, rows.scope.then(rows.scope.columns, hidden=()))
        keys: list[Expr] = []
        for index, text in enumerate(self.by):
            with context.attempt("by", index):
                keys.append(group_key(context.expression(text, rows.scope)))
                require_comparable([column_for(text, keys[-1])])
        order = context.sort_keys(self.order_by, rows.scope, "order_by") or natural_order(rows)
        return Output(first_of_each(rows.relation, keys, order, context.name), rows.scope)
