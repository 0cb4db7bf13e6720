from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from planner.definition import InputName, OneOrMore, SortKeyText
from planner.operators.base import Operator, Output
from planner.operators.context import Context
from planner.relations import Limit, Sort


class SortOperator(Operator):
    """Orders rows, and can keep only the first."""

    type: Literal["sort"] = "sort"
    input: InputName
    """The rows to order."""
    by: OneOrMore[SortKeyText] = ()
    """Columns or expressions, each with an optional `desc` and `nulls first` or `nulls last`. Nulls are smallest."""
    limit: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    """Keeps this many rows."""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.by and self.limit is None:
            raise ValueError("a sort needs `by`, `limit` or both")
        return self

    def lower(self, context: Context) -> Output:
        rows = context.input(self.input)
        relation = rows.relation
        if self.by:
            relation = Sort(relation, context.sort_keys(self.by, rows.scope, "by"), operator=context.name)
        if self.limit is not None:
            relation = Limit(relation, self.limit, operator=context.name)
        return Output(relation, rows.scope)
