"""This module has the statements that create and load SQLite's tables."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import sqlglot
from sqlglot import TokenType, exp

from planner.columns.column import Column
from planner.facts import TRANSACTIONAL, TableColumn
from planner.sql.expressions.render import to_sql
from planner.sql.native_types import function
from planner.writes import sql, standard
from planner.writes.sql import Tree
from planner.writes.statements import Path, SqlTemplate, Writes

# A flow creates these types. None names a rowid or is legal in a STRICT table, so the rows on disk stay as they are.
_WIDENED_TYPES = ("int4", "bigint", "decimal", "decimal_blob", "date")
VIEW_TYPES = "Its types are "
_IS_TABLE = '"type" = \'table\' AND "name" ='


class SqliteWrites(standard.StandardWrites):
    sink = TRANSACTIONAL
    rolls_back_ddl = has_one_writer = has_loose_types = joins_by_loops = True

    defer_constraints = SqlTemplate("PRAGMA defer_foreign_keys = ON")
    find_comment = SqlTemplate("SELECT sql FROM sqlite_master WHERE name = {name}")
    find_indexes = SqlTemplate("SELECT name FROM pragma_index_list({name})")
    find_dependents = SqlTemplate("""
    SELECT 'the ' || type || ' ' || name, NULL, CASE type WHEN 'index' THEN sql END FROM sqlite_master
    WHERE tbl_name = {name} AND type IN ('index', 'trigger') AND sql NOT NULL AND name NOT GLOB '*_ix_????????'""")
    find_row_skipping = SqlTemplate("""
    SELECT count(*) > 0 FROM sqlite_master WHERE tbl_name = {name} COLLATE NOCASE
    AND (type = 'view' OR sql LIKE '%IGNORE%')""")
    show_definition = SqlTemplate(
        f"SELECT schema_version, sql FROM sqlite_master, pragma_schema_version WHERE {_IS_TABLE} {{name}}"
    )

    def with_comment(self, create: exp.Create, path: Path, comment: str) -> list[Tree]:
        # SQLite has no comments on tables, but it keeps the statement's own text.
        first, *others = create.this.expressions
        create.this.set("expressions", [exp.var(f"/* {comment} */ {to_sql(first, self.dialect)}"), *others])
        return [create]

    def create_view(self, path: Path, columns: Sequence[TableColumn], query: str, comment: str) -> list[Tree]:
        # A view's computed column has no type, so the statement's text keeps the types for the catalog to read.
        declarations = json.dumps([column.native.declaration for column in columns if column.native])
        return [self.command("CREATE VIEW", sql.table(path), f"/* {comment} {VIEW_TYPES}{declarations} */ AS", query)]

    def can_widen(self, column: TableColumn) -> bool:
        return column.native is not None and column.native.name in _WIDENED_TYPES

    def widen(self, path: Path, old: TableColumn, new: Column, definition: Sequence[Any]) -> list[Tree]:
        """SQLite has no ALTER COLUMN. Its manual gives these steps for a change that leaves the stored rows alone."""
        assert old.native
        (version, text), declaration = definition, self.dialect.types.column_declaration(new, False)
        spelt, depth = re.compile(rf"\s*{re.escape(old.native.declaration)}", re.I), 0
        for before, token in pairwise(sqlglot.tokenize(text, "sqlite")):
            depth += (before.token_type is TokenType.L_PAREN) - (before.token_type is TokenType.R_PAREN)
            begins_column = depth == 1 and before.token_type in (TokenType.L_PAREN, TokenType.COMMA)
            if begins_column and token.text == old.name and (found := spelt.match(text, token.end + 1)):
                changed = self.text(f"{text[: found.start()]} {declaration}{text[found.end() :]}")
                statements = (
                    "PRAGMA writable_schema = ON",
                    f"UPDATE sqlite_master SET sql = {changed} WHERE {_IS_TABLE} {self.text(path[-1])}",
                    f"PRAGMA schema_version = {version + 1}",
                    "PRAGMA writable_schema = RESET",
                )
                return list(map(self.command, statements))
        return Writes.widen(self, path, old, new, definition)

    def is_distinct(self, left: Tree, right: Tree) -> Tree:
        return sql.negated(exp.Is(this=left, expression=right))

    def fail_on_text(self, text: Tree) -> Tree:
        return function("JSON_EXTRACT", "{}", text)

    def fenced(self, query: exp.Select) -> exp.Select:
        # Without a limit SQLite folds the subquery into the counts, where it takes only 2,000 columns.
        return query.limit(-1, copy=False)
