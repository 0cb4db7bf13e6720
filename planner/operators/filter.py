from typing import Literal

from planner.definition import ExpressionText, InputName
from planner.operators.base import Operator, Output
from planner.operators.context import Context
from planner.relations import Filter


class FilterOperator(Operator):
    """Keeps the rows for which a condition is true."""

    type: Literal["filter"] = "filter"
    input: InputName
    """The rows to filter."""
    condition: ExpressionText
    """A row for which this is false or null is dropped."""

    def lower(self, context: Context) -> Output:
        rows = context.input(self.input)
        condition = context.condition(self.condition, rows.scope, "condition")
        return Output(Filter(rows.relation, condition, operator=context.name), rows.scope)
