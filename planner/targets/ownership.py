"""This module keeps a target with `owned: true` off the rows of others, and lets its own table follow the input."""

from planner.columns.scope import Scope
from planner.diagnostics import Problem
from planner.expressions.build import literal
from planner.facts import Entity, TableColumn
from planner.operators.computing import column_for
from planner.operators.context import Context
from planner.operators.questions import LogicOf, RowsIn
from planner.relations import Limit, Project, Relation, Scan
from planner.sql.identifiers import spell_name
from planner.targets.own_reads import scans_destination
from planner.targets.target_table import TargetTable
from planner.writes.load import LedgerEntry
from planner.writes.ownership import CommentOf, made_by

_STREAM = "owners"


def is_made_by_flow(destination: TargetTable, context: Context) -> bool:
    if not (destination.stored and destination.dialect):
        return False
    return (
        made_by(context.flow.name) in context.facts[CommentOf(destination.target.connection, destination.stored.path)]
    )


def claim(destination: TargetTable, context: Context) -> tuple[LedgerEntry, ...]:
    """Raises if the table has another's rows. Returns the entry that records the owner, where no comment does."""
    target, stored, mark = destination.target, destination.stored, made_by(context.flow.name)
    if not target.owned or destination.is_files:
        return ()
    if destination.dialect and (not stored or is_made_by_flow(destination, context)):
        return ()
    if stored and stored.is_view:
        message = f"'{target.entity}' is a view, which the flow {context.flow.name} is not known to have made"
        raise Problem(message, "Write another table, or drop the view.", field=("entity",))
    item = spell_name(stored.path) if stored and destination.dialect else target.entity
    owner = context.facts[LogicOf(target.connection, _STREAM, destination.system.ledger_of(target.entity))].get(item)
    if owner == mark:
        return ()
    if stored and _has_rows(destination, context):
        message = f"'{target.entity}' has rows, and the flow {context.flow.name} did not make it"
        fix = "Write another table. Or replace its rows on purpose, with `target: {mode: overwrite}`."
        raise Problem(message, fix, field=("entity",))
    return (LedgerEntry(_STREAM, item, mark, owner, target.connection),)


def is_outgrown(destination: TargetTable, scope: Scope, rows: Relation, context: Context) -> bool:
    """Tells whether the flow's own table must be made anew, to have the columns that a first run would give it.

    A reader that goes by position, as a union does, would otherwise get rows that depend on the table's history.
    """
    target, stored = destination.target, destination.stored
    is_plain = target.replaces_all and target.create and not (target.map or target.on_drift.model_fields_set)
    if not (target.owned and stored and is_plain and is_made_by_flow(destination, context)):
        return False
    if stored.is_view:
        return True
    if stored.referenced_by or context.lowering.changing or scans_destination(rows, destination, context.facts):
        return False
    fresh = destination.anew()
    wanted = [_shape(fresh.add(column)) for column in scope.columns]
    return wanted[: len(stored.columns)] != list(map(_shape, stored.columns))  # Columns at the end can be added.


def _shape(column: TableColumn) -> object:
    native = column.native
    return column.name, (native.name, native.length, native.precision, native.scale) if native else column.type


def _has_rows(destination: TargetTable, context: Context) -> bool:
    assert destination.stored
    entity, table = Entity(destination.target.connection, destination.target.entity), destination.stored
    scan = Scan(tuple(column.scanned() for column in table.columns), entity, table, True, operator=context.name)
    one = Project(scan, ((column_for("one", literal(1)), literal(1)),), operator=context.name)
    return bool(context.facts[RowsIn.of(Limit(one, 1, operator=context.name))])
