"""This rule has a database compute only those groups of an aggregate that a join will use.

few ⋈ Aggregate[key](many)  →  few ⋈ Aggregate[key](many ⋉ few)

A correlated subquery is lowered to such a join. Across systems, `send_keys` has the same effect.
"""

from planner.columns.column import Column
from planner.expressions.build import call
from planner.expressions.logic import all_of, conjuncts
from planner.expressions.nodes import Ref
from planner.relations import Aggregate, Filter, Join, Project, Relation, Scan, Shared, equated, nodes, rewrite, share
from planner.rules.context import Roots, RuleContext
from planner.rules.predicates import is_movable

_FEWEST_ROWS = 100_000  # A smaller input is grouped sooner than the database is asked.
_LARGEST_SHARE = 0.05


def reduce_aggregates(roots: Roots, context: RuleContext) -> Roots:
    def reduced(node: Relation) -> Relation:
        if not (isinstance(node, Join) and node.how in ("inner", "left", "semi", "anti")):
            return node
        pairs = (equated(part, node) for part in conjuncts(node.condition))
        keys = {b.column: a.column for a, b in filter(None, pairs) if isinstance(a, Ref) and isinstance(b, Ref)}
        grouped, keys = _aggregate_below(node.right, keys)
        if not (grouped and keys and _is_repeatable(node.left) and context.placement.in_database(node)):
            return node
        many = context.estimates.rows(grouped.input)
        if many < _FEWEST_ROWS or (context.estimates.told(node.left) or many) > many * _LARGEST_SHARE:
            return node
        joined, wanted = share(node.left), share(node.left)
        theirs = {origin: own for own, origin in wanted.aliases}
        matches = all_of(call("=", Ref(key), Ref(theirs[other])) for key, other in keys.items())
        fewer = grouped.with_inputs(Join(grouped.input, wanted, "semi", matches, operator=node.operator))
        left = Project(joined, tuple((origin, Ref(own)) for own, origin in joined.aliases))
        [right] = rewrite([node.right], lambda each: fewer if each is grouped else each)
        result = node.with_inputs(left, right)
        return result if context.placement.in_database(result) else node

    return rewrite(roots, reduced)


def _aggregate_below(node: Relation, keys: dict[Column, Column]) -> tuple[Aggregate | None, dict[Column, Column]]:
    """Returns the aggregate that gives a relation's rows, and those of the keys that it groups by."""
    while isinstance(node, Project | Filter):
        if isinstance(node, Project):
            defined = dict(node.definitions)
            keys = {own.column: other for key, other in keys.items() if isinstance(own := defined.get(key), Ref)}
        node = node.input
    if not isinstance(node, Aggregate):
        return None, {}
    return node, {key: other for key, other in keys.items() if key in node.keys}


def _is_repeatable(node: Relation) -> bool:
    """Tells whether the rows are the same each time, since a database may compute them for each use."""
    return all(
        isinstance(each, Scan | Filter | Project | Join | Shared) and all(map(is_movable, each.expressions))
        for each in nodes(node)
    )
