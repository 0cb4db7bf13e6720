from dataclasses import replace
from typing import Literal, Self

from pydantic import model_validator

from planner.columns.column import Column
from planner.columns.joining import JoinNames
from planner.columns.scope import Scope
from planner.definition import ExpressionText, InputName
from planner.expressions.build import call
from planner.expressions.carried.calls import aligned
from planner.expressions.nodes import Ref
from planner.operators.base import Operator, Output
from planner.operators.computing import column_for
from planner.operators.context import Context
from planner.relations import Join, JoinKind, Relation, extend


class JoinOperator(Operator):
    """Pairs the rows of two inputs."""

    type: Literal["join"] = "join"
    left: InputName
    """The first input."""
    right: InputName
    """The second input."""
    how: JoinKind = "inner"
    """`semi` keeps the left rows that have a match and `anti` those that have none, both with the left columns only."""
    condition: ExpressionText | None = None
    """Which rows match, such as `orders.customer_id = customers.id`. Only `cross` goes without."""

    @model_validator(mode="after")
    def _has_condition(self) -> Self:
        if not self.condition and self.how != "cross":
            raise ValueError("'condition' is missing. To pair every row with every row, write `how: cross`")
        return self

    def lower(self, context: Context) -> Output:
        left, right = context.input(self.left), context.input(self.right)
        names = JoinNames(left.scope, right.scope, self.left, self.right)
        condition = context.condition(self.condition, names.scope(), "condition") if self.condition else None
        how = "inner" if condition and self.how == "cross" else self.how
        return joined(Join(left.relation, right.relation, how, condition, operator=context.name), names)


def joined(join: Join, names: JoinNames, relation: Relation | None = None) -> Output:
    """Returns a join's rows under their names. `relation` stands in for the join, and has at least its columns."""
    if join.how in ("semi", "anti"):
        return Output(join, names.left)
    names.equate(join.condition)
    relation = relation or join
    keys: dict[Column, Column] = {}
    present = {column: column for column in join.columns}
    if join.how == "right":
        keys = {left: present[right] for right, left in names.keys.items()}
    elif join.how == "full" and names.keys:
        sides = {left: aligned([Ref(present[left]), Ref(present[right])]) for right, left in names.keys.items()}
        either = {left: call("coalesce", *values) for left, values in sides.items()}
        keys = {left: column_for(left.name, expr) for left, expr in either.items()}
        for right, left in names.keys.items():
            if left.native == right.native:
                keys[left] = replace(keys[left], native=left.native)
        relation = extend(join, ((keys[left], expr) for left, expr in either.items()), join.operator)
    scope = names.scope(join.columns, keys)
    return Output(relation, _without_twins(scope, names) if join.how == "inner" else scope)


def _without_twins(scope: Scope, names: JoinNames) -> Scope:
    """Equal keys of one type are one column, so that either's qualified name outlives a grouping by it."""
    twins = {right: left for right, left in names.keys.items() if left.type == right.type}
    return replace(scope, hidden=tuple(column for column in scope.hidden if column not in twins), successors=twins)
