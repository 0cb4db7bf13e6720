"""The operators of a flow, one module each. A new one is its module and a line here."""

from planner.operators.aggregate import AggregateOperator
from planner.operators.base import Operator
from planner.operators.check import CheckOperator
from planner.operators.distinct import DistinctOperator
from planner.operators.expression import ExpressionOperator
from planner.operators.filter import FilterOperator
from planner.operators.flatten import FlattenOperator
from planner.operators.join import JoinOperator
from planner.operators.lookup import LookupOperator
from planner.operators.pivot import PivotOperator
from planner.operators.python import PythonOperator
from planner.operators.sets import IntersectOperator, MinusOperator, UnionOperator
from planner.operators.sort import SortOperator
from planner.operators.source import SourceOperator
from planner.operators.split import SplitOperator
from planner.operators.sql import SqlOperator
from planner.operators.subflow import FlowOperator
from planner.operators.target import TargetOperator
from planner.operators.unpivot import UnpivotOperator

OPERATORS: dict[str, type[Operator]] = {
    "source": SourceOperator,
    "target": TargetOperator,
    "filter": FilterOperator,
    "expression": ExpressionOperator,
    "join": JoinOperator,
    "lookup": LookupOperator,
    "aggregate": AggregateOperator,
    "sort": SortOperator,
    "distinct": DistinctOperator,
    "union": UnionOperator,
    "minus": MinusOperator,
    "intersect": IntersectOperator,
    "split": SplitOperator,
    "check": CheckOperator,
    "pivot": PivotOperator,
    "unpivot": UnpivotOperator,
    "flatten": FlattenOperator,
    "sql": SqlOperator,
    "python": PythonOperator,
    "flow": FlowOperator,
}
