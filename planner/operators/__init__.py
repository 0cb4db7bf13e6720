"""This package holds the operators of a flow. A new one needs its own module and a line here."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name

from planner.operators.base import Operator

_CLASSES = {
    "source": "source:SourceOperator",
    "target": "target:TargetOperator",
    "filter": "filter:FilterOperator",
    "expression": "expression:ExpressionOperator",
    "join": "join:JoinOperator",
    "lookup": "lookup:LookupOperator",
    "aggregate": "aggregate:AggregateOperator",
    "sort": "sort:SortOperator",
    "distinct": "distinct:DistinctOperator",
    "union": "sets:UnionOperator",
    "minus": "sets:MinusOperator",
    "intersect": "sets:IntersectOperator",
    "split": "split:SplitOperator",
    "check": "check:CheckOperator",
    "pivot": "pivot:PivotOperator",
    "unpivot": "unpivot:UnpivotOperator",
    "flatten": "flatten:FlattenOperator",
    "sql": "sql:SqlOperator",
    "python": "python:PythonOperator",
    "flow": "subflow:FlowOperator",
}


class _Operators(Mapping[str, type[Operator]]):
    """Each operator is imported when a flow first has one, which keeps a small run's start short."""

    def __getitem__(self, kind: str) -> type[Operator]:
        operator: type[Operator] = resolve_name(f"{__name__}.{_CLASSES[kind]}")
        return operator

    def __iter__(self) -> Iterator[str]:
        return iter(_CLASSES)

    def __len__(self) -> int:
        return len(_CLASSES)


OPERATORS: Mapping[str, type[Operator]] = _Operators()
