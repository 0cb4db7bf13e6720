"""This module fills a query's key slots with the keys that an earlier stage has found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from planner.expressions.build import call, literal
from planner.expressions.logic import TRUE, all_of
from planner.expressions.nodes import Ref
from planner.placement.partitions import pruned_scan
from planner.plan import MOST_KEYS, SentKeys, Stage
from planner.relations import Scan
from planner.types import DataType, integer_range

if TYPE_CHECKING:
    from workbench.runtime.stages.spool import Spool

_MOST_KEY_BYTES = 2 << 20  # This is well within the size of statement that servers accept by default.


def with_keys(stage: Stage, spool_of: Callable[[Stage], Spool]) -> exp.Query:
    return _filled(stage, lambda sent: _condition(sent, spool_of(sent.source)))


def without_keys(stage: Stage) -> exp.Query:
    """Returns a query that reads all the tables which the stage can read, whatever keys it is sent."""
    return _filled(stage, lambda sent: sent.slot.terms.condition(TRUE))


def pruned_by_keys(stage: Stage, scan: Scan, spool_of: Callable[[Stage], Spool]) -> Scan:
    """Returns a lake table's scan without the files that hold none of the keys which the stage is sent."""
    table = scan.table
    for sent in (sent for sent in stage.keys if pruned_scan(sent.slot.node) is scan):
        keys = _listed(sent, spool_of(sent.source))
        if table.snapshot and keys is not None and isinstance(key := sent.slot.node.key, Ref):
            name = next(column.name for column in scan.columns if column == key.column)
            table = replace(table, snapshot=table.snapshot.with_keys(name, keys))
    return scan if table is scan.table else replace(scan, table=table)


def _filled(stage: Stage, condition_of: Callable[[SentKeys], exp.Expression]) -> exp.Query:
    if not stage.keys:
        return stage.query
    query = stage.query.copy()
    waiting = {f":{sent.slot.name}": sent for sent in stage.keys}
    for slot in [found for found in query.find_all(exp.Var) if found.name in waiting]:
        sent = waiting[slot.name]
        assert slot.parent is not None
        node, condition = sent.slot.node, exp.Paren(this=condition_of(sent))
        if node.keeps_nulls:
            is_null = sent.slot.terms.condition(call("isnull", node.key))
            condition = exp.Paren(this=exp.Or(this=condition, expression=is_null))
        slot.parent.replace(condition)
    return query


def _listed(sent: SentKeys, source: Spool) -> list[Any] | None:
    """Returns the keys in order, or None if they are past the cap."""
    keys: set[Any] = set()
    size, most_keys, most_bytes = 0, MOST_KEYS * sent.allowance, _MOST_KEY_BYTES * sent.allowance
    for batch in source.read():
        values = batch.column(sent.position).unique().drop_null()
        known = len(keys)
        if len(values) <= most_keys:
            keys.update(values.to_pylist())
            size += values.nbytes * (len(keys) - known) // max(len(values), 1)
        if max(len(values), len(keys)) > most_keys or size > most_bytes:
            return None
    return sorted(_in_range(keys, sent.slot.node.key.type))


def _condition(sent: SentKeys, source: Spool) -> exp.Expression:
    """Returns a test for the list of keys. Past the cap it tests their range, if every index orders them alike."""
    key, terms = sent.slot.node.key, sent.slot.terms
    if (keys := _listed(sent, source)) is not None:
        return terms.renderer.among(terms.local(key), keys)
    if not (key.type.is_numeric or key.type.is_temporal):
        return terms.condition(TRUE)
    import pyarrow.compute as pc

    ends = [pc.min_max(batch.column(sent.position)).as_py() for batch in source.read()]
    type = source.columns[sent.position].type
    lowest = literal(min(end["min"] for end in ends if end["min"] is not None), type)
    highest = literal(max(end["max"] for end in ends if end["max"] is not None), type)
    return terms.condition(all_of([call(">=", key, lowest), call("<=", key, highest)]))


def _in_range(keys: set[Any], type: DataType) -> set[Any]:
    """Returns the keys that the column can hold, since the other side's integers may be wider."""
    if not type.is_integral:
        return keys
    low, high = integer_range(type)
    return {key for key in keys if low <= key <= high}
