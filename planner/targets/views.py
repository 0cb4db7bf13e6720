"""This module lowers a target of the mode `view`, whose database keeps the query and computes it for each reader."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlglot import exp

from planner.columns.scope import Scope
from planner.diagnostics import Problem
from planner.expressions.nodes import CLOCK, origins_of
from planner.facts import SystemOf
from planner.operators.base import Output
from planner.operators.context import Context
from planner.placement.estimates import Estimates
from planner.placement.homes import Placement
from planner.relations import Relation, Result, Scan, Write, nodes, select
from planner.rules import RuleContext
from planner.rules.expand_full_joins import expand_full_joins
from planner.rules.prune_columns import prune_columns
from planner.settings import EngineSettings
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.render import to_sql
from planner.sql.queries.builder import QueryBuilder
from planner.targets.ownership import is_made_by_flow
from planner.targets.target_table import TargetTable, find_target_table
from planner.writes import sql
from planner.writes.load import Load, MappedColumn, SchemaChange, ViewOptions
from planner.writes.ownership import made_by
from planner.writes.statements import required_writes

if TYPE_CHECKING:
    from planner.operators.target import TargetOperator

_AS_TABLE = "Write a table instead, by leaving out `mode: view`."


def lower_view(target: TargetOperator, context: Context, rows: Output) -> Output:
    found = find_target_table(target, context.facts)
    stored, dialect = found.stored, found.dialect
    assert dialect
    if stored and not stored.is_view and not is_made_by_flow(found, context):
        message = f"'{target.entity}' is a table, which the flow {context.flow.name} did not make"
        raise Problem(message, "Give the view another name, or drop the table.", field=("entity",))
    columns, view = rows.scope.columns, found.anew()
    fields = tuple(MappedColumn(column, view.add(column)) for column in columns)
    project = select(rows.relation, columns, context.name)
    _require_lasting(project, found, context)
    native = _as_written(rows)
    options = ViewOptions(query=native or _query(project, fields, dialect, context), is_native=bool(native))
    schema = SchemaChange(True, comment=made_by(context.flow.name), replaces=view.replaced)
    load = Load(target.connection, target.entity, dialect, view.table, fields, context.bindings.now, options, schema)
    context.roots.append(Write(project, load, operator=context.name))
    return Output(project, Scope(columns))


def _require_lasting(rows: Relation, destination: TargetTable, context: Context) -> None:
    """Refuses what holds only for this run, since the view's query is kept and this run is not there to help it."""
    flow, target = context.flow, destination.target
    if sum(operator.type == "target" for operator in flow.operators.values()) > 1:
        raise Problem("a flow that makes a view has no other target", "Give the view a flow of its own.")
    if context.lowering.changing:
        raise Problem("a view shows all rows, so its sources are neither incremental nor journals", _AS_TABLE)
    for scan in (node for node in nodes(rows) if isinstance(node, Scan)):
        if context.facts[SystemOf(scan.entity.connection)].identity != destination.system.identity:
            message = f"a view reads only its own database, and this reads {scan.entity}"
            raise Problem(message, _AS_TABLE, field=("mode",))
        if destination.stored and scan.table.path == destination.stored.path:
            raise Problem(f"the view '{target.entity}' would read itself", "Give it another name.", field=("entity",))
    origins = origins_of(*(expr for node in nodes(rows) for expr in node.expressions))
    if CLOCK in origins:
        fix = f"Write the query in the database's own SQL, with `native: true`. Or: {_AS_TABLE}"
        raise Problem("the view would keep the date and time of this run for good", fix, field=("mode",))
    if secrets := [name for name in context.lowering.values.used if flow.parameters[name].secret]:
        raise Problem(f"the view's definition would show the secret '{secrets[0]}'", _AS_TABLE, field=("mode",))


def _as_written(rows: Output) -> str | None:
    """Returns the database's own query, if the view is just that."""
    scan = rows.relation
    is_plain = isinstance(scan, Scan) and [(c, c.name) for c in scan.output] == [
        (c, c.name) for c in rows.scope.columns
    ]
    return scan.entity.query if isinstance(scan, Scan) and is_plain else None


def _query(rows: Relation, fields: tuple[MappedColumn, ...], dialect: Dialect, context: Context) -> str:
    placement = Placement(context.facts, EngineSettings())
    rules = RuleContext(placement, Estimates(placement))
    [root] = prune_columns(expand_full_joins((Result(rows),), rules), rules)
    try:
        query, names = QueryBuilder(dialect).query(root.inputs[0])
    except Refusal as refusal:
        message = f"{dialect} cannot compute this view exactly: {refusal.reason}"
        fix = f"Write {refusal.rewrite}." if refusal.rewrite else f"Use `native: true`. Or: {_AS_TABLE}"
        raise Problem(message, fix, field=("mode",)) from None
    values: dict[str, exp.Expr] = {}
    for field, name in zip(fields, names, strict=True):
        value = dialect.types.restore(sql.column("defined", name), field.target)
        is_computed = dialect.types.own(field.column) is None
        values[field.target.name] = required_writes(dialect).typed(value, field.target) if is_computed else value
    return to_sql(sql.select(values, sql.subquery(query, "defined")), dialect)
