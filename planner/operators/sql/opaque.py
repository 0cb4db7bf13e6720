"""This module lowers a query that Spark runs from its original text."""

import re
from collections.abc import Collection, Mapping

from sqlglot import exp

from planner.bound_sql import bind_sql
from planner.columns.scope import Scope
from planner.dialects.spark import SPARK
from planner.facts import SparkColumnsOf, TableColumn
from planner.operators.base import Output
from planner.operators.context import Context
from planner.operators.sql.carried import by_meaning, passed_on
from planner.operators.sql.expanding import edited, with_clocks, with_definitions
from planner.operators.sql.queries import table_name, unknown_table
from planner.operators.sql.references import is_named
from planner.relations import Opaque, select
from planner.types import quoted


def opaque(context: Context, text: str, tree: exp.Expr, inputs: Mapping[str, Output]) -> Output:
    """`inputs` has each input under every name by which the query may know it."""
    own = {named.alias.casefold() for named in tree.find_all(exp.CTE)}
    used: dict[str, Output] = {}
    edits = []
    for table in tree.find_all(exp.Table):
        name = table_name(table) if is_named(table) else ""
        if name in inputs:
            used[view := _view_name(name, inputs, own)] = inputs[name]
            if view != name:  # Spark would take a port for a table in a database.
                start, end = table.parts[0].meta["start"], table.parts[-1].meta["end"] + 1
                edits.append((start, end, quoted(view) + ("" if table.alias else f" AS {quoted(table.name)}")))
        elif name and name not in own:
            raise unknown_table(table, inputs)
    query = bind_sql(with_definitions(context, edited(text, edits)), context.parameters, SPARK)
    is_read_twice = len(set(map(id, used.values()))) < len(used)
    used = {
        name: by_meaning(rows.shared() if is_read_twice else rows, tree, context.name) for name, rows in used.items()
    }
    shapes = tuple(
        (name, tuple(TableColumn(column.name, column.type) for column in rows.scope.columns))
        for name, rows in used.items()
    )
    given = [column for rows in used.values() for column in rows.scope.columns]
    output = tuple(passed_on(column, given, tree) for column in context.facts[SparkColumnsOf(query, shapes)])
    # The clocks are filled in last, so that neither the question nor the columns' names change from run to run.
    query = with_clocks(context, query, {column.name.lower() for _, columns in shapes for column in columns})
    parts = tuple(select(rows.relation, rows.scope.columns, context.name) for rows in used.values())
    return Output(Opaque(parts, output, query, tuple(used), operator=context.name), Scope(output))


def _view_name(name: str, inputs: Mapping[str, Output], named_queries: Collection[str]) -> str:
    """Returns a name without dots, which stands for no other rows in the query."""
    if "." not in name:
        return name
    view = re.sub(r"\W", "_", name)
    alike = [other for other in inputs if re.sub(r"\W", "_", other) == view and inputs[other] is not inputs[name]]
    return f"{view}_table_{list(inputs).index(name)}" if alike or view in named_queries else view
