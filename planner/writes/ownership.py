"""The comment by which a table says which flow made it. It lies in the target, so it survives a fresh checkout."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from planner.facts import Question
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.writes import sql
from planner.writes.sql import Tree

_COMMENTS = {
    "postgres": """SELECT obj_description(c.oid, 'pg_class') FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                   WHERE nspname = {schema} AND relname = {table}""",
    "mysql": """SELECT table_comment FROM information_schema.tables
                WHERE table_schema = {schema} AND table_name = {table}""",
    "oracle": "SELECT comments FROM all_tab_comments WHERE owner = {schema} AND table_name = {table}",
    "duckdb": "SELECT comment FROM duckdb_tables() WHERE schema_name = {schema} AND table_name = {table}",
    "sqlite": "SELECT sql FROM sqlite_master WHERE name = {table}",
}


@dataclass(frozen=True)
class CommentOf(Question[str]):
    """A text that holds the comment of an existing table."""

    connection: str
    path: tuple[str, ...]


def made_by(flow: str) -> str:
    """Every published version of a flow is that flow."""
    name = re.sub(r"[^\w./-]", "_", flow.partition("@")[0], flags=re.ASCII)
    return f"Made by the flow {name[:200]} of Flow Workbench."


def find_comment(path: Sequence[str], dialect: Dialect) -> Tree:
    schema, table = (sql.text(part, dialect) for part in ("", *path)[-2:])
    return sql.command(dialect, _COMMENTS[dialect.name].format(schema=schema, table=table))


def commented(create: exp.Create, path: Sequence[str], comment: str, dialect: Dialect) -> list[Tree]:
    """The statement that creates a table, and any that it takes to give it a comment."""
    if dialect.name == "sqlite":  # which keeps the statement's own text
        first, *others = create.this.expressions
        create.this.set("expressions", [exp.var(f"/* {comment} */ {to_sql(first, dialect)}"), *others])
        return [create]
    if dialect.name == "mysql":
        return [sql.command(dialect, create, "COMMENT", exp.convert(comment))]
    return [create, sql.command(dialect, "COMMENT ON TABLE", sql.table(path), "IS", exp.convert(comment))]
