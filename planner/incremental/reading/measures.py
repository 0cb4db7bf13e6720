"""This module asks small aggregate queries about a source's rows, which are answered while the flow is planned."""

from collections.abc import Iterable
from typing import Any

from planner.expressions.nodes import Expr
from planner.facts import Facts
from planner.operators.computing import Grouping, column_for
from planner.operators.questions import RowsIn
from planner.relations import Limit, Project, Relation, select


def measures_of(rows: Relation, measures: Iterable[Expr], keys: Iterable[Expr] = ()) -> RowsIn:
    """Asks for the keys and the measures of each group. Without keys there is exactly one row."""
    grouping, keys = Grouping(), list(keys)
    for key in keys:
        grouping.key(key)
    values = [grouping.after(each) for each in (*keys, *measures)]
    definitions = tuple((column_for(f"c{at}", value), value) for at, value in enumerate(values))
    return RowsIn.of(Project(grouping.over(rows, rows.operator), definitions, operator=rows.operator))


def query_measures(facts: Facts, rows: Relation, *measures: Expr) -> tuple[Any, ...]:
    return facts[measures_of(rows, measures)][0]


def has_rows(facts: Facts, rows: Relation) -> bool:
    first = Limit(select(rows, rows.columns[:1], rows.operator), 1, operator=rows.operator)
    return bool(facts[RowsIn.of(first)])
