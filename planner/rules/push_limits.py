"""This rule takes a limit, with its order, down to the databases that the rows would otherwise leave first.

Limit(Sort(Project[spark_only](x)))  →  Project[spark_only](Limit(Sort(x)))
Limit(UnionAll(a, b))                →  Limit(UnionAll(Limit(a), Limit(b)))
"""

from dataclasses import replace

from planner.expressions.nodes import Ref, SortKey, columns_of, substitute
from planner.placement.homes import Placement
from planner.relations import Join, Limit, Project, Relation, SetOperation, Sort, rewrite, select
from planner.rules.context import Roots, RuleContext


def push_limits(roots: Roots, context: RuleContext) -> Roots:
    return rewrite(roots, lambda node: _pushed(node, context.placement) if isinstance(node, Limit) else node)


def _pushed(node: Limit, placement: Placement) -> Relation:
    if placement.home(node):
        return node
    keys, rows = (node.input.keys, node.input.input) if isinstance(node.input, Sort) else ((), node.input)
    used = columns_of(*(key.expr for key in keys))

    def limited(limit: Limit, below: Relation, order: tuple[SortKey, ...]) -> Limit:
        return replace(limit, input=Sort(below, order, operator=node.input.operator) if order else below)

    def enough_of(below: Relation, order: tuple[SortKey, ...]) -> Relation:
        return _pushed(limited(Limit(below, node.count + node.offset, operator=node.operator), below, order), placement)

    match rows:
        case Project() if all(isinstance(rows.computed.get(column, Ref(column)), Ref) for column in used):
            order = tuple(replace(key, expr=substitute(key.expr, rows.computed)) for key in keys)
            return rows.with_inputs(_pushed(limited(node, rows.input, order), placement))
        case SetOperation(kind="union", all=True):
            parts = []
            for part in rows.parts:
                own = dict(zip(rows.output, map(Ref, part.columns), strict=True))
                order = tuple(replace(key, expr=substitute(key.expr, own)) for key in keys)
                parts.append(select(enough_of(part, order), part.columns))
            return limited(node, rows.with_inputs(*parts), keys)
        case Join(how="left") if used <= set(rows.left.columns):
            return limited(node, rows.with_inputs(enough_of(rows.left, keys), rows.right), keys)
    return node
