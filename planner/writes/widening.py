"""Giving a stored column a wider type, and keeping all else about it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import sqlglot
from sqlglot import TokenType, exp

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.facts import TableColumn
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.writes import sql
from planner.writes.load import Load
from planner.writes.sql import Tree

# Those that a flow creates. None names a rowid or is legal in a STRICT table, so the rows on disk stay as they are.
_SQLITE_WIDENS = ("int4", "bigint", "decimal", "decimal_blob", "date")
_MYSQL_LONGEST_KEY = 768


def can_widen(column: TableColumn) -> bool:
    return column.native is not None and (column.native.engine != "sqlite" or column.native.name in _SQLITE_WIDENS)


def show_definition(path: Sequence[str], dialect: Dialect) -> Tree | None:
    """A query for what `widen` must be told: SQLite's schema version, and the table's definition."""
    if dialect.name == "sqlite":
        version = "SELECT schema_version, sql FROM sqlite_master, pragma_schema_version WHERE"
        return sql.command(dialect, version, _is_table(path))
    return sql.command(dialect, "SHOW CREATE TABLE", sql.table(path)) if dialect.name == "mysql" else None


def widen(path: Sequence[str], old: TableColumn, new: Column, shown: Sequence[Any], dialect: Dialect) -> list[Tree]:
    types, name, alter = dialect.types, sql.name(old.name), ("ALTER TABLE", sql.table(path))
    match dialect.name:
        case "sqlite":
            return _in_sqlite(path, old, types.column_declaration(new, False), shown[0], shown[1], dialect)
        case "mysql":
            return [sql.command(dialect, *alter, "MODIFY", name, _in_mysql(old, new, shown[1], dialect))]
        case "oracle":
            return [sql.command(dialect, *alter, "MODIFY", name, types.column_type(new))]
    keep = ("COLLATE", sql.name(old.native.collation)) if old.native and old.native.collation else ()
    return [sql.command(dialect, *alter, "ALTER COLUMN", name, "TYPE", types.column_type(new), *keep)]


def widened(load: Load, old: TableColumn, new: Column, dialect: Dialect) -> Load:
    made = dialect.types.created(new)
    assert made.native and old.native
    native = replace(made.native, collation=old.native.collation, exact_text=old.native.exact_text)
    column = replace(old, type=made.type, native=native)
    table = replace(load.table, columns=tuple(column if each.name == old.name else each for each in load.table.columns))
    fields = tuple(replace(f, target=column) if f.target.name == old.name else f for f in load.fields)
    return replace(load, table=table, fields=fields)


def _in_mysql(old: TableColumn, new: Column, definition: str, dialect: Dialect) -> str:
    """MODIFY forgets the default, the comment and all else that is not said again."""
    name = re.escape(to_sql(sql.name(old.name), dialect))
    line = re.search(rf"^  {name} \S+(?: unsigned| zerofill)*(.*?),?$", definition, re.M)
    assert line and old.native
    declaration = dialect.types.column_declaration(new, False).partition(" collate ")[0]
    if declaration in ("longtext", "longblob") and re.search(rf"KEY .*{name}", definition):  # which no index takes
        length = old.native.length or 0
        length = max(length, 255 if length < 255 else _MYSQL_LONGEST_KEY)
        declaration = f"{'varchar' if declaration == 'longtext' else 'varbinary'}({length})"
    return declaration + line[1]


def _in_sqlite(
    path: Sequence[str], old: TableColumn, declaration: str, version: int, definition: str, dialect: Dialect
) -> list[Tree]:
    """It has no ALTER COLUMN. Its manual gives these steps for a change that leaves the rows on disk alone."""
    assert old.native
    spelt = re.compile(rf"\s*{re.escape(old.native.declaration)}", re.I)
    depth = 0
    for before, token in pairwise(sqlglot.tokenize(definition, "sqlite")):
        depth += (before.token_type is TokenType.L_PAREN) - (before.token_type is TokenType.R_PAREN)
        begins_column = depth == 1 and before.token_type in (TokenType.L_PAREN, TokenType.COMMA)
        if begins_column and token.text == old.name and (found := spelt.match(definition, token.end + 1)):
            changed = exp.convert(f"{definition[: found.start()]} {declaration}{definition[found.end() :]}")
            return [
                sql.command(dialect, "PRAGMA writable_schema = ON"),
                sql.command(dialect, "UPDATE sqlite_master SET sql =", changed, "WHERE", _is_table(path)),
                sql.command(dialect, f"PRAGMA schema_version = {version + 1}"),
                sql.command(dialect, "PRAGMA writable_schema = RESET"),
            ]
    raise Problem(f"the type of column '{old.name}' cannot be widened", "Create the table again with a wider one.")


def _is_table(path: Sequence[str]) -> Tree:
    return exp.and_(exp.column("type").eq("table"), exp.column("name").eq(path[-1]))
