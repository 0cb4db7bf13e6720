"""This module tells which columns a load will leave its table with, so that its readers can be checked beforehand."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from planner.facts import Table, TableColumn
from planner.operators.sql.references import stored_tables
from planner.operators.target import TargetOperator
from planner.sql.dialect import Dialect, Refusal
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import Path
from planner.writes import sql
from planner.writes.load import Load
from planner.writes.statements import required_writes


def table_after(load: Load, target: TargetOperator) -> Table:
    """A column that an overwrite no longer fills is left out, as it would be if the flow made the table anew."""
    filled = {field.target.name for field in load.fields}
    columns = load.table.columns
    if target.replaces_all and (target.create or load.files):
        columns = tuple(each for each in columns if each.name in filled or each.has_default or each.generated)
    return replace(load.table, columns=columns, is_view=load.mode == "view") if load.dialect else Table((), columns)


def query_over_stand_ins(
    query: str, dialect: Dialect, future: Callable[[Path], Table | None]
) -> tuple[str, list[str]] | None:
    """Puts a row of typed nulls in place of each table for which `future` has one, and leaves all other text alone.

    Returns the query and each of those stand-ins, or None if the query names no such table.
    """
    try:
        mentions = stored_tables(sqlglot.parse_one(query, dialect=dialect.sqlglot))
    except SqlglotError:
        return None
    stand_ins = []
    for mention in reversed(mentions):
        if table := future(tuple(part.name for part in mention.parts)):
            nulls = (exp.alias_(_null(each, dialect), sql.name(each.name)) for each in table.columns)
            stand_ins.append(to_sql(exp.Select(expressions=list(nulls)), dialect))
            first, last = mention.parts[0].meta, mention.parts[-1].meta
            alias = "" if mention.alias else f" {query[last['start'] : last['end'] + 1]}"
            query = f"{query[: first['start']]}({stand_ins[-1]}){alias}{query[last['end'] + 1 :]}"
    return (query, stand_ins) if stand_ins else None


def _null(column: TableColumn, dialect: Dialect) -> exp.Expression:
    null: exp.Expression = exp.Null()
    with suppress(Refusal):  # The dialect has no cast to this type.
        null = dialect.literals.null(column.type, loose=False)
    return required_writes(dialect).typed(null, column)
