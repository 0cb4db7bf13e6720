"""This module holds what a rule may consult."""

from dataclasses import dataclass

from planner.placement.estimates import Estimates
from planner.placement.homes import Placement
from planner.relations import Relation

Roots = tuple[Relation, ...]


@dataclass(frozen=True)
class RuleContext:
    placement: Placement
    estimates: Estimates
