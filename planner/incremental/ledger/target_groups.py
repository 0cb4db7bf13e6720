"""The targets that an incremental source's rows reach, by the ledger that they share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.facts import Entity, SystemOf, Table, TableOf
from planner.flow import Flow
from planner.incremental.identity.sources import without_secrets
from planner.incremental.ledger.loaded_targets import LoadedTarget
from planner.incremental.origin import OriginOf
from planner.incremental.reading.measures import has_rows
from planner.operators.context import Blocked, Context
from planner.operators.rejects import REJECTED
from planner.operators.target import TargetOperator
from planner.relations import Scan
from planner.sql.identifiers import split_name
from planner.writes.target_table import stored_reading


@dataclass(frozen=True)
class _Target:
    operator: TargetOperator
    written: str  # The entity as the flow gives it, before its parameters are filled in.
    name: str  # The entity in full, however the flow spells it.
    is_table: bool
    stored: Table | None  # It is None for a missing table, and for files that only take each run's rows.

    @property
    def is_keyed(self) -> bool:
        return self.operator.mode in ("merge", "scd2")

    @property
    def keeps_rows(self) -> bool:
        operator = self.operator
        return not operator.drained and (operator.mode != "overwrite" or operator.where is not None)

    @property
    def loaded(self) -> LoadedTarget:
        """Targets that a parameter names take turns, and files that only take each run's rows may be taken away."""
        if self.written != self.operator.entity or self.operator.drained or not (self.is_table or self.is_keyed):
            return LoadedTarget(self.written, keeps_rows=self.keeps_rows)
        path = self.stored.path if self.stored and self.is_table else None
        return LoadedTarget(self.written, path, self.stored is None, self.keeps_rows)


@dataclass(frozen=True)
class TargetGroup:
    connection: str
    targets: tuple[_Target, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted({target.name for target in self.targets}))

    @property
    def templates(self) -> tuple[str, ...]:
        return tuple(sorted({each.written for each in self.targets if each.written != each.operator.entity}))

    @property
    def has_tables(self) -> bool:
        return self.targets[0].is_table

    @property
    def merges(self) -> bool:
        return all(target.is_keyed and target.keeps_rows for target in self.targets)

    @property
    def loaded(self) -> list[LoadedTarget]:
        return [target.loaded for target in self.targets]

    @property
    def checked(self) -> list[tuple[str, bool]]:
        """The entities that must still hold the rows written last, each with whether it is missing."""
        kept = (each for each in self.targets if each.keeps_rows and (each.is_table or each.is_keyed))
        return [(target.operator.entity, target.stored is None) for target in kept]

    def is_empty(self, context: Context) -> bool:
        """Whether all targets are tables without a row."""
        return self.has_tables and not any(self._has_rows(context, t.stored) for t in self.targets if t.stored)

    def _has_rows(self, context: Context, table: Table) -> bool:
        first = table.columns[0]
        columns = (Column(first.name, first.type, first.nullable, first.native),)
        return has_rows(
            context.facts, Scan(columns, Entity(self.connection, table.path[-1]), table, operator=context.name)
        )


def target_names(flow: Flow, source: str) -> list[str]:
    """The targets that keep the source's state. A target of rejected rows does so only where there is no other."""
    names = [name for name in flow.downstream(source) if flow.operators[name].type == "target"]
    return [name for name in names if _takes_rows(flow, name)] or names


def find_target_groups(context: Context) -> list[TargetGroup]:
    by_identity: dict[str, dict[str, TargetOperator]] = {}
    for name in target_names(context.flow, context.key):
        if not isinstance(target := context.lowering.filled_in(name), TargetOperator):
            raise Blocked
        if target.missing != "keep":
            message = f"it gives only new rows, so a target's `missing: {target.missing}` would remove all others"
            raise Problem(message, "Use `delete_when`, or read the whole source.")
        try:
            by_identity.setdefault(context.facts[SystemOf(target.connection)].identity, {})[name] = target
        except Problem:
            raise Blocked from None  # The target reports it.
    return [_destination(context, targets) for targets in by_identity.values()]


def _destination(context: Context, targets: Mapping[str, TargetOperator]) -> TargetGroup:
    connection = next(iter(targets.values())).connection
    return TargetGroup(connection, tuple(_target(context, name, target) for name, target in targets.items()))


def _target(context: Context, name: str, target: TargetOperator) -> _Target:
    facts, entity = context.facts, without_secrets(context, name, target.entity)
    written = context.flow.templates.get(name, {}).get("entity", target.entity)
    if facts[SystemOf(target.connection)].dialect:
        question = TableOf(Entity(target.connection, target.entity))
        facts.require(question, OriginOf(target.connection))
        table = facts[question]
        *schema, last = table.path[-2:] if table else split_name(entity)[-2:]
        place = "".join(schema).replace("main", "", schema == ["main"]) or facts[OriginOf(target.connection)].schema
        return _Target(target, written, f"{place}.{last}".removeprefix("."), True, table)
    stored = None
    if target.mode in ("merge", "scd2"):
        stored = facts[
            TableOf(Entity(target.connection, target.entity, reading=stored_reading(target.entity, target.format)))
        ]
    return _Target(target, written, entity, False, stored if stored and stored.columns else None)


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
