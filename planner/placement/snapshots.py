"""This module keeps a run's ledger, checks and targets to one reading of each source.

Stages that send their rows elsewhere read one snapshot, and writes that run inside their database read a later one. If
the ledger did the one and a target the other, a row that committed in between would be lost or loaded twice. If a
check did the one, that row would be written unchecked.
"""

from collections.abc import Sequence

from planner.facts import Entity
from planner.plan import Plan, Stage
from planner.relations import Assertion, Once, Relation, Scan, Shared, Write, nodes
from planner.writes.ledger import TABLE


def read_once(roots: Sequence[Relation], plan: Plan) -> Sequence[Relation] | None:
    """Returns the roots with a stage for each source that the plan reads from two snapshots, or None if none is."""
    ledgers = [root for root in roots if isinstance(root, Write) and root.load.is_ledger]
    if not ledgers:
        return None
    writes = {stage: root in plan.in_place for root, stage in plan.results if isinstance(root, Write)}
    late = [stage for stage, is_in_place in writes.items() if is_in_place]
    early = [stage for stage in _with_inputs(list(writes)) if stage not in late]
    twice = _tables(*(stage.relation for stage in early)) & _tables(*(stage.relation for stage in late))
    pinned = {node for ledger in ledgers for node in _readings(ledger) if _tables(node) & twice}
    if not pinned:
        return None
    done: dict[Relation, Relation] = {}
    for node in nodes(*roots):
        new = node.with_inputs(*(done[child] for child in node.inputs))
        done[node] = Once(new) if node in pinned else new
    return [done[root] for root in roots]


def checks_another_snapshot(plan: Plan) -> bool:
    """Tells whether a check that its database cannot finish reads a table that a write reads inside that database."""
    late = [
        stage
        for root, stage in plan.results
        if isinstance(root, Write) and root in plan.in_place and root.load.mode != "view"
    ]
    places = {stage.place for stage in late}
    checks = [
        stage
        for root, stage in plan.results
        if isinstance(root, Assertion) and root.stops and stage.place not in places
    ]
    early = _with_inputs(checks)
    return bool(_tables(*(stage.relation for stage in early)) & _tables(*(stage.relation for stage in late)))


def _readings(node: Relation) -> list[Relation]:
    """Returns the largest shared parts of a ledger's rows, if possible without the ledger's own earlier rows."""
    inner = [found for child in node.inputs for found in _readings(child)]
    return [node.input] if isinstance(node, Shared) and not (inner and any(map(_is_ledger, nodes(node)))) else inner


def _with_inputs(stages: list[Stage]) -> list[Stage]:
    for stage in stages:
        stages += (each for each in (*stage.inputs, *stage.key_sources) if each not in stages)
    return stages


def _tables(*relations: Relation) -> set[Entity]:
    return {node.entity for node in nodes(*relations) if isinstance(node, Scan) and not _is_ledger(node)}


def _is_ledger(node: Relation) -> bool:
    return isinstance(node, Scan) and node.table.path[-1:] == (TABLE,)
