"""How many rows a statement has to change, for the tables where the server may change fewer without an error."""

from collections.abc import Sequence
from enum import IntEnum

from sqlglot import exp

from planner.sql.dialect import Dialect
from planner.writes import sql
from planner.writes.sql import Tree


class RowSkipping(IntEnum):
    """What may come between a statement and a table's rows."""

    NONE = 0
    SKIPPING = 1  # A trigger or a view may skip rows, and the server's count then shows it.
    HIDING = 2  # Row security may also hide the rows that were inserted, so that no later load can change them.
    REWRITING = 3  # A rule runs another statement, whose count the server gives.


# A trigger that can skip a row runs for each row (1), and before (2) or instead of (64) the change.
_POSTGRES = """
    WITH RECURSIVE family (oid) AS (
        SELECT to_regclass({table})::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid)
    SELECT COALESCE(max(CASE
        WHEN EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_type <> '1' AND is_instead) THEN 3
        WHEN row_security_active(c.oid) THEN 2
        WHEN relkind IN ('v', 'f') OR EXISTS (
            SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgtype & 1 <> 0 AND tgtype & 66 <> 0 AND tgenabled <> 'D')
        THEN 1 END), 0)
    FROM family JOIN pg_class c USING (oid)"""
_SQLITE = """
    SELECT count(*) > 0 FROM sqlite_master WHERE tbl_name = {table} COLLATE NOCASE
    AND (type = 'view' OR sql LIKE '%IGNORE%')"""


def find_doubt(path: Sequence[str], dialect: Dialect) -> Tree | None:
    """A query for a table's Doubt. The other engines' triggers can change a row or refuse it, but cannot skip it."""
    if dialect.name == "postgres":
        return sql.command(dialect, _POSTGRES.format(table=sql.table_text(path, dialect)))
    return sql.command(dialect, _SQLITE.format(table=sql.text(path[-1], dialect))) if dialect.name == "sqlite" else None


def count_due(statement: Tree) -> exp.Select:
    """A query for the number of rows that an INSERT, UPDATE or DELETE would now change."""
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
