"""This module counts the rows that a statement must change, where the server may change fewer without an error."""

from enum import IntEnum

from sqlglot import exp

from planner.writes import sql
from planner.writes.sql import Tree


class RowSkipping(IntEnum):
    """The ways in which a server may keep a statement from changing a table's rows."""

    NONE = 0
    SKIPPING = 1  # A trigger or a view may skip rows, and the server's count then shows it.
    HIDING = 2  # Row security may also hide the rows that were inserted, so that no later load can change them.
    REWRITING = 3  # A rule runs another statement, whose count the server gives.


def count_due(statement: Tree) -> exp.Select:
    """Returns a query for the number of rows that an INSERT, UPDATE or DELETE would now change."""
    if isinstance(statement, exp.Insert):
        rows = statement.expression.copy()
        rows.set("expressions", [exp.convert(1)])
        return count(sql.subquery(rows, "due"))
    query = count(statement.this.copy(), (where := statement.args.get("where")) and where.this.copy())
    if source := statement.args.get("from_"):
        query.append("joins", exp.Join(this=source.this.copy()))
    return query


def count(source: Tree, where: Tree | None = None) -> exp.Select:
    return sql.select([exp.Count(this=exp.Star())], source, where)
