"""This module plans a keyed target of a journal, which must also lose the rows that the flow no longer gives."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from planner.changes.affected_keys import NotIncremental
from planner.changes.algebra import matched, once, union
from planner.changes.deltas import Delta, DeltaDeriver
from planner.changes.refresh import TargetRefresh
from planner.columns.column import Column
from planner.expressions.build import literal
from planner.expressions.logic import FALSE, TRUE, conjuncts
from planner.expressions.nodes import Call, Expr, Ref, columns_of
from planner.relations import Filter, Project, Relation, Shared, Sort, Write, nodes, select
from planner.source_text import keep_spellings


@dataclass(frozen=True)
class _AffectedRows:
    """The keys of the rows that a change affects, among both the arriving and the stored rows."""

    keys: list[Ref]
    values: Relation


def merge_with_deletes(refresh: TargetRefresh) -> Write:
    whole, derivers = refresh.write.input, refresh.derivers
    if refresh.load.merge.stored_order:  # The stored row may be the deleted one, so it outranks no other.
        refresh.write = replace(
            refresh.write, load=replace(refresh.load, options=replace(refresh.load.merge, stored_order=()))
        )
    handles_deletes = _handles_deletes_itself(refresh)
    try:
        refresh.refuse_clock_dependence()
        affected = _affected(refresh, derivers.live if handles_deletes else derivers.changes)
        is_plain = _passes_deletes_on(refresh)
        sent = derivers.changes.delta(whole).rows if is_plain or handles_deletes else _among(refresh, whole, affected)
    except NotIncremental as failure:
        return _deleting(refresh, refresh.reading_all(failure), whole, None, refresh.lasting_conditions)
    missed = [source.journal for source in refresh.sources if source.journal and source.journal.resync]
    if reason := refresh.edit(sent) or (missed[0].resync if missed else None):
        # A stored row that the source lacks is deleted only if the journal has missed deletes.
        is_blind = not handles_deletes and any(journal.missed_deletes for journal in missed)
        known = None if is_blind else _affected(refresh, derivers.every_live if handles_deletes else derivers.every)
        sent = derivers.every.delta(whole).rows if handles_deletes else whole
        return _deleting(refresh, refresh.full_refresh(reason), sent, known, refresh.lasting_conditions)
    if is_plain:
        return refresh.sending(Delta(sent))
    write = replace(refresh.write, strategy="computes the changed keys again, and deletes those that have left")
    return _deleting(refresh, write, sent, affected, refresh.stored.conditions)


def _affected(refresh: TargetRefresh, deriver: DeltaDeriver) -> _AffectedRows:
    """Finds the affected rows by the target's key, or where that may change, by a column with the source's key."""

    def by(columns: list[Column]) -> _AffectedRows:
        keys = list(map(Ref, columns))
        chosen, values = deriver.affected.values(refresh.write.input, keys)
        return _AffectedRows([keys[at] for at in chosen], values)

    try:
        return by(refresh.varying_keys)
    except NotIncremental:
        others = [column for column in refresh.stored.columns if column not in refresh.keys]
        if others and not refresh.load.merge.latest_by:
            with suppress(NotIncremental):
                return by(others)
        raise


def _among(refresh: TargetRefresh, rows: Relation, affected: _AffectedRows) -> Relation:
    return refresh.derivers.changes.restricted(rows, affected.keys, affected.values)


def _deleting(
    refresh: TargetRefresh, write: Write, rows: Relation, affected: _AffectedRows | None, conditions: Collection[str]
) -> Write:
    """Sends the rows, and deletes the flow's stored rows that they lack. `affected` narrows those stored rows."""
    stored, load = refresh.stored, write.load
    plain = write.with_inputs(rows if isinstance(rows, Project) else select(rows, load.columns, write.operator))
    if stored.table is None:
        return replace(write, input=plain.inputs[0])
    # Source text is kept for the projection right below a write, which the deletes are about to cover.
    rows = once(keep_spellings([plain]).get(plain, plain).inputs[0])
    own = _among(refresh, stored.own(conditions), affected) if affected else stored.own(conditions)
    if other := stored.other_writer(conditions, by_filters=affected is not None):
        _refuse_unclear_deletes(refresh, other, own, rows, affected is not None)
    keys = stored.keys_not_in(own, rows)
    given: dict[Column | None, Expr] = {load.merge.deleted: TRUE}
    given |= {each.column: Ref(key) for each, key in zip(load.key_fields, keys.columns, strict=True)}
    if load.merge.versioning:
        given[load.merge.versioning.effective] = _definition(refresh, load.merge.versioning.effective)
    columns = [column if column in given else replace(column, nullable=True) for column in load.columns]
    gone = Project(keys, tuple((column, given.get(column, literal(None, column.type))) for column in columns))
    return replace(write, input=select(union([rows, gone], columns), columns, write.operator))


def _refuse_unclear_deletes(
    refresh: TargetRefresh, other: str, own: Relation, rows: Relation, is_affected: bool
) -> None:
    """A row that the source has deleted goes in any case. One that it still has may be another flow's by now."""
    if is_affected:
        live = _affected(refresh, refresh.derivers.every_live if refresh.is_full_refresh else refresh.derivers.live)
        own = matched(own, live.keys, live.values)
    keys = refresh.stored.keys_not_in(own, rows)
    shown = [key.renamed(each.target.name) for key, each in zip(keys.columns, refresh.load.key_fields, strict=True)]
    message = f"this flow does not give a stored row, which may be one that {other} has written"
    fix = "Store a column that tells the flows' rows apart, and say in the target's `where` which are this flow's."
    refresh.context.forbid(keys, shown, message, fix)


def _passes_deletes_on(refresh: TargetRefresh) -> bool:
    """Returns whether each row of the journal reaches the target with its flag and its key, as in a plain mirror."""
    node = rows = refresh.write.input
    while node not in refresh.analysis.sources and isinstance(node, Project | Shared | Sort):
        node = node.input
    if node not in refresh.analysis.sources or refresh.load.where or not _flag_reaches_target(refresh):
        return False
    keys = refresh.varying_keys
    is_by_key = [key.column for key in _affected(refresh, refresh.derivers.changes).keys] == keys
    return is_by_key and refresh.analysis.is_within_key(rows, set(keys))


def _handles_deletes_itself(refresh: TargetRefresh) -> bool:
    """Returns whether the flow handles deleted rows itself, by filtering them out or by using their flag."""
    rows = refresh.write.input
    if not refresh.analysis.is_within_key(rows, set(refresh.stored.columns)):
        return False
    for part in (part for node in nodes(rows) if isinstance(node, Filter) for part in conjuncts(node.condition)):
        match part:
            case Call("not", (Ref() as flag,)) if _uses_flag(refresh, flag):
                return True
            case Call("=" | "<=>", (Ref() as flag, value)) if value == FALSE and _uses_flag(refresh, flag):
                return True
    values = (expr for node in nodes(rows) if isinstance(node, Project) for expr in node.computed.values())
    return bool(refresh.target.delete_when) and _uses_flag(refresh, *values) and not _flag_reaches_target(refresh)


def _flag_reaches_target(refresh: TargetRefresh) -> bool:
    return _uses_flag(refresh, _definition(refresh, refresh.load.merge.deleted))


def _uses_flag(refresh: TargetRefresh, *exprs: Expr) -> bool:
    used = set(map(refresh.analysis.original, columns_of(*exprs)))
    return any(source.deleted in used for source in refresh.sources)


def _definition(refresh: TargetRefresh, column: Column | None) -> Expr:
    assert column and isinstance(refresh.write.input, Project)
    return refresh.write.input.computed[column]
