"""This module has the statements that most databases share. A dialect opts into them, and overrides what differs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from sqlglot import exp

from planner.columns.column import Column
from planner.facts import TableColumn
from planner.sql.expressions.render import to_sql
from planner.sql.native_types import cast
from planner.writes import sql
from planner.writes.sql import Tree
from planner.writes.statements import Path, SqlTemplate, Writes

CHECK_CONSTRAINTS = SqlTemplate("SET CONSTRAINTS ALL IMMEDIATE")
LOCK_TABLE = SqlTemplate("LOCK TABLE {table} IN SHARE ROW EXCLUSIVE MODE")
LOCK_EXCLUSIVELY = SqlTemplate("LOCK TABLE {table} IN EXCLUSIVE MODE")


class StandardWrites(Writes):
    has_if_exists = has_views = True
    rows_per_insert = 500
    add_column: ClassVar = "ADD COLUMN"

    def create_temporary(self, name: str, columns: Mapping[str, Column]) -> Tree:
        return sql.create_temporary(self.staging_schema(name, columns))

    def staging_schema(self, name: str, columns: Mapping[str, Column]) -> exp.Schema:
        types = self.dialect.types
        definitions = [exp.ColumnDef(this=sql.name(each), kind=types.staging_type(c)) for each, c in columns.items()]
        return exp.Schema(this=sql.table([name]), expressions=[*definitions, *map(exp.var, types.temporary_key)])

    def with_comment(self, create: exp.Create, path: Path, comment: str) -> list[Tree]:
        return [create, self.command("COMMENT ON TABLE", sql.table(path), "IS", exp.convert(comment))]

    def add_columns(self, path: Path, renamed: Iterable[tuple[str, str]], added: Iterable[Tree]) -> list[Tree]:
        names = ((to_sql(sql.name(name), self.dialect) for name in pair) for pair in renamed)
        clauses = [f"RENAME COLUMN {old} TO {new}" for old, new in names]
        return self.alter(path, [*clauses, *(f"{self.add_column} {to_sql(each, self.dialect)}" for each in added)])

    def alter(self, path: Path, clauses: Sequence[str]) -> list[Tree]:
        return [self.command("ALTER TABLE", sql.table(path), clause) for clause in clauses]

    def rename(self, path: Path, new_path: Path) -> Tree:
        return self.command("ALTER TABLE", sql.table(path), "RENAME TO", sql.table(new_path[-1:]))

    def can_widen(self, column: TableColumn) -> bool:
        return True

    def widen(self, path: Path, old: TableColumn, new: Column, definition: Sequence[Any]) -> list[Tree]:
        type = ("TYPE", self.dialect.types.column_type(new))
        collation = ("COLLATE", sql.name(old.native.collation)) if old.native and old.native.collation else ()
        return [self.command("ALTER TABLE", sql.table(path), "ALTER COLUMN", sql.name(old.name), *type, *collation)]

    def is_distinct(self, left: Tree, right: Tree) -> Tree:
        return exp.NullSafeNEQ(this=left, expression=right)

    def update_from(
        self, path: Path, values: Mapping[str, Tree], source: Tree, on: Tree, where: Tree | None, indexed: Tree | None
    ) -> Tree:
        statement = sql.update(path, values, sql.all_of(on, where))
        statement.set("from_", exp.From(this=source))
        return statement

    def fail_on_text(self, text: Any) -> Tree | None:
        # Few engines have a function that raises, but most quote in an error the text that they could not read.
        return cast(text, "INTEGER")


class TypedViews(StandardWrites):
    """A view has a comment, and a cast can give its columns any type that a table's can have."""

    replaces_views = True

    def create_view(self, path: Path, columns: Sequence[TableColumn], query: str, comment: str) -> list[Tree]:
        commenting = self.command("COMMENT ON VIEW", sql.table(path), "IS", exp.convert(comment))
        return [*super().create_view(path, columns, query, comment), commenting]

    def typed(self, value: exp.Expression, column: TableColumn) -> exp.Expression:
        return cast(value, column.native.declaration) if column.native else value


def find_schema(path: Path, *columns: str) -> Tree | None:
    """Returns a query of the information schema, which has a row if one of these columns names the table's schema."""
    if len(path) != 2:
        return None
    named = sql.any_of(exp.Lower(this=exp.column(name)).eq(exp.Lower(this=exp.convert(path[0]))) for name in columns)
    return sql.select([exp.convert(1)], sql.table(("information_schema", "schemata")), named)
