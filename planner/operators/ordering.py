"""This module decides which row is first where the user has not said."""

from planner.diagnostics import Problem
from planner.expressions.carried.keys import tie_breaker
from planner.expressions.nodes import Expr, Ref, SortKey, children, map_children
from planner.operators.base import Output
from planner.relations import Filter, Limit, Project, Relation, Shared, Sort


def natural_order(rows: Output) -> tuple[SortKey, ...]:
    """Returns the order of a sort upstream, or else one by every column, so that each engine picks the same row."""
    by_value = (SortKey(tie_breaker(Ref(column))) for column in rows.scope.columns if not column.type.is_nested)
    return _sorted_by(rows.relation) or tuple(by_value)


def _sorted_by(relation: Relation) -> tuple[SortKey, ...]:
    above: list[Relation] = []
    while isinstance(relation, Filter | Limit | Project | Shared):
        above.append(relation)
        relation = relation.input
    keys = relation.keys if isinstance(relation, Sort) else ()
    try:
        for node in reversed(above) if keys else ():
            if isinstance(node, Project | Shared):
                known: dict[Expr, Expr] = {expr: Ref(column) for column, expr in node.definitions}
                keys = tuple(SortKey(_restated(key.expr, known), key.descending, key.nulls_first) for key in keys)
    except KeyError:
        raise Problem("the input is sorted by a column that has been replaced since", "Give `order_by`.") from None
    return keys


def _restated(expr: Expr, known: dict[Expr, Expr]) -> Expr:
    if isinstance(expr, Ref) or (expr in known and children(expr)):
        return known[expr]
    return map_children(expr, lambda child: _restated(child, known))
