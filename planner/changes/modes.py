"""This module chooses what a target of each mode is sent, so that it ends as a full run would leave it."""

from dataclasses import replace

from planner.changes.affected_keys import NotIncremental
from planner.changes.algebra import distinct, matched
from planner.changes.deletes import merge_with_deletes
from planner.changes.deltas import Delta
from planner.changes.refresh import TargetRefresh
from planner.columns.scope import Scope
from planner.diagnostics import Problem
from planner.expressions.build import call
from planner.expressions.nodes import Ref, columns_of
from planner.operators.computing import is_true
from planner.relations import Filter, Write, select


def write_changes(refresh: TargetRefresh) -> Write:
    """Returns the write of the rows that the target needs, and adds the checks that go with it to the context."""
    load = refresh.load
    try:
        if load.mode == "append":
            return _append(refresh)
        if load.mode == "overwrite" and not load.only_partitions:
            return _replace_range(refresh, refresh.target.where) if refresh.target.where else _replace_whole(refresh)
        return merge_with_deletes(refresh) if any(source.deleted for source in refresh.sources) else _merge(refresh)
    except NotIncremental as failure:
        if load.mode != "append":
            return refresh.reading_all(failure)
        message = f"an append cannot be given only the new rows: {failure.diagnostic.message}"
        fix = "Use the mode merge with a key, or read the whole source and overwrite the target."
        raise Problem(message, fix, field=("mode",)) from None


def _append(refresh: TargetRefresh) -> Write:
    delta = refresh.derivers.settled.delta(refresh.write.input)
    if delta.repeats:
        raise NotIncremental(delta.repeats)
    refresh.edit(delta.rows)
    for keys in filter(None, (source.journal.changed_again for source in refresh.sources if source.journal)):
        message = "a row has changed since its set was extended, so an append would get this version twice"
        fix = "Without unlocking the set, extend and lock it again, and run all of its flows again."
        refresh.context.forbid(keys, keys.columns, message, fix)
    return refresh.sending(delta)


def _replace_whole(refresh: TargetRefresh) -> Write:
    """An extract of the new rows is overwritten by the next one. Any other result stands for all rows."""
    delta = refresh.derivers.changes.delta(refresh.write.input)
    if delta.repeats:
        raise NotIncremental(f"the target is overwritten whole, and {delta.repeats}")
    return refresh.sending(delta)


def _replace_range(refresh: TargetRefresh, where: str) -> Write:
    write, scope = refresh.write, Scope(tuple(each.column for each in refresh.load.fields))
    inside = refresh.context.condition(where, scope, "where")
    outside = Filter(refresh.derivers.live.delta(write.input).rows, call("not", is_true(inside)))
    shown = [column for column in scope.columns if column in columns_of(inside)] or scope.columns[:1]
    refresh.context.forbid(outside, shown, f"a new row is outside `where`: {where}", "Filter the input alike.")
    rows = select(Filter(write.input, inside), refresh.load.columns, write.operator)
    return replace(write, input=rows, strategy="computes the rows within `where` again")


def _merge(refresh: TargetRefresh) -> Write:
    refresh.refuse_clock_dependence()
    delta = _delta_by_key(refresh)
    if delta.repeats and all(source.takes_all for source in refresh.sources):
        return replace(refresh.write, strategy="takes all rows, and after this run only what depends on a changed row")
    if (edit := refresh.edit(delta.rows)) is None:
        return refresh.sending(delta)
    _require_old_rows(refresh, edit)
    return refresh.full_refresh(edit)


def _delta_by_key(refresh: TargetRefresh) -> Delta:
    load, rows, deriver = refresh.load, refresh.write.input, refresh.derivers.changes
    keys = list(map(Ref, refresh.keys))
    if load.only_partitions:
        return Delta(deriver.groups(rows, keys), "a partition is replaced whole")
    delta = deriver.delta(rows)
    compares_rows = len(load.merge.stored_order) < len(load.merge.latest_by)
    if compares_rows and not refresh.analysis.is_within_key(rows, set(refresh.keys)):
        return Delta(deriver.groups(rows, keys), "`latest_by` goes by a column that the target does not store")
    return delta


def _require_old_rows(refresh: TargetRefresh, edit: str) -> None:
    """Stops the run if the source has lost a stored row, because that row would keep the old logic."""
    rows, keys = refresh.write.input, list(map(Ref, refresh.varying_keys))
    try:
        # These are the keys of all rows of the source, also of those that the flow's filters now leave out.
        chosen, values = refresh.derivers.every_live.affected.values(rows, keys)
        keys = [keys[at] for at in chosen]
    except NotIncremental:
        values = distinct(rows, keys)
    lost = matched(refresh.stored.own(refresh.lasting_conditions), keys, values, "anti")
    message = f"{edit}, and the source no longer has all rows that '{refresh.load.entity}' was computed from"
    refresh.context.forbid(lost, [key.column for key in keys], message, refresh.logic_change.choices())
