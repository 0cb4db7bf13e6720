"""This module rewrites a flow's roots, which are lowered over all rows, to read only what their changes need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from planner.changes.algebra import unfold, union
from planner.changes.analysis import FlowAnalysis
from planner.changes.deltas import DeltaDeriver
from planner.changes.modes import write_changes
from planner.changes.refresh import Derivers, TargetRefresh
from planner.changes.source import ChangingSource
from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.expressions.build import aggregate, call, literal
from planner.expressions.nodes import Ref
from planner.operators.check import CheckOperator
from planner.operators.target import TargetOperator
from planner.relations import (
    Aggregate,
    Assertion,
    Filter,
    Join,
    Relation,
    Shared,
    Write,
    nodes,
    rewrite,
    select,
)
from planner.rules.simplify_joins import simplified
from planner.types import BIGINT

if TYPE_CHECKING:
    from planner.lowering import Lowering

Root = Write | Assertion


def rewrite_incrementally(lowering: Lowering, roots: Sequence[Root]) -> list[Root]:
    return unfold(_Rewriter(lowering, cast(tuple[Root, ...], rewrite(roots, simplified))).roots())


class _Rewriter:
    def __init__(self, lowering: Lowering, roots: Sequence[Root]) -> None:
        self._lowering, self._roots = lowering, roots
        self._analysis = analysis = FlowAnalysis(roots, lowering)
        self._parts: dict[Relation, Relation] = {}
        writes = (root for root in roots if isinstance(root, Write) and not root.load.holds_rejects)
        self._targets = [write for write in writes if analysis.sources_of(write)]
        appends = any(write.load.mode == "append" for write in self._targets)
        # Where a check allows no rejects, a new row cannot change the verdict on an old one without failing the run.
        checks = {name: each for name, each in lowering.operators.items() if isinstance(each, CheckOperator)}
        final = [name for name, check in checks.items() if appends or check.max_rejects == "0"]
        changes, live, settled = (
            DeltaDeriver(analysis, rows, self._parts, appends, final) for rows in (_changes, _live, _settled)
        )
        self._derivers = Derivers(
            changes,
            live,
            # Without a journal the two are the same rows, which targets of different modes then share.
            settled if any(source.journal for source in analysis.sources.values()) else changes,
            *(DeltaDeriver(analysis, rows, self._parts, applies_filters=False) for rows in (_every, _every_live)),
        )
        # A log of changes has the deleted rows too, so its checks see them.
        self._for_checks = self._derivers.settled if appends else self._derivers.live

    def roots(self) -> list[Root]:
        written: dict[Relation, Write] = {}
        added: list[Root] = []
        is_full_refresh = False
        for write in self._targets:
            with self._lowering.working_on(write.operator) as context:
                target = cast(TargetOperator, self._lowering.operators[write.operator])
                refresh = TargetRefresh(context, target, write, self._derivers)
                written[write] = refresh.finished(write_changes(refresh))
                is_full_refresh |= refresh.is_full_refresh
                added += context.roots
        if is_full_refresh:  # An edit may have let in rows that no run has checked.
            self._for_checks = self._derivers.every_live
        used = [node.input for node in nodes(*written.values()) if isinstance(node, Shared)]
        roots: list[Root] = []
        for root in self._roots:
            if not self._analysis.sources_of(root):
                roots.append(root)
            elif root in self._targets:  # A target that has reported a problem is not written.
                roots += [written[root]] if root in written else []
            elif isinstance(root, Write):
                roots.append(replace(root, input=select(self._rows_to_check(root.input), root.input.columns)))
            else:
                roots += self._checks(root, used)
        follow = [write for write, new in written.items() if is_full_refresh or not new.reads_all]
        return [*roots, *added, *self._unmatched(follow)]

    def _rows_to_check(self, node: Relation) -> Relation:
        try:
            return self._for_checks.delta(node).rows
        except Problem:
            return node

    def _has_delta(self, parts: Sequence[Relation], node: Relation) -> bool:
        """Returns whether one of these parts of the node holds all of its changed rows."""
        with suppress(Problem):
            return any(each.delta(node).rows in parts for each in (self._derivers.changes, self._derivers.settled))
        return False

    def _checks(self, assertion: Assertion, used: Sequence[Relation]) -> Iterator[Assertion]:
        """Repeats an assertion for each part of its rows that a target is computed from."""
        path = [cast(Relation, assertion)]
        while path[-1].inputs and not isinstance(path[-1], Shared):
            path.append(path[-1].inputs[0])
        if not isinstance(checked := path[-1], Shared):
            yield assertion
            return
        parts = list(dict.fromkeys(part for part in used if self._parts.get(part, part) is checked.input))
        counts = any(isinstance(node, Aggregate) and not node.keys for node in path) and not assertion.on_samples
        if assertion.is_per_run or counts or not parts:
            parts = [self._rows_to_check(checked.input)]
        elif not self._has_delta(parts, checked.input):
            # A rejected row affects no key or group, so the rows that are read for the affected ones may lack it.
            parts.append(self._rows_to_check(checked.input))
        for part in [checked.input] if checked.input in parts else parts:
            for node in reversed(path):
                part = node.with_inputs(part, *node.inputs[1:])
            yield cast(Assertion, part)

    def _unmatched(self, writes: Sequence[Relation]) -> Iterator[Assertion]:
        """Counts the new rows that a join drops. They do not come again when the reference data gains their match."""
        for join in nodes(*writes):
            if not (isinstance(join, Join) and join.how in ("inner", "semi") and join.condition):
                continue
            changing = [side for side in join.inputs if self._analysis.sources_of(side)]
            if len(changing) != 1 or (join.how == "semi" and changing[0] is join.right):
                continue
            with suppress(Problem):
                new = self._derivers.live.delta(changing[0]).rows
                reference = join.right if changing[0] is join.left else join.left
                count = Column("rows", BIGINT, nullable=False)
                dropped = replace(join, left=new, right=reference, how="anti")
                counted = Aggregate(dropped, (), ((count, aggregate("count")),), operator=join.operator)
                found = select(Filter(counted, call(">", Ref(count), literal(0))), [count], join.operator)
                message = "new rows found no match, and will not load when their match arrives"
                fix = "To keep them, use a left join, or read the other table incrementally too."
                yield Assertion(found, message, fix, stops=False, operator=join.operator)


def _changes(source: ChangingSource) -> Relation:
    return source.changes


def _live(source: ChangingSource) -> Relation:
    return Filter(source.changes, call("not", Ref(source.deleted))) if source.deleted else source.changes


def _settled(source: ChangingSource) -> Relation:
    return source.journal.settled if source.journal else source.changes


def _every(source: ChangingSource) -> Relation:
    gone = [Filter(source.changes, Ref(source.deleted))] if source.deleted else []
    return union([source.whole, *gone], source.whole.columns)


def _every_live(source: ChangingSource) -> Relation:
    return source.whole
