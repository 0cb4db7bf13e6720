"""This module gives a database's columns the types that a source declares, or its whole locked shape."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from planner.columns.column import Column
from planner.columns.rules import ColumnRule
from planner.columns.scope import Scope
from planner.columns.shaping import shape
from planner.diagnostics import Diagnostic, Problem, suggest
from planner.expressions.build import call, literal
from planner.expressions.logic import any_of
from planner.expressions.nodes import Expr, substitute
from planner.facts import Table, TableColumn
from planner.operators.base import Output
from planner.operators.computing import column_for, project
from planner.operators.context import Context
from planner.relations import Filter, extend
from planner.sql.expressions.open_numbers import is_open
from planner.types import MAX_PRECISION, STRING, DataType, Kind, decimal
from planner.writes.conversion import Conversion, convert


def with_declared_numbers(table: Table, rules: Sequence[ColumnRule], declared: Mapping[str, DataType]) -> Table:
    """A number with no precision is read with the places that `schema` asks for, where its first rows suggest fewer."""
    columns = {Column(column.name, column.type, native=column.native): column for column in table.columns}
    if not (declared and any(map(is_open, columns))):
        return table
    scope, _ = shape(Scope(tuple(columns)), rules, 0)
    for name, type in declared.items():
        if (column := scope.get(name)) and is_open(column) and not column.type.is_nested:
            if type == STRING:
                columns[column] = replace(columns[column], type=STRING)
            elif type.kind is Kind.DECIMAL:
                places = max(type.scale, min(column.type.scale, MAX_PRECISION - type.precision + type.scale))
                columns[column] = replace(columns[column], type=decimal(MAX_PRECISION, places))
    return replace(table, columns=tuple(columns.values()))


def conform(context: Context, rows: Output, declared: Mapping[str, DataType], locked: bool) -> Output:
    rows = _without_invisible(context, rows)
    names: dict[Column, str] = {}
    conversions: dict[Column, Conversion] = {}
    for name, type in declared.items():
        with context.attempt("schema", name):
            if column := rows.scope.get(name):
                names[column] = name
                if column.type != type:
                    conversions[column] = convert(column, TableColumn(name, type))
            elif locked:
                fix = f"{suggest(name, rows.scope.names, 'columns')} If it is gone for good, remove it from `schema`."
                raise Problem(f"the locked shape has the column '{name}', and the source has not", fix)
            else:
                fix = suggest(name, rows.scope.names, "columns")
                context.warn(f"the source has no column '{name}'", fix, ("schema", name))
    context.settle()
    scope = rows.scope.then(column.renamed(name) for column, name in names.items()) if locked else rows.scope
    rows, aliases = Output(rows.relation, scope), dict[Column, Expr]()
    if inexact := {column: found.is_inexact for column, found in conversions.items() if found.is_inexact}:
        _forbid_inexact(context, rows, inexact)
        rows, aliases = rows.shared_with_aliases()
    values = {
        new: substitute(conversions[old].value, aliases)
        for old, new in zip(scope.columns, rows.scope.columns, strict=True)
        if old in conversions
    }
    if not values:
        return rows
    successors = {column: column_for(column.name, value) for column, value in values.items()}
    relation = extend(rows.relation, ((successors[column], value) for column, value in values.items()), context.name)
    return Output(relation, rows.scope.then((successors.get(old, old) for old in rows.scope.columns), successors))


def _without_invisible(context: Context, rows: Output) -> Output:
    """Leaves out the invisible columns that the flow names nowhere, such as a key that the server adds itself."""
    if not (invisible := [column for column in rows.scope.columns if column.native and column.native.invisible]):
        return rows
    operators = [each.model_dump(exclude_defaults=True) for each in context.flow.operators.values()]
    written = json.dumps(operators, default=str, ensure_ascii=False)
    unnamed = [each for each in invisible if not re.search(rf"(?<!\w){re.escape(each.name)}(?!\w)", written, re.I)]
    for column in unnamed:
        message = f"the invisible column '{column.name}' is left out"
        context.diagnostics.append(Diagnostic(message, "To read it, name it under `schema`.", severity="note"))
    return Output(rows.relation, rows.scope.then(column for column in rows.scope.columns if column not in unnamed))


def _forbid_inexact(context: Context, rows: Output, inexact: Mapping[Column, Expr]) -> None:
    """A cast rounds and cuts silently, and a declared type must never do so."""
    use, aliases = rows.shared_with_aliases()
    tests = {column: substitute(test, aliases) for column, test in inexact.items()}
    branches = (part for column, test in tests.items() for part in (test, literal(column.name)))
    which = call("case", *branches, literal(None, STRING))
    shown = [(column_for("column", which), which)]
    shown += ((column_for(column.name, aliases[column]), aliases[column]) for column in list(tests)[:8])
    changed = project(Filter(use.relation, any_of(tests.values()), operator=context.name), shown, context.name)
    fix = "Declare a wider type, or convert it on purpose in an expression."
    context.forbid(
        changed, changed.columns, "a value does not fit the type that `schema` declares", fix, on_samples=True
    )
