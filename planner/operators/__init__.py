"""The operators of a flow, one module each. A new one is its module and a line here."""

from planner.operators.aggregate import AggregateOperator
from planner.operators.base import Operator
from planner.operators.expression import ExpressionOperator
from planner.operators.filter import FilterOperator
from planner.operators.join import JoinOperator
from planner.operators.sort import SortOperator
from planner.operators.source import SourceOperator

OPERATORS: dict[str, type[Operator]] = {
    "source": SourceOperator,
    "filter": FilterOperator,
    "expression": ExpressionOperator,
    "join": JoinOperator,
    "aggregate": AggregateOperator,
    "sort": SortOperator,
}
