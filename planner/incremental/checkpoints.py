"""The connections that an incremental source's rows go to, and whether their ledgers agree."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from planner.diagnostics import Problem
from planner.expressions.nodes import Literal
from planner.facts import Entity, SystemOf, TableOf
from planner.flow import Flow
from planner.incremental.last_rows import check_last_rows
from planner.incremental.state import IncrementalState, IncrementalStateOf
from planner.incremental.targets import LoadedTarget
from planner.operators.context import Blocked, Context
from planner.operators.rejects import REJECTED
from planner.operators.target import TargetOperator
from planner.parameters import text_of
from planner.relations import Relation, Scan, nodes
from planner.writes.destination import stored_reading
from planner.writes.load import Entry

_RELOAD_FIX = "`workbench state reset` takes every row again, and `workbench state set` goes on from a value."
_LACK_FIX = (
    "`workbench state reset` (or `feed reset`) takes every row again, for all targets. "
    "To go on with new rows only, set `backfill: false` under `incremental`."
)


@dataclass(frozen=True)
class TargetCheckpoints:
    """After a failure between two commits some connections are behind. A run then only brings them level."""

    stream: str
    states: Mapping[str, IncrementalState]
    entries: Mapping[str, Sequence[Entry]]  # for each connection's ledger, about its targets

    @property
    def state(self) -> IncrementalState:
        """Of those that are furthest behind."""
        return min(self.states.values(), key=_when)

    @property
    def connections(self) -> list[str]:
        return [name for name, state in self.states.items() if state.watermark == self.state.watermark]

    @property
    def waiting(self) -> tuple[str, ...]:
        return tuple(name for name in self.states if name not in self.connections)

    @property
    def ahead(self) -> tuple[str, IncrementalState] | None:
        return max(((name, self.states[name]) for name in self.waiting), key=lambda each: _when(each[1]), default=None)


def scan_of(rows: Relation) -> Scan:
    return next(node for node in nodes(rows) if isinstance(node, Scan))


def stream_name(
    flow: str, operator: str, context: str | None, rows: Relation, query: str | None, values: Mapping[str, Literal]
) -> str:
    """What has a state of its own. For a query it is the parameters' values: editing its text must not repeat rows."""
    if query is None:
        scan = scan_of(rows)
        subject = ".".join(scan.table.path[-2:]) or scan.entity.name
    else:
        used = sorted(name for name in values if re.search(rf"(?<!:):{re.escape(name)}\b", query))
        subject = f"a query with {[(name, text_of(values[name])) for name in used]}"
    return f"{flow}.{operator} in {context or 'no context'} from {subject}"


def target_names(flow: Flow, source: str) -> list[str]:
    """Those that keep the source's state. A target of rejected rows does so only where there is no other."""
    names = [name for name in flow.downstream(source) if flow.operators[name].type == "target"]
    return [name for name in names if _takes_rows(flow, name)] or names


def find_checkpoints(context: Context, stream: str, backfill: bool) -> TargetCheckpoints | None:
    """None where the rows are only looked at: in a preview, or in a flow that has no target yet."""
    names = target_names(context.flow, context.key)
    if context.lowering.callers:
        fix = "Read it in the outer flow, and pass its rows in."
        raise Problem("an incremental source cannot be in a flow that another flow uses", fix)
    if not names or context.lowering.only:
        return None
    by_identity: dict[str, dict[str, TargetOperator]] = {}
    for name, target in zip(names, map(context.lowering.filled_in, names), strict=True):
        if not isinstance(target, TargetOperator):
            raise Blocked
        if target.missing != "keep":
            fix = "Use `delete_when`, or read the whole source."
            raise Problem(
                f"it gives only new rows, so a target's `missing: {target.missing}` would remove all others", fix
            )
        try:
            by_identity.setdefault(context.facts[SystemOf(target.connection)].identity, {})[name] = target
        except Problem:
            raise Blocked from None  # the target reports it
    groups = {next(iter(targets.values())).connection: targets for targets in by_identity.values()}
    context.facts.require(*(IncrementalStateOf(connection, stream) for connection in groups))
    states, entries = {}, {}
    for connection, targets in groups.items():
        state = context.facts[IncrementalStateOf(connection, stream)]
        recipients = [_recipient(context, name, target) for name, target in targets.items()]
        states[connection] = state = _for_all_of(recipients, state) if backfill else state
        entries[connection] = state.targets.entries(stream, recipients)
        entries[connection] += (
            check_last_rows(stream, target.entity, _RELOAD_FIX, starts_over=state.is_void)
            for target in targets.values()
            if (target.mode != "overwrite" or target.where) and not target.drained
        )
    return TargetCheckpoints(stream, states, entries)


def _for_all_of(recipients: Sequence[LoadedTarget], state: IncrementalState) -> IncrementalState:
    """Where no target exists, taking all again repeats none."""
    if state.watermark is None or state.watermark.is_set:
        return state
    if all(each.is_missing for each in recipients):
        return replace(state, is_void=True, remembered=0)
    if lack := state.targets.lack(recipients):
        raise Problem(lack, _LACK_FIX)
    return state


def _recipient(context: Context, name: str, target: TargetOperator) -> LoadedTarget:
    keeps_rows = target.mode != "overwrite" or target.where is not None
    is_table = context.facts[SystemOf(target.connection)].engine is not None
    written = getattr(context.flow.operators[name], "entity", target.entity)
    if target.drained:
        return LoadedTarget(written, keeps_rows=False)
    # Those that a parameter names take turns, and files that only take each run's rows may be taken away.
    if written != target.entity or not (is_table or target.mode in ("merge", "scd2")):
        return LoadedTarget(written, keeps_rows=keeps_rows)
    if is_table:
        table = context.facts[TableOf(Entity(target.connection, target.entity))]
        return LoadedTarget(target.entity, table.path if table else None, table is None, keeps_rows)
    reading = stored_reading(target.entity, target.format)
    stored = context.facts[TableOf(Entity(target.connection, target.entity, reading=reading))]
    return LoadedTarget(target.entity, is_missing=not (stored and stored.columns))


def _when(state: IncrementalState) -> str:
    return state.watermark.at if state.watermark else ""


def _takes_rows(flow: Flow, name: str) -> bool:
    """Whether some way to this operator passes no `rejected` port."""
    pending, seen = [name], {name}
    while pending:
        if not (links := [link for _, link in flow.operators[pending.pop()].links]):
            return True
        parents = {link.partition(".")[0] for link in links if link.partition(".")[2] != REJECTED}
        pending += parents & flow.operators.keys() - seen
        seen |= parents
    return False
