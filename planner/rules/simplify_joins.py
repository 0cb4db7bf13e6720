"""This rule leaves the later rules fewer kinds of join to think of.

Join[right](a, b)  →  Join[left](b, a)          Join[cross](a, b)  →  Join[inner](a, b)
"""

from dataclasses import replace

from planner.relations import Join, Relation, rewrite, select
from planner.rules.context import Roots, RuleContext


def simplify_joins(roots: Roots, context: RuleContext) -> Roots:
    return rewrite(roots, simplified)


def simplified(node: Relation) -> Relation:
    match node:
        case Join(how="right"):
            return select(replace(node, left=node.right, right=node.left, how="left"), node.columns)
        case Join(how="cross"):
            return replace(node, how="inner")
    return node
