"""This rule keeps a full join in a database that has none.

Join[full](a, b)  →  UnionAll(Join[left](a, b), Join[anti](b, a) padded with nulls)
"""

from planner.columns.column import Column
from planner.expressions.nodes import Expr, Literal, Ref, substitute
from planner.relations import Join, JoinKind, Project, Relation, SetOperation, rewrite, share
from planner.rules.compute_once import is_repeatable
from planner.rules.context import Roots, RuleContext


def expand_full_joins(roots: Roots, context: RuleContext) -> Roots:
    placement = context.placement

    def change(node: Relation) -> Relation:
        if not (isinstance(node, Join) and node.how == "full"):
            return node
        if placement.home(node) or not (placement.common_home(node) and is_repeatable(node)):
            return node
        parts = (_part(node, node.left, node.right, "left"), _part(node, node.right, node.left, "anti"))
        union = SetOperation(parts, node.columns, "union", all=True, operator=node.operator)
        return union if placement.home(union) else node

    return rewrite(roots, change)


def _part(node: Join, kept: Relation, other: Relation, how: JoinKind) -> Project:
    sides = share(kept), share(other)
    aliases: dict[Column, Expr] = {own: Ref(alias) for side in sides for alias, own in side.aliases}
    joined = Join(*sides, how, node.condition and substitute(node.condition, aliases), operator=node.operator)
    missing = set(other.columns) if how == "anti" else set()
    return Project(
        joined, tuple((c.fresh(), Literal(None, c.type) if c in missing else aliases[c]) for c in node.columns)
    )
