"""This module decides in which order targets are written, and in which order connections are committed."""

from collections.abc import Callable, Sequence

from planner.facts import Table
from planner.writes import references
from planner.writes.modes import LoadPhases
from workbench.runtime.writing.cycles import ReferenceCycle
from workbench.runtime.writing.staging import StagedLoad
from workbench.runtime.writing.target import Transaction

PhasesOf = Callable[[StagedLoad, Sequence[Table]], LoadPhases]  # It is also given the tables of the target's cycle.


def parents_first(stagings: Sequence[StagedLoad]) -> list[list[StagedLoad]]:
    """Orders the targets by their foreign keys. Each group is one target, or the targets of a cycle."""
    parents = references.parents_of([staging.target.load.table for staging in stagings])
    return [group for wave in references.waves(stagings, parents) for group in wave]


def change_all(groups: Sequence[Sequence[StagedLoad]], changes_of: PhasesOf) -> None:
    """Clears the children first, then writes the parents first, and then prunes the children first."""
    cycles: dict[int, ReferenceCycle] = {}
    changes: dict[StagedLoad, LoadPhases] = {}
    for at, group in enumerate(groups):
        loads = [staging.target.load for staging in group]
        if len(group) > 1 or references.refers_to(loads[0].table, loads[0].table):
            cycles[at] = ReferenceCycle(group)
        replaced = [load.table for load in loads if at in cycles and load.replaces_all and load.key]
        changes |= {staging: changes_of(staging, replaced) for staging in group}
    for phase, direction in (("clear", -1), ("write", 1), ("prune", -1)):
        for at, group in list(enumerate(groups))[::direction]:
            work = [(staging, getattr(changes[staging], phase)) for staging in group]
            if at in cycles:
                cycles[at].change(work)
            else:
                group[0].change(work[0][1])
    for cycle in cycles.values():
        cycle.verify()
    for staging, each in changes.items():
        staging.run(each.confirm)


def apply_order(transaction: Transaction) -> bool:
    """Sorts last the transactions that cannot roll back a change of a table's definition."""
    dialects = (target.load.dialect for target in transaction.targets)
    return any(dialect and dialect.writes and not dialect.writes.rolls_back_ddl for dialect in dialects)


def commit_order(transaction: Transaction) -> int:
    """Sorts rejects first, since a failed run keeps them anyway, and last what a plain rerun would repeat."""
    loads = [target.load for target in transaction.targets]
    if all(load.holds_rejects for load in loads):
        return 0
    return 1 if any(load.ledger.entries for load in loads) or all(load.mode != "append" for load in loads) else 2
