"""This module plans pushdown to the target: where a write's large input lives there, the small ones are sent over."""

from collections.abc import Callable

from planner.placement.estimates import Estimates
from planner.placement.homes import Placement, is_constant
from planner.relations import Once, Relation, nodes, stand_in


def inputs_to_send(root: Relation, placement: Placement, estimates: Estimates) -> set[Relation]:
    """Returns the relations to send to the target so that the rest runs there, or none if that gains nothing."""
    place, top = placement.target(root), root.inputs[0]
    if place is None or placement.home(top) or not place.dialect.capabilities.temporary_tables:
        return set()
    touches: set[Relation] = set()  # These relations have some of their rows in the target's database.
    for node in nodes(top):
        if placement.home(node) == place or (not isinstance(node, Once) and touches.intersection(node.inputs)):
            touches.add(node)
    if top not in touches:
        return set()
    mixed = [node for node in touches if placement.home(node) != place]
    sent = {child for node in mixed for child in node.inputs if child not in touches and not is_constant(child)}
    residents = {child for node in mixed for child in node.inputs if placement.home(child) == place}
    if not sent or not all(place.dialect.types.holds(column.type) for node in sent for column in node.columns):
        return set()
    estimates.require(top)
    if sum(map(estimates.rows, sent)) > sum(map(estimates.rows, residents)):
        return set()
    trial = replaced(top, sent, stand_in)
    return set() if placement.refusal(trial, place) else sent


def replaced(top: Relation, old: set[Relation], new: Callable[[Relation], Relation]) -> Relation:
    done: dict[Relation, Relation] = {}

    def visit(node: Relation) -> Relation:
        if node not in done:
            done[node] = new(node) if node in old else node.with_inputs(*map(visit, node.inputs))
        return done[node]

    return visit(top)
