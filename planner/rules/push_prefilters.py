"""This rule has a database leave out the rows that a later condition will surely drop, though that one may raise.

Filter[a.n + 1 > 5](a@shop ⋈ b@crm)
    →  Filter[a.n + 1 > 5](Filter[try_add(a.n, 1) > 5 OR try_add(a.n, 1) IS NULL](a)@shop ⋈ b@crm)

A row on which it would raise goes on, and raises only if it is still there when the condition is reached.
"""

from dataclasses import replace

from planner.expressions.build import call
from planner.expressions.logic import any_of, conjuncts
from planner.expressions.nodes import Call, Expr, columns_of, map_children, walk
from planner.expressions.properties import can_raise
from planner.placement.homes import Placement
from planner.relations import Filter, Relation, rewrite
from planner.rules.context import Roots, RuleContext
from planner.rules.predicates import is_movable, restated_below, with_filtered_inputs

_LENIENT = {
    "+": "try_add",
    "-": "try_subtract",
    "*": "try_multiply",
    "/": "try_divide",
    "%": "try_mod",
    "cast": "try_cast",
    "to_date": "try_to_date",
    "to_timestamp": "try_to_timestamp",
}
_MOST_NODES = 40
_MOST_LEVELS = 24  # Each prefilter makes new nodes of all those above it.


def push_prefilters(roots: Roots, context: RuleContext) -> Roots:
    def prefiltered(node: Relation) -> Relation:
        if not isinstance(node, Filter) or context.placement.home(node.input):
            return node
        rows = node.input
        for part in conjuncts(node.condition):
            if not any(column.type.is_floating for column in columns_of(part)):  # A condition can tell 0.0 from -0.0.
                rows = _pushed_down(rows, part, context.placement) or rows
        return node.with_inputs(rows)

    return rewrite(roots, prefiltered)


def _pushed_down(node: Relation, condition: Expr, placement: Placement, level: int = 0) -> Relation | None:
    if level > _MOST_LEVELS or sum(1 for _ in walk(condition)) > _MOST_NODES:
        return None
    if placement.home(node):
        prefilter = _prefilter(condition) if can_raise(condition) else None
        return Filter(node, prefilter) if prefilter and placement.in_database(Filter(node, prefilter)) else None
    below = zip(node.inputs, restated_below(node, condition), strict=True)
    return with_filtered_inputs(
        node, [_pushed_down(child, there, placement, level + 1) if there else None for child, there in below]
    )


def _prefilter(condition: Expr) -> Expr | None:
    attempts: list[Expr] = []

    def lenient(expr: Expr) -> Expr:
        expr = map_children(expr, lenient)
        if not (isinstance(expr, Call) and expr.function in _LENIENT and can_raise(expr)):
            return expr
        if expr.function in "+-*/%" and not all(arg.type.is_numeric for arg in expr.args):
            return expr
        attempts.append(attempt := replace(expr, function=_LENIENT[expr.function]))
        return attempt

    prefilter = any_of([lenient(condition), *(call("isnull", attempt) for attempt in attempts)])
    return prefilter if is_movable(prefilter) else None
