"""This module compares the lineage of two states of a workspace, and finds all that the differences reach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from planner.diagnostics import Diagnostic
from planner.graphs import reachable
from workbench.jobs.lineage.graph import ColumnName, LineageGraph, TableLoad
from workbench.project.table_names import TableName

Kind = Literal["added", "removed", "rows", "unknown", "gained", "lost", "retyped", "recomputed"]
End = TableName | ColumnName  # A table stands for the choice of its rows.


@dataclass(frozen=True)
class Change:
    """One difference in what a flow writes. The kinds from `gained` on are of one column, and the others of a table."""

    flow: str
    table: TableName
    kind: Kind
    column: str | None = None
    before: str | None = None  # These are the column's types.
    after: str | None = None
    reaches: tuple[End, ...] = ()

    def as_json(self) -> dict[str, object]:
        return {**vars(self), "table": str(self.table), "reaches": list(map(str, self.reaches))}


@dataclass(frozen=True)
class Impact:
    revision: str
    changed: list[str]  # The files of these flows differ.
    affected: list[str]  # The files of these flows are the same, but what they write may differ, or they fail.
    files: list[str]  # These are all the definitions and settings that differ.
    changes: list[Change]
    broken: dict[str, tuple[Diagnostic, ...]]  # These flows have errors that they did not have.

    def as_json(self) -> dict[str, object]:
        return {**vars(self), "changes": [change.as_json() for change in self.changes]}


def impact(
    revision: str, before: LineageGraph, after: LineageGraph, changed: Sequence[str], files: Sequence[str]
) -> Impact:
    old, new = _by_place(before), _by_place(after)
    followers = _followers([*before.loads, *after.loads])
    changes, reached_flows = [], set()
    for place in sorted(old.keys() | new.keys()):
        for change, starts in _differences(old.get(place), new.get(place)):
            reached = reachable(starts, lambda end: (later for later, _ in followers.get(end, ())))
            reached_flows |= {change.flow, *(flow for end in reached for _, flow in followers.get(end, ()))}
            rows = {end for end in reached if isinstance(end, TableName)}
            ends = (end for end in reached if isinstance(end, TableName) or end.table not in rows)
            others = (end for end in ends if getattr(end, "table", end) != change.table)
            changes.append(replace(change, reaches=tuple(sorted(others, key=str))))
    broken = {}
    for flow, errors in after.errors.items():
        known = {error.message for error in before.errors.get(flow, ())}
        if fresh := tuple(error for error in errors if error.message not in known):
            broken[flow] = fresh
    affected = (reached_flows | broken.keys()) - set(changed)
    # A flow that cannot be traced may write anything, if it was edited or if what it reads has changed.
    for load in after.loads:
        if load.logic is None and load.flow in {*changed, *affected}:
            reached = reachable([load.table], lambda end: (later for later, _ in followers.get(end, ())))
            affected |= {flow for end in reached for _, flow in followers.get(end, ())} - set(changed)
    return Impact(revision, sorted(changed), sorted(affected), sorted(files), changes, broken)


def _by_place(graph: LineageGraph) -> dict[tuple[str, TableName, int], TableLoad]:
    """A flow may write one table twice, so its loads of a table are numbered."""
    found: dict[tuple[str, TableName, int], TableLoad] = {}
    for load in graph.loads:
        number = next(at for at in range(len(found) + 1) if (load.flow, load.table, at) not in found)
        found[load.flow, load.table, number] = load
    return found


def _followers(loads: Sequence[TableLoad]) -> dict[End, set[tuple[End, str]]]:
    """Maps each column, and each table's choice of rows, to what a flow makes of it."""
    found: dict[End, set[tuple[End, str]]] = {}
    columns: dict[TableName, set[ColumnName]] = {}
    for load in loads:
        columns.setdefault(load.table, set()).update(load.origins)
    for load in loads:
        unknown = (column for table in load.reads for column in columns.get(table, ()) if load.logic is None)
        ends: list[End] = [*load.reads, *load.deciding, *unknown]
        for end in ends:
            found.setdefault(end, set()).add((load.table, load.flow))
        for column, origins in load.origins.items():
            for origin in origins:
                found.setdefault(origin, set()).add((column, load.flow))
    return found


def _differences(old: TableLoad | None, new: TableLoad | None) -> Iterator[tuple[Change, list[End]]]:
    """Yields each change with the ends at which it starts."""
    load = new or old
    assert load is not None
    flow, table = load.flow, load.table
    if not (old and new):
        yield Change(flow, table, "added" if new else "removed"), [table]
        return
    if not (old.logic and new.logic):
        if old.logic or new.logic:
            yield Change(flow, table, "unknown"), [table]
        return
    if (old.logic.rows, old.reads, old.deciding) != (new.logic.rows, new.reads, new.deciding):
        yield Change(flow, table, "rows"), [table]
    for column in {**old.types, **new.types}:
        before, after = (str(each.types[column]) if column in each.types else None for each in (old, new))
        recipes = [
            (each.origins.get(column), each.logic and each.logic.columns.get(column.folded)) for each in (old, new)
        ]
        if before != after or recipes[0] != recipes[1]:
            kind: Kind = "lost" if not after else "gained" if not before else "retyped"
            yield Change(flow, table, kind if before != after else "recomputed", column.name, before, after), [column]
