from typing import Annotated, Literal

from pydantic import Field, field_validator

from planner.columns.column import Column
from planner.definition import ExpressionText, InputName
from planner.expressions.build import call
from planner.expressions.nodes import Expr, Ref, substitute
from planner.expressions.properties import is_volatile
from planner.operators.base import Operator, Output
from planner.operators.computing import column_for, is_true
from planner.operators.context import Context
from planner.relations import Filter, extend

UNMATCHED = "unmatched"


class SplitOperator(Operator):
    """Sends rows to ports by conditions. The port `unmatched` gets the rest."""

    type: Literal["split"] = "split"
    input: InputName
    """The rows to split."""
    conditions: Annotated[dict[str, ExpressionText], Field(min_length=1)]
    """Each port's name and condition, in order."""
    strategy: Literal["first", "all"] = "first"
    """Whether a row goes to the first port whose condition is true, or to all such."""

    @field_validator("conditions")
    @classmethod
    def _are_port_names(cls, conditions: dict[str, str]) -> dict[str, str]:
        for port in conditions:
            if port == UNMATCHED:
                raise ValueError("the port `unmatched` is always there, and takes no condition")
            if not port.strip() or "." in port:
                raise ValueError(f"'{port}' cannot name a port. Use letters, digits and underscores")
        return conditions

    @property
    def ports(self) -> tuple[str, ...]:
        return (*self.conditions, UNMATCHED)

    def lower(self, context: Context) -> dict[str, Output]:
        rows = context.input(self.input)
        conditions: dict[str, Expr] = {}
        for port, text in self.conditions.items():
            with context.attempt("conditions", port):
                conditions[port] = context.condition(text, rows.scope)
        context.settle()
        rows = _decided_once(context, rows, conditions)
        outputs, misses = {}, list[Expr]()
        for port, condition in conditions.items():
            outputs[port] = _filtered(context, rows, [*misses, condition] if self.strategy == "first" else [condition])
            misses.append(call("not", is_true(condition)))
        return outputs | {UNMATCHED: _filtered(context, rows, misses)}


def _decided_once(context: Context, rows: Output, conditions: dict[str, Expr]) -> Output:
    """With `rand() < 0.8`, every port must see the same draw."""
    drawn: list[tuple[Column, Expr]] = []
    for port, condition in conditions.items():
        if is_volatile(condition):
            drawn.append((column_for(port, condition), condition))
            conditions[port] = Ref(drawn[-1][0])
    return Output(extend(rows.relation, drawn, context.name), rows.scope) if drawn else rows


def _filtered(context: Context, rows: Output, conditions: list[Expr]) -> Output:
    """Stacks one Filter on another, so that a condition never raises for a row that an earlier port took."""
    use, aliases = rows.shared_with_aliases()
    relation = use.relation
    for condition in conditions:
        relation = Filter(relation, substitute(condition, aliases), operator=context.name)
    return Output(relation, use.scope)
