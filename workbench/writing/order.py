"""In which order targets are written, and connections applied and committed."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from planner.writes import tables
from workbench.writing.staging import Staging
from workbench.writing.target import Transaction


def parents_first(stagings: Sequence[Staging]) -> list[Staging]:
    """By their foreign keys; in the flow's order where those run in a circle."""

    def is_parent(parent: Staging, child: Staging) -> bool:
        table, path = parent.target.load.table, child.target.load.table.path
        return path != table.path and any(key.path == path for key in table.referenced_by)

    try:
        parents = {child: [parent for parent in stagings if is_parent(parent, child)] for child in stagings}
        return list(TopologicalSorter(parents).static_order())
    except CycleError:
        return list(stagings)


def turn_to_apply(transaction: Transaction) -> bool:
    """Last come those that cannot take back a change of a table's definition."""
    return any(each.load.engine and not tables.rolls_back_ddl(each.load.engine) for each in transaction.targets)


def turn_to_commit(transaction: Transaction) -> int:
    """Rejects commit first, as a failed run keeps them anyway; last comes what a plain rerun would repeat."""
    loads = [target.load for target in transaction.targets]
    if all(load.holds_rejects for load in loads):
        return 0
    return 1 if any(load.entries for load in loads) or all(load.mode != "append" for load in loads) else 2
