"""What a rule may consult."""

from dataclasses import dataclass

from planner.placement.estimates import Estimates
from planner.placement.sites import Placement
from planner.relations import Relation

Roots = tuple[Relation, ...]


@dataclass(frozen=True)
class Context:
    sites: Placement
    estimates: Estimates
