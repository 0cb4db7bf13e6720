"""This module lists the targets that a run locks before it reads, so that the runs on one target take turns."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from planner.diagnostics import Problem
from planner.facts import Facts, System, SystemOf
from planner.flow import Flow
from planner.lowering import Bindings, Lowering
from planner.operators.source import SourceOperator
from planner.operators.target import TargetOperator
from planner.writes.statements import has_named_locks


@dataclass(frozen=True, slots=True)
class LockRequest:
    """A table or file that a run is going to write."""

    connection: str
    entity: str


def lock_requests(flow: Flow, facts: Facts, bindings: Bindings) -> list[LockRequest]:
    """Returns the targets that must be the run's alone while it reads. Lowering reports any wrong operator."""
    lowering = Lowering(flow, facts, bindings)
    ends = {name: lowering.filled_in(name) for name in flow.operators}
    sources = [each for each in ends.values() if isinstance(each, SourceOperator)]
    targets = {name: each for name, each in ends.items() if isinstance(each, TargetOperator)}
    systems = _systems(facts, [*(each.connection for each in sources), *(each.connection for each in targets.values())])
    targets = {name: target for name, target in targets.items() if target.connection in systems}
    if _only_adds_files(flow, sources, list(targets.values()), systems):
        return []
    found = [LockRequest(target.connection, target.entity) for target in targets.values()]
    if any(source.incremental or source.journal for source in sources):
        # The targets that a parameter names may share their source's state, so their runs take turns as well.
        written = ((target, getattr(flow.operators[name], "entity", target.entity)) for name, target in targets.items())
        found += (LockRequest(target.connection, entity) for target, entity in written if entity != target.entity)
    return found


def _systems(facts: Facts, connections: Sequence[str]) -> dict[str, System]:
    facts.require(*map(SystemOf, connections))
    systems = {}
    for connection in connections:
        with suppress(Problem):
            systems[connection] = facts[SystemOf(connection)]
    return systems


def _only_adds_files(
    flow: Flow, sources: Sequence[SourceOperator], targets: Sequence[TargetOperator], systems: dict[str, System]
) -> bool:
    """Tells whether the run only appends files' rows. It then needs no lock, and a feed's batches run in parallel."""
    has_hidden_reads = any(operator.type in ("flow", "python") for operator in flow.operators.values())
    reads_files = all(
        source.connection in systems and systems[source.connection].kind == "files" and not source.incremental
        for source in sources
    )
    appends = all(each.mode == "append" and has_named_locks(systems[each.connection].dialect) for each in targets)
    return reads_files and appends and not has_hidden_reads
