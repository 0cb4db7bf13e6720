"""This module translates a table's columns for another database: their types, defaults, identities and comments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from planner.columns.patterns import pattern
from planner.diagnostics import Problem
from planner.sql.dialect import Dialect, Refusal
from planner.sql.native_types import meaning_of
from planner.structure.ddl import Ddl
from planner.structure.expressions import translated_default
from planner.structure.model import ColumnStructure, Sql, TableStructure
from planner.structure.naming import SchemaNames
from planner.types import STRING


@dataclass(frozen=True)
class ColumnTranslator:
    source: Dialect
    ddl: Ddl
    types: Mapping[str, str]  # Each pattern of `table.column` has the type that the user has chosen.
    leave_out: Callable[[str], object]

    @property
    def is_same_kind(self) -> bool:
        return str(self.source) == str(self.ddl.dialect)

    def keeps(self, sql: Sql | None) -> bool:
        """Tells whether the source's own SQL can be used as it stands."""
        return bool(sql and sql.is_standalone and self.is_same_kind)

    def typed(self, given: TableStructure, table: TableStructure, names: SchemaNames) -> TableStructure:
        """Returns `table`, which is `given` at its new path, with the closest type for each column."""
        for name in (*table.path, *(column.name for column in table.columns)):
            if fault := self.ddl.dialect.types.name_fault(name):
                raise Problem(f"the name '{name}' in '{given.name}' {fault}", "Rename it, or leave the table out.")
        closest, columns = self.ddl.declarations(table), []
        for column in table.columns:
            own = column.declaration if self.is_same_kind and (column.declaration or not _is_special(column)) else None
            declaration = self.chosen_type(given, column.name) or own
            enum = column.enum if declaration is None or declaration == own else None
            if declaration is None and enum and self.ddl.names_enums and _fit(enum.labels, self.ddl.name_bytes):
                enum = names.of_enum(enum.name or f"{table.name}_{column.name}", enum.labels)
                declaration = self.ddl.quote(*table.path[:-1], enum.name) + "[]" * column.column.type.is_nested
            columns.append(
                replace(column, enum=enum, declaration=closest[column.name] if declaration is None else declaration)
            )
        return replace(table, columns=tuple(columns))

    def chosen_type(self, table: TableStructure, column: str) -> str | None:
        return next(
            (type for text, type in self.types.items() if pattern(text).matches(f"{table.name}.{column}")), None
        )

    def completed(self, given: TableStructure, table: TableStructure) -> TableStructure:
        """Returns the typed table with the rest of each column translated."""
        described = (
            replace(
                each,
                fitted=each.portable,
                column=replace(self.ddl.described(each.name, each.declaration), nullable=each.column.nullable),
            )
            for each in table.columns
        )
        table = replace(table, columns=tuple(described))
        columns = (self._completed(given.name, old, table) for old in given.columns)
        has_comments = given.comment or any(column.comment for column in given.columns)
        if has_comments and not self.ddl.has_comments:
            self.leave_out(f"comments of {given.name}: {self.ddl.dialect} keeps none")
        return replace(table, columns=tuple(columns))

    def _completed(self, owner: str, old: ColumnStructure, table: TableStructure) -> ColumnStructure:
        new, place = table.column(old.name), f"{owner}.{old.name}"
        is_plain = new.column.type == STRING and not meaning_of(new.column) and not self.ddl.implied_check(new)
        if is_plain and _is_special(old) and old.column.native and not self.keeps(Sql("", bool(old.declaration))):
            self.leave_out(f"type {old.column.native.declaration} of {place}: its values are kept as text")
        if old.generation and not self.keeps(old.generation):
            self.leave_out(f"expression of the generated column {place}: its values are kept")
            new = replace(new, generation=None)
        if old.extras and self.source.name != self.ddl.dialect.name:
            self.leave_out(f"{' '.join(old.extras)} of {place}")
            new = replace(new, extras=())
        if old.identity and (fault := self.ddl.identity_fault(table, new)):
            self.leave_out(f"identity of {place}: {fault}")
            new = replace(new, identity=None)
        if old.default and not (self.keeps(old.default) and new.declaration == old.declaration):
            try:
                text = translated_default(old.default.text, old.column, new.column, self.source, self.ddl)
            except Refusal as refusal:
                self.leave_out(f"default {old.default.text} of {place}: {refusal.reason}")
                text = None
            new = replace(new, default=Sql(text) if text else None)
        return new


def _is_special(column: ColumnStructure) -> bool:
    """Tells whether the column's type is more than text, though its values travel as text."""
    native = column.column.native
    return bool(native and native.meaning) or column.column.type.is_nested


def _fit(labels: tuple[str, ...], most_bytes: int) -> bool:
    return len(set(labels)) == len(labels) and all(len(label.encode()) <= most_bytes for label in labels)
