"""This module previews a flow by computing its own relations with each scan replaced by a sample.

To have rows, a sample is fetched with the conditions that reach its scan, and one side of a join by the other's keys.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.columns.column import Column
from planner.expressions.build import aggregate
from planner.expressions.logic import conjuncts
from planner.expressions.nodes import Expr, Ref, columns_of, substitute
from planner.expressions.properties import spark_text
from planner.facts import Facts
from planner.lowering import Lowered
from planner.placement.estimates import Estimates
from planner.placement.homes import Placement
from planner.relations import (
    Aggregate,
    Assertion,
    Filter,
    Join,
    KeyFilter,
    Limit,
    Relation,
    Result,
    Scan,
    Stored,
    nodes,
    select,
    where,
)
from planner.rules import RuleContext
from planner.rules.predicates import is_movable
from planner.rules.push_filters import push_filters
from planner.rules.send_keys import key_directions, with_key_filters
from planner.rules.simplify_joins import simplify_joins
from planner.settings import EngineSettings
from planner.types import BIGINT
from workbench.runtime.execution.assertions import check_assertion
from workbench.runtime.execution.samples import Sample, SampleRequest, Samples
from workbench.runtime.results import Preview

if TYPE_CHECKING:
    import pyarrow as pa

SAMPLE_ROWS = 10_000
WHOLE_ROWS = 100_000  # A table, or the matches of a sample's keys, is read whole up to this many rows.
_MOST_CELLS = 2_000_000

Fetch = Callable[[Relation], "pa.Table"]


def preview(lowered: Lowered, at: str, rows: int, samples: Samples, fetch: Fetch, facts: Facts) -> Preview:
    output = lowered.outputs[at]
    columns = output.scope.columns
    assertions = [root for root in lowered.roots if isinstance(root, Assertion) and root.on_samples]
    placement = Placement(facts, EngineSettings())
    context = RuleContext(placement, Estimates(placement))
    roots = (Result(select(output.relation, columns)), *assertions)
    root, *forbidden = push_filters(simplify_joins(roots, context), context)
    sampler = _Sampler(samples, fetch, context, rows)
    table = fetch(Limit(select(sampler.sampled(root.inputs[0]), columns), rows))
    for assertion, found in zip(assertions, forbidden, strict=True):
        check_assertion(assertion, fetch(sampler.sampled(found.inputs[0])))
    is_sampled = sampler.is_partial or not all(sample.is_complete for sample in sampler.used)
    return Preview(columns, table.rename_columns([column.name for column in columns]), is_sampled)


class _Sampler:
    def __init__(self, samples: Samples, fetch: Fetch, context: RuleContext, rows: int) -> None:
        self.used: list[Sample] = []
        self.is_partial = False  # It is true once a sample that was taken under other conditions has been used.
        self._samples, self._fetch, self._context, self._rows = samples, fetch, context, rows
        self._done: dict[Relation, Relation] = {}

    def sampled(self, node: Relation) -> Relation:
        if node not in self._done:
            self._done[node] = self._replaced(node)
        return self._done[node]

    def _replaced(self, node: Relation) -> Relation:
        tests, below = [], node
        while isinstance(below, Filter | KeyFilter):
            tests.append(below)
            below = below.input
        if isinstance(below, Scan):
            self.used.append(sample := self._sample(below, tests))
            rows: Relation = _stored(below, sample)
            for test in reversed(tests):
                rows = test.with_inputs(rows) if isinstance(test, Filter) else rows
            return rows
        if isinstance(node, Join) and (directions := key_directions(node)):
            first, second = min(directions, key=lambda sides: self._sampling_order(sides[0]))
            sampled = self.sampled(first)
            if not self._is_small(second):
                _, second = with_key_filters(node, sampled, second, _is_on_scan)
            pair = (sampled, self.sampled(second))
            return node.with_inputs(*(pair if first is node.left else reversed(pair)))
        return node.with_inputs(*map(self.sampled, node.inputs))

    def _sampling_order(self, side: Relation) -> tuple[bool, bool, float]:
        """Ranks a join's filtered side first, as it decides which rows meet; then the larger, whose keys match."""
        is_filtered = any(isinstance(node, Filter | KeyFilter | Limit) for node in nodes(side))
        size = max((self._context.estimates.rows(node) for node in nodes(side) if isinstance(node, Scan)), default=0)
        return not is_filtered, size > SAMPLE_ROWS / 10, -size

    def _is_small(self, side: Relation) -> bool:
        scans = (node for node in nodes(side) if isinstance(node, Scan))
        return all(self._context.estimates.rows(scan) <= self._cap(scan, WHOLE_ROWS) / 2 for scan in scans)

    def _sample(self, scan: Scan, tests: list[Filter | KeyFilter]) -> Sample:
        whole = replace(scan, pushdown=True)
        source = (scan.entity, tuple((column.name, column.type) for column in scan.output))
        if self._is_small(scan):
            request = SampleRequest(source, frozenset(), frozenset())
            first = self._samples.covering(request) or self._take(request, whole, self._cap(scan, WHOLE_ROWS))
            if first.is_complete:
                return first
        parts = [part for test in tests if isinstance(test, Filter) for part in conjuncts(test.condition)]
        parts = [part for part in parts if is_movable(part) and self._context.placement.home(Filter(whole, part))]
        sent = [test for test in tests if isinstance(test, KeyFilter)]
        texts = frozenset(_text(part, scan) for part in parts)
        request = SampleRequest(source, texts, frozenset((_text(test.key, scan), self._keys(test)) for test in sent))
        if sample := self._samples.covering(request):
            return sample
        for sample in [] if sent else self._samples.similar(request)[:2]:
            if self._count(where(_stored(scan, sample), parts)) >= self._rows:
                self.is_partial = True
                return sample
        rows = where(whole, parts)
        for test in sent:
            rows = test.with_inputs(rows) if self._context.placement.home(test.with_inputs(rows)) else rows
        return self._take(request, rows, self._cap(scan, WHOLE_ROWS if sent else SAMPLE_ROWS))

    def _cap(self, scan: Scan, rows: int) -> int:
        return max(min(rows, _MOST_CELLS // len(scan.output)), self._rows)

    def _take(self, request: SampleRequest, rows: Relation, cap: int) -> Sample:
        table = self._fetch(Limit(rows, cap + 1))
        return self._samples.keep(request, table.slice(0, cap), is_complete=len(table) <= cap)

    def _keys(self, sent: KeyFilter) -> Hashable:
        return frozenset(self._fetch(Aggregate(sent.source, (sent.source_key,), ())).column(0).to_pylist())

    def _count(self, rows: Relation) -> int:
        counted = Aggregate(rows, (), ((Column("rows", BIGINT), aggregate("count")),))
        return int(self._fetch(counted).column(0)[0].as_py())


def _is_on_scan(node: Relation) -> bool:
    return _is_on_scan(node.input) if isinstance(node, Filter | KeyFilter) else isinstance(node, Scan)


def _text(expr: Expr, scan: Scan) -> str:
    """Returns the expression as text with the source's own column names, which no rename changes."""
    own = {column: column for column in scan.output}
    return spark_text(substitute(expr, {column: Ref(own[column]) for column in columns_of(expr)}))


def _stored(scan: Scan, sample: Sample) -> Stored:
    names = tuple(f"c{at}" for at in range(len(scan.output)))
    return Stored(scan.output, sample.table, names, sample.rows, operator=scan.operator)
