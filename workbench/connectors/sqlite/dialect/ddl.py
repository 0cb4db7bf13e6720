"""This module writes SQLite's DDL."""

from collections.abc import Sequence

from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import Path
from planner.sql.native_types import family, text_length
from planner.structure.ddl import Ddl
from planner.structure.model import ColumnStructure, Index, Reference, TableStructure
from planner.writes.references import refuse_orphans


class SqliteDdl(Ddl):
    name_bytes = 255
    has_comments = False
    has_partial_indexes = has_deferral = True
    inline = frozenset({"primary key", "check"})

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

    def add_reference(self, table: TableStructure, reference: Reference) -> str:
        """SQLite has no ALTER TABLE for this. Its manual gives these steps for a change that leaves the rows alone.

        Making and dropping a table moves the schema's version on, so that other connections read the new definition.
        """
        end = f") {table.options}".rstrip()
        changed = f"rtrim(substr(sql, 1, length(sql) - {len(end)}), char(10)) || "
        changed += self.text(f",\n  {self.reference(reference)}\n{end}")
        is_table = f"type = 'table' AND name = {self.text(table.name)}"
        return (
            "BEGIN IMMEDIATE; CREATE TABLE workbench_change (n); DROP TABLE workbench_change;\n"
            f"PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = {changed} WHERE {is_table};\n"
            "PRAGMA writable_schema = RESET; COMMIT"
        )

    def refuse_orphans(self, table: TableStructure, reference: Reference) -> str:
        pairs = list(zip(reference.columns, reference.referenced, strict=True))
        return to_sql(refuse_orphans(table.path, reference.parent, pairs).query.limit(1), self.dialect)

    def drop(self, paths: Sequence[Path]) -> list[str]:
        drops = (f"DROP TABLE {self.quote(*path)}" for path in paths)
        return ["PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE", *drops, "COMMIT", "PRAGMA foreign_keys = ON"]
