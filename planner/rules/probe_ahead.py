"""A probed server is asked about all of a flow's forms at once, so that they share their queries."""

from planner.facts import SystemOf
from planner.relations import Relation, Scan, nodes
from planner.rules.context import Roots, RuleContext


def probe_ahead(roots: Roots, context: RuleContext) -> Roots:
    sources: dict[Relation, frozenset[str]] = {}

    def connections(node: Relation) -> frozenset[str]:
        if node not in sources:
            own = [node.entity.connection] if isinstance(node, Scan) else []
            sources[node] = frozenset(own).union(*map(connections, node.inputs))
        return sources[node]

    below = [node for node in nodes(*roots) if node not in roots]
    for name in {node.entity.connection for node in below if isinstance(node, Scan)}:
        if dialect := context.placement.facts[SystemOf(name)].dialect:
            dialect.foresee(node for node in below if connections(node) == {name})
    return roots
