"""This module orders tables that refer to each other. Parents come first, and the tables of a cycle go together."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from sqlglot import exp

from planner.facts import ForeignKey, Table
from planner.writes import sql
from planner.writes.sql import LoadCheck

Item = TypeVar("Item")


def is_from(key: ForeignKey, table: Table) -> bool:
    """Tells whether the key belongs to this table, or to one of its partitions."""
    return table.path in (key.path, key.root)


def refers_to(child: Table, parent: Table) -> bool:
    return any(is_from(key, child) for key in parent.referenced_by)


def parents_of(tables: Sequence[Table]) -> dict[int, set[int]]:
    """Maps the index of each table to the indexes of the others that it refers to."""
    places: dict[tuple[str, ...], list[int]] = {}
    for at, table in enumerate(tables):
        places.setdefault(table.path, []).append(at)
    parents: dict[int, set[int]] = {at: set() for at in range(len(tables))}
    for at, table in enumerate(tables):
        for path in {path for key in table.referenced_by for path in (key.path, key.root)} - {table.path}:
            for child in places.get(path, ()):
                parents[child].add(at)
    return parents


def waves(items: Sequence[Item], parents: Mapping[int, set[int]]) -> list[list[list[Item]]]:
    """Each wave refers only to the waves before it. A wave holds groups, each one item or the items of a cycle."""
    group_of: dict[int, tuple[int, ...]] = {at: (at,) for at in parents}
    while True:
        sorter = TopologicalSorter[tuple[int, ...]]()
        for at, group in group_of.items():
            sorter.add(group, *{group_of[parent] for parent in parents[at]} - {group})
        try:
            sorter.prepare()
            break
        except CycleError as error:
            merged = tuple(sorted({at for group in error.args[1] for at in group}))
            group_of |= dict.fromkeys(merged, merged)
    found = []
    while ready := sorted(sorter.get_ready()):
        found.append([[items[at] for at in group] for group in ready])
        sorter.done(*ready)
    return found


def refuse_orphans(child: Sequence[str], parent: Sequence[str], pairs: Sequence[tuple[str, str]]) -> LoadCheck:
    """Returns the check of a foreign key that the server would have made."""
    own = [sql.column("child", name) for name, _ in pairs]
    matches = sql.all_of(*(sql.column("child", name).eq(sql.column("parent", other)) for name, other in pairs))
    has_values = (sql.negated(sql.is_null(column.copy())) for column in own)
    is_orphan = sql.all_of(*has_values, exp.Not(this=sql.exists(sql.table(parent, "parent"), matches)))
    message = f"a row of '{child[-1]}' would refer to one that '{parent[-1]}' does not have"
    fix = "Load that row too, or leave out those that refer to it."
    return LoadCheck(
        sql.select(own, sql.table(child, "child"), is_orphan), message, fix, tuple(name for name, _ in pairs)
    )
