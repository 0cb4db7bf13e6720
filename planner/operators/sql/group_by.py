"""This module reads a GROUP BY that has ROLLUP, CUBE or grouping sets."""

from collections.abc import Callable
from itertools import chain, product
from math import prod

from sqlglot import exp

from planner.diagnostics import Problem
from planner.expressions.nodes import Expr
from planner.operators.grouping_sets import MOST_SETS, GroupingSets, cube, rollup
from planner.operators.sql.names import CannotLower, only_has

_MAKERS = {exp.Rollup: rollup, exp.Cube: cube}


def has_sets(group: exp.Expr | None) -> bool:
    if group is None:
        return False
    is_listed = any(isinstance(each, exp.Rollup | exp.Cube | exp.GroupingSets) for each in group.expressions)
    return is_listed or any(map(group.args.get, ("rollup", "cube", "grouping_sets")))


def grouping_sets(group: exp.Expr, resolve: Callable[[exp.Expr], Expr]) -> GroupingSets:
    """The keys are in the order of their first mention, which is that of the bits of `grouping_id`."""
    only_has(group, "expressions", "rollup", "cube", "grouping_sets")
    keys: list[Expr] = []

    def part(tree: exp.Expr) -> list[Expr]:
        found = list(map(resolve, tree.expressions if isinstance(tree, exp.Tuple) else [tree.unnest()]))
        keys.extend(found)
        return found

    def sets_of(tree: exp.Expr) -> list[list[Expr]]:
        if isinstance(tree, exp.GroupingSets):
            return [each for inner in tree.expressions for each in sets_of(inner)]
        if isinstance(tree, exp.Rollup | exp.Cube):  # WITH ROLLUP has no keys of its own.
            return _MAKERS[type(tree)](list(map(part, tree.expressions or group.expressions)))
        return [part(tree)]

    trailing = [each for name in ("rollup", "cube", "grouping_sets") for each in group.args.get(name) or ()]
    if len(trailing) > 1 or (trailing and isinstance(trailing[0], exp.GroupingSets) and group.expressions):
        raise CannotLower("this form of GROUPING SETS")
    factors = list(map(sets_of, trailing or group.expressions))
    if prod(map(len, factors)) > MOST_SETS:
        raise CannotLower(f"more than {MOST_SETS} grouping sets")
    grouping = GroupingSets(sets=[list(chain(*each)) for each in product(*factors)])
    try:
        for key in keys:
            grouping.by(key)
    except Problem:
        raise CannotLower("a constant, volatile or specially typed key of grouping sets") from None
    return grouping
