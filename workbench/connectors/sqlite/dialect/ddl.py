"""This module writes SQLite's DDL."""

from collections.abc import Sequence

from planner.diagnostics import Problem
from planner.sql.identifiers import Path
from planner.sql.native_types import family, text_length
from planner.structure.ddl import Ddl
from planner.structure.model import Check, ColumnStructure, Index, TableStructure


class SqliteDdl(Ddl):
    name_bytes = 255
    has_comments = False
    has_partial_indexes = has_deferral = True
    inline = frozenset({"primary key", "check", "foreign key"})

    def declarations(self, table: TableStructure) -> dict[str, str]:
        numbered = (each for each in table.columns if each.identity and not self.identity_fault(table, each))
        return super().declarations(table) | {column.name: "INTEGER" for column in numbered}

    def declaration(self, column: ColumnStructure) -> str:
        return f"VARCHAR({length})" if (length := text_length(column.portable)) else super().declaration(column)

    def implied_check(self, column: ColumnStructure) -> str | None:
        name, given = self.quote(column.name), column.portable
        if column.enum and not given.type.is_nested and column.declaration == "TEXT":
            return f"{name} IN ({', '.join(map(self.text, column.enum.labels))})"
        is_json = family(given) == "json" and not self.dialect.types.own(given)
        return f"{name} IS NULL OR json_valid({name})" if is_json else None

    def identity_fault(self, table: TableStructure, column: ColumnStructure) -> str | None:
        if table.primary_key != (column.name,) or not column.portable.type.is_integral:
            return "SQLite numbers only a primary key of one integer"
        return "SQLite counts only in steps of one" if column.identity and column.identity.step != 1 else None

    def create(self, table: TableStructure) -> list[str]:
        return [*super().create(table), *(self.create_index(table, each) for each in table.indexes if _is_key(each))]

    def later_parts(self, table: TableStructure) -> list[Index | Check]:
        return [part for part in super().later_parts(table) if not (isinstance(part, Index) and _is_key(part))]

    def definitions(self, table: TableStructure) -> list[str]:
        is_numbered = any(column.identity for column in table.columns)
        return [line for line in super().definitions(table) if not (is_numbered and line.startswith("PRIMARY KEY"))]

    def identity(self, table: TableStructure, column: ColumnStructure) -> str:
        return "PRIMARY KEY AUTOINCREMENT" if column.identity and column.identity.has_counter else "PRIMARY KEY"

    def move_sequence(self, table: TableStructure, column: str, next_value: int) -> list[str]:
        identity, name = table.column(column).identity, self.text(table.name)
        if not (identity and identity.has_counter):
            return []
        forget = f"DELETE FROM sqlite_sequence WHERE name = {name}"
        return [f"BEGIN IMMEDIATE; {forget}; INSERT INTO sqlite_sequence VALUES ({name}, {next_value - 1}); COMMIT"]

    def comments(self, table: TableStructure) -> list[str]:
        return []

    def add_index(self, table: TableStructure, index: Index) -> str:
        return self.create_index(table, index)

    def create_schema(self, schema: Path) -> str:
        raise Problem(f"SQLite has no schema '{schema[-1]}'", "Name the tables without one, as in '$1_$2'.")

    def drop(self, paths: Sequence[Path]) -> list[str]:
        drops = (f"DROP TABLE {self.quote(*path)}" for path in paths)
        return ["PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE", *drops, "COMMIT", "PRAGMA foreign_keys = ON"]


def _is_key(index: Index) -> bool:
    """Tells whether a foreign key may refer to the index, which must then be there before a child is loaded."""
    return index.is_unique and index.is_plain and index.kind != "primary key"
