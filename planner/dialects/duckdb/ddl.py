"""This module writes DuckDB's DDL. It cannot add a foreign key or a check later, so CREATE TABLE declares them."""

from collections.abc import Sequence
from dataclasses import replace

from planner.sql.identifiers import Path
from planner.sql.meanings import Meaning
from planner.structure.ddl import Ddl, by_meaning
from planner.structure.model import ColumnStructure, Index, TableStructure

_TYPES = {Meaning.TIME: "time", Meaning.INTERVAL: "interval"}


class DuckDbDdl(Ddl):
    name_bytes = 255
    names_sequences = needs_parents_first = True
    actions = ("NO ACTION", "RESTRICT")
    # A foreign key can refer to a constraint, and not to an index.
    inline = frozenset({"primary key", "unique constraint", "check", "foreign key"})

    def new_uuid(self) -> str:
        return "uuid()"

    def declaration(self, column: ColumnStructure) -> str:
        if column.enum and column.enum.labels and len(set(column.enum.labels)) == len(column.enum.labels):
            return self.enum(column.enum.labels) + "[]" * column.column.type.is_nested
        return by_meaning(column, _TYPES) or super().declaration(column)

    def index_fault(self, table: TableStructure, index: Index) -> str | None:
        columns = [table.column(name) for name in index.columns]
        odd = [each for each in columns if each.column.type.is_nested or each.declaration == "interval"]
        return f"DuckDB cannot index a column of the type {odd[0].declaration}" if odd else None

    def create(self, table: TableStructure) -> list[str]:
        sequences = [
            f"CREATE OR REPLACE SEQUENCE {self.quote(*table.path[:-1], each.sequence)} INCREMENT BY {each.step} "
            f"{'MINVALUE' if each.step > 0 else 'MAXVALUE'} {each.next_value} "
            f"START {each.next_value}"
            for column in table.columns
            if (each := column.identity)
        ]
        return [*sequences, *super().create(table)]

    def is_inline(self, index: Index) -> bool:
        return super().is_inline(index) or (index.is_unique and index.is_plain)

    def key(self, table: TableStructure, index: Index) -> str:
        return super().key(table, replace(index, own=None))

    def identity(self, table: TableStructure, column: ColumnStructure) -> str:
        assert column.identity
        return f"DEFAULT nextval({self.text(self.quote(*table.path[:-1], column.identity.sequence))})"

    def move_sequence(self, table: TableStructure, column: str, next_value: int) -> list[str]:
        return []  # It has been created at that value.

    def drop(self, paths: Sequence[Path]) -> list[str]:
        return ["BEGIN", *(f"DROP TABLE {self.quote(*path)}" for path in paths), "COMMIT"]
