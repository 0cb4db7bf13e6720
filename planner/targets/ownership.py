"""This module keeps a target with `owned: true` from replacing rows that are not its flow's own."""

from planner.diagnostics import Problem
from planner.expressions.build import literal
from planner.facts import Entity
from planner.operators.computing import column_for
from planner.operators.context import Context
from planner.operators.questions import LogicOf, RowsIn
from planner.relations import Limit, Project, Scan
from planner.sql.identifiers import spell_name
from planner.targets.target_table import TargetTable
from planner.writes.load import LedgerEntry
from planner.writes.ownership import CommentOf, made_by

_STREAM = "owners"


def claim(destination: TargetTable, context: Context) -> tuple[LedgerEntry, ...]:
    """Raises if the table has another's rows. Returns the entry that records the owner, where no comment does."""
    target, stored, mark = destination.target, destination.stored, made_by(context.flow.name)
    if not target.owned or destination.is_files:
        return ()
    if destination.dialect and (not stored or mark in context.facts[CommentOf(target.connection, stored.path)]):
        return ()
    item = spell_name(stored.path) if stored and destination.dialect else target.entity
    owner = context.facts[LogicOf(target.connection, _STREAM)].get(item)
    if owner == mark:
        return ()
    if stored and (stored.is_view or _has_rows(destination, context)):
        what = "is a view" if stored.is_view else "has rows"
        message = f"'{target.entity}' {what}, and the flow {context.flow.name} did not make it"
        fix = "Write another table. Or replace its rows on purpose, with `target: {mode: overwrite}`."
        raise Problem(message, fix, field=("entity",))
    return (LedgerEntry(_STREAM, item, mark, owner, target.connection),)


def _has_rows(destination: TargetTable, context: Context) -> bool:
    assert destination.stored
    entity, table = Entity(destination.target.connection, destination.target.entity), destination.stored
    scan = Scan(tuple(column.scanned() for column in table.columns), entity, table, True, operator=context.name)
    one = Project(scan, ((column_for("one", literal(1)), literal(1)),), operator=context.name)
    return bool(context.facts[RowsIn.of(Limit(one, 1, operator=context.name))])
