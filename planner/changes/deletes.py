"""A journal shows deletes too, so a row that the flow no longer gives leaves its keyed target."""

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
class _Touched:
    """The rows that a change bears on, among those that arrive and among those that are stored."""

    keys: list[Ref]
    values: Relation


def merge_with_deletes(refresh: TargetRefresh) -> Write:
    whole, derivations = refresh.write.input, refresh.derivations
    if refresh.load.merge.stored_order:  # The stored row may be the deleted one, so it outranks no other.
        refresh.write = replace(
            refresh.write, load=replace(refresh.load, options=replace(refresh.load.merge, stored_order=()))
        )
    own_way = _handles_deletes_itself(refresh)
    try:
        refresh.refuse_ageing_values()
        touched = _touched(refresh, derivations.live if own_way else derivations.changes)
        is_plain = _passes_deletes_on(refresh)
        sent = derivations.changes.change(whole).rows if is_plain or own_way else _among(refresh, whole, touched)
    except NotIncremental as failure:
        return _deleting(refresh, refresh.reading_all(failure), whole, None, refresh.lasting_conditions)
    missed = [source.journal for source in refresh.sources if source.journal and source.journal.resync]
    if reason := refresh.edit(sent) or (missed[0].resync if missed else None):
        # A stored row that the source does not have is not the journal's to delete, unless it has missed deletes.
        is_blind = not own_way and any(journal.missed_deletes for journal in missed)
        known = None if is_blind else _touched(refresh, derivations.every_live if own_way else derivations.every)
        sent = derivations.every.change(whole).rows if own_way else whole
        return _deleting(refresh, refresh.levelling(reason), sent, known, refresh.lasting_conditions)
    if is_plain:
        return refresh.sending(Delta(sent))
    write = replace(refresh.write, strategy="computes the changed keys again, and deletes those that have left")
    return _deleting(refresh, write, sent, touched, refresh.stored.conditions)


def _touched(refresh: TargetRefresh, derivation: DeltaDeriver) -> _Touched:
    """The target's key finds the rows best. Where it may change, another column may hold the source's key."""

    def by(columns: list[Column]) -> _Touched:
        keys = list(map(Ref, columns))
        chosen, values = derivation.touched.values(refresh.write.input, keys)
        return _Touched([keys[at] for at in chosen], values)

    try:
        return by(refresh.varying_keys)
    except NotIncremental:
        others = [column for column in refresh.stored.columns if column not in refresh.keys]
        if others and not refresh.load.merge.latest_by:
            with suppress(NotIncremental):
                return by(others)
        raise


def _among(refresh: TargetRefresh, rows: Relation, touched: _Touched) -> Relation:
    return refresh.derivations.changes.restricted(rows, touched.keys, touched.values)


def _deleting(
    refresh: TargetRefresh, write: Write, rows: Relation, touched: _Touched | None, conditions: Collection[str]
) -> Write:
    """Sends the rows, and deletes those of the flow's stored rows that they lack: of the touched ones, or of all."""
    stored, load = refresh.stored, write.load
    plain = write.with_inputs(rows if isinstance(rows, Project) else select(rows, load.columns, write.operator))
    if stored.table is None:
        return replace(write, input=plain.inputs[0])
    # Spellings are kept for the projection right below a write, which the deletes are about to cover.
    rows = once(keep_spellings([plain]).get(plain, plain).inputs[0])
    own = _among(refresh, stored.own(conditions), touched) if touched else stored.own(conditions)
    if other := stored.other_writer(conditions, by_filters=touched is not None):
        _refuse_unclear_deletes(refresh, other, own, rows, touched is not None)
    keys = stored.keys_not_in(own, rows)
    given: dict[Column | None, Expr] = {load.merge.deleted: TRUE}
    given |= {each.column: Ref(key) for each, key in zip(load.key_fields, keys.columns, strict=True)}
    if load.merge.versioning:
        given[load.merge.versioning.effective] = _definition(refresh, load.merge.versioning.effective)
    columns = [column if column in given else replace(column, nullable=True) for column in load.columns]
    gone = Project(keys, tuple((column, given.get(column, literal(None, column.type))) for column in columns))
    return replace(write, input=select(union([rows, gone], columns), columns, write.operator))


def _refuse_unclear_deletes(
    refresh: TargetRefresh, other: str, own: Relation, rows: Relation, is_touched: bool
) -> None:
    """A row that the source has deleted goes in any case. One that it still has may be another flow's by now."""
    if is_touched:
        live = _touched(refresh, refresh.derivations.every_live if refresh.is_levelled else refresh.derivations.live)
        own = matched(own, live.keys, live.values)
    keys = refresh.stored.keys_not_in(own, rows)
    shown = [key.renamed(each.target.name) for key, each in zip(keys.columns, refresh.load.key_fields, strict=True)]
    message = f"this flow does not give a stored row, which may be one that {other} has written"
    fix = "Store a column that tells the flows' rows apart, and say in the target's `where` which are this flow's."
    refresh.context.forbid(keys, shown, message, fix)


def _passes_deletes_on(refresh: TargetRefresh) -> bool:
    """Whether each row of the journal reaches the target with its flag and its key, as in a plain mirror."""
    node = rows = refresh.write.input
    while node not in refresh.tracing.sources and isinstance(node, Project | Shared | Sort):
        node = node.input
    if node not in refresh.tracing.sources or refresh.load.where or not _flag_reaches_target(refresh):
        return False
    keys = refresh.varying_keys
    is_by_key = [key.column for key in _touched(refresh, refresh.derivations.changes).keys] == keys
    return is_by_key and refresh.tracing.is_within_key(rows, set(keys))


def _handles_deletes_itself(refresh: TargetRefresh) -> bool:
    """Whether the flow says what a deleted row does: it filters such rows out, or makes a value of their flag."""
    rows = refresh.write.input
    if not refresh.tracing.is_within_key(rows, set(refresh.stored.columns)):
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
    used = set(map(refresh.tracing.original, columns_of(*exprs)))
    return any(source.deleted in used for source in refresh.sources)


def _definition(refresh: TargetRefresh, column: Column | None) -> Expr:
    assert column and isinstance(refresh.write.input, Project)
    return refresh.write.input.computed[column]
