"""This module stops a run whose source has had no new row for too long."""

from typing import Literal

from planner.definition import ColumnName, Definition
from planner.diagnostics import Problem
from planner.durations import Duration, duration_text
from planner.expressions.build import aggregate, call, cast, literal
from planner.expressions.logic import any_of
from planner.expressions.nodes import Expr, Ref
from planner.operators.base import Output
from planner.operators.computing import Grouping, column_for, project
from planner.operators.context import Context
from planner.relations import Assertion, Filter
from planner.types import DATE, STRING, TIMESTAMP, VOID


class Freshness(Definition):
    """How recent a source's newest row must be."""

    column: ColumnName
    """A time or a date. A time without a zone counts as UTC, and a date as that whole day."""
    within: Duration
    """How long before the run its greatest value may be: `6h`, or `1d`."""
    on_stale: Literal["fail", "warn"] = "fail"
    """What happens if the source is older than that, or has no rows."""


def require_fresh(context: Context, freshness: Freshness, rows: Output) -> None:
    with context.at("freshness", "column"):
        column = rows.scope.column(freshness.column)
        if not (column.type.is_temporal or column.type in (STRING, VOID)):
            raise Problem(f"'{column.name}' is {column.type}, which holds no date or time")
    value: Expr = Ref(column) if column.type.is_temporal else cast(Ref(column), TIMESTAMP)
    grouping, oldest = Grouping(), context.bindings.now - freshness.within
    newest = grouping.after(aggregate("max", value), "newest")
    bound = oldest.date() if value.type == DATE else oldest if value.type == TIMESTAMP else oldest.replace(tzinfo=None)
    is_stale = any_of([call("isnull", newest), call("<", newest, literal(bound, value.type))])
    stale = Filter(grouping.over(rows.relation, context.name), is_stale, operator=context.name)
    shown = project(stale, [(column_for(f"newest {column.name}", newest), newest)], context.name)
    message = f"the source is stale: it has no row from the last {duration_text(freshness.within)}"
    fix = "Check what loads it, or raise `freshness.within`."
    context.roots.append(Assertion(shown, message, fix, stops=freshness.on_stale == "fail", operator=context.name))
