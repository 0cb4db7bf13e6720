"""What a rule may consult."""

from dataclasses import dataclass

from planner.placement.estimates import Estimates
from planner.placement.sites import Sites
from planner.relations import Relation

Roots = tuple[Relation, ...]


@dataclass(frozen=True)
class Context:
    sites: Sites
    estimates: Estimates
