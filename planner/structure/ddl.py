"""A dialect's `ddl` chooses its closest types, and writes the statements that create a table's whole structure."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from sqlglot import exp

from planner.columns.column import Column
from planner.conversions.created import kept_as_number
from planner.diagnostics import Problem
from planner.facts import TableColumn
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import Path
from planner.sql.meanings import Meaning, TypeTrait
from planner.sql.queries.names import identifier
from planner.structure.model import Check, ColumnStructure, Index, Part, Reference, TableStructure
from planner.types import DATE, STRING


@dataclass(frozen=True)
class Ddl:
    """The standard statements. A table is created bare, and gets its keys, indexes and checks once it is filled."""

    dialect: Dialect

    name_bytes: ClassVar[int] = 63
    has_comments: ClassVar = True
    has_partial_indexes: ClassVar = False
    has_deferral: ClassVar = False
    has_unvalidated: ClassVar = False  # A constraint can hold for new rows only.
    names_enums: ClassVar = False
    names_sequences: ClassVar = False
    actions: ClassVar[Sequence[str]] = ("NO ACTION", "RESTRICT", "CASCADE", "SET NULL", "SET DEFAULT")
    # CREATE TABLE itself declares these kinds of index, and perhaps "check" and "foreign key".
    inline: ClassVar[frozenset[str]] = frozenset()
    needs_parents_first: ClassVar = False  # Those foreign keys cannot form a cycle.
    # The names of these kinds of part, "index" or "constraint", have to differ only within a table.
    local_names: ClassVar[frozenset[str]] = frozenset({"constraint"})
    length_function: ClassVar = "LENGTH"

    def declarations(self, table: TableStructure) -> dict[str, str]:
        """Returns the closest type for each column of another kind of database's table."""
        return {column.name: self.declaration(column) for column in table.columns}

    def declaration(self, column: ColumnStructure) -> str:
        given = column.portable
        try:
            kept = kept_as_number(Column(given.name, given.type, native=given.native), self.dialect, None)
        except Problem:  # No number of this database has so many digits.
            kept = Column(given.name, STRING)
        return self.dialect.types.column_declaration(kept, False)

    def described(self, name: str, declaration: str) -> TableColumn:
        """Returns the column that a declaration makes."""
        type, native = self.dialect.types.describe(declaration)
        return TableColumn(name, type, native=native)

    def implied_check(self, column: ColumnStructure) -> str | None:
        """Returns the condition that stands in for a type which the database lacks."""
        return None

    def identity_fault(self, table: TableStructure, column: ColumnStructure) -> str | None:
        """Returns why the database cannot number this column."""
        return None if column.column.type.is_integral else "it is no integer"

    def index_fault(self, table: TableStructure, index: Index) -> str | None:
        return None

    def check_fault(self, table: TableStructure, columns: Sequence[str]) -> str | None:
        return None

    def new_uuid(self) -> str | None:
        return None

    def now(self, column: TableColumn) -> str:
        return "CURRENT_DATE" if column.type == DATE else "CURRENT_TIMESTAMP"

    def as_default(self, constant: str, column: TableColumn) -> str:
        return constant

    def script(self, tables: Collection[TableStructure]) -> list[str]:
        """Returns all the statements of these tables. The rows are loaded after the last CREATE TABLE."""
        return [
            *(statement for table in tables for statement in self.create(table)),
            *(self.add_part(table, part) for table in tables for part in self.later_parts(table)),
            *(statement for table in tables for statement in self.sequence_moves(table)),
            *(self.add_part(table, key) for table in tables for key in self.later_references(table)),
        ]

    def later_parts(self, table: TableStructure) -> list[Index | Check]:
        indexes = [index for index in table.indexes if not self.is_inline(index)]
        return [*indexes, *(() if "check" in self.inline else table.checks)]

    def later_references(self, table: TableStructure) -> Sequence[Reference]:
        return () if "foreign key" in self.inline else table.references

    def sequence_moves(self, table: TableStructure) -> list[str]:
        numbered = ((each.name, each.identity.next_value) for each in table.columns if each.identity)
        return [statement for each in numbered for statement in self.move_sequence(table, *each)]

    def label(self, part: Part) -> str:
        """Returns what tells a part from the others of its table."""
        if isinstance(part, Index):
            return part.kind if part.kind == "primary key" else f"index {part.name}"
        return f"{'check' if isinstance(part, Check) else 'foreign key'} {part.name}"

    def add_part(self, table: TableStructure, part: Part) -> str:
        if isinstance(part, Index):
            return self.add_index(table, part)
        return self.add(table, self.check(part) if isinstance(part, Check) else self.reference(part))

    def create_schema(self, schema: Path) -> str:
        return f"CREATE SCHEMA {self.quote(*schema)}"

    def create_enum(self, path: Path, labels: Sequence[str]) -> str:
        return f"CREATE TYPE {self.quote(*path)} AS {self.enum(labels)}"

    def create(self, table: TableStructure) -> list[str]:
        lines = ",\n  ".join(self.definitions(table))
        statement = f"CREATE TABLE {self.quote(*table.path)} (\n  {lines}\n) {self.table_options(table)}"
        return [statement.rstrip(), *self.comments(table)]

    def definitions(self, table: TableStructure) -> list[str]:
        return [
            *(self.column(table, column) for column in table.columns),
            *(self.key(table, index) for index in table.indexes if self.is_inline(index)),
            *(self.check(check) for check in table.checks if "check" in self.inline),
            *(self.reference(reference) for reference in table.references if "foreign key" in self.inline),
        ]

    def is_inline(self, index: Index) -> bool:
        return index.kind in self.inline

    def table_options(self, table: TableStructure) -> str:
        return table.options

    def column(self, table: TableStructure, column: ColumnStructure) -> str:
        default = f"DEFAULT {column.default.text}" if column.default else ""
        value = self.identity(table, column) if column.identity else default
        required = "" if column.column.nullable else "NOT NULL"
        generation = column.generation.text if column.generation else ""
        clauses = (self.quote(column.name), column.declaration, generation, required, value, *column.extras)
        return " ".join(filter(None, clauses))

    def identity(self, table: TableStructure, column: ColumnStructure) -> str:
        raise NotImplementedError

    def move_sequence(self, table: TableStructure, column: str, next_value: int) -> list[str]:
        raise NotImplementedError

    def comments(self, table: TableStructure) -> list[str]:
        subjects = {f"TABLE {self.quote(*table.path)}": table.comment}
        subjects |= {f"COLUMN {self.quote(*table.path, column.name)}": column.comment for column in table.columns}
        return [f"COMMENT ON {subject} IS {self.text(comment)}" for subject, comment in subjects.items() if comment]

    def key(self, table: TableStructure, index: Index) -> str:
        body = f"{'PRIMARY KEY' if index.kind == 'primary key' else 'UNIQUE'} {self.listed(index.columns)}"
        return self.named(index.name, index.own.text if index.own else body)

    def add_index(self, table: TableStructure, index: Index) -> str:
        if index.kind in ("primary key", "unique constraint", "constraint"):
            return self.add(table, self.key(table, index))
        return self.create_index(table, index)

    def create_index(self, table: TableStructure, index: Index) -> str:
        parts = ", ".join(self.quote(part.column or "") + " DESC" * part.is_descending for part in index.parts)
        body = index.own.text if index.own else f"({parts}){f' WHERE {index.where.text}' if index.where else ''}"
        return f"CREATE {'UNIQUE ' * index.is_unique}INDEX {self.quote(index.name)} ON {self.quote(*table.path)} {body}"

    def check(self, check: Check) -> str:
        return self.named(check.name, f"CHECK ({check.condition.text})") + " NOT VALID" * (not check.is_validated)

    def reference(self, key: Reference) -> str:
        actions = {"DELETE": key.on_delete, "UPDATE": key.on_update}
        clauses = [f"ON {event} {action}" for event, action in actions.items() if action != "NO ACTION"]
        clauses += filter(None, (key.deferral, "" if key.is_validated else "NOT VALID"))
        link = f"{self.listed(key.columns)} REFERENCES {self.quote(*key.parent)} {self.listed(key.referenced)}"
        return self.named(key.name, " ".join(["FOREIGN KEY", link, *clauses]))

    def add(self, table: TableStructure, definition: str) -> str:
        return f"ALTER TABLE {self.quote(*table.path)} ADD {definition}"

    def analyse(self, path: Path) -> str:
        return f"ANALYZE {self.quote(*path)}"

    def drop(self, paths: Sequence[Path]) -> list[str]:
        """Drops tables that may refer to each other, all or none. A child comes before its parent."""
        return [f"DROP TABLE {', '.join(self.quote(*path) for path in paths)}"]

    def named(self, name: str, definition: str) -> str:
        return f"CONSTRAINT {self.quote(name)} {definition}" if name else definition

    def enum(self, labels: Sequence[str]) -> str:
        return f"ENUM ({', '.join(map(self.text, labels))})"

    def quote(self, *path: str) -> str:
        return ".".join(to_sql(identifier(part), self.dialect) for part in path)

    def listed(self, names: Sequence[str]) -> str:
        return f"({', '.join(map(self.quote, names))})"

    def text(self, value: str) -> str:
        return to_sql(exp.Literal.string(value), self.dialect)


def by_meaning(column: ColumnStructure, types: Mapping[Meaning, str]) -> str | None:
    """Returns the one of these types that holds what a column which is carried as text stands for."""
    native = column.portable.native
    if not (native and native.meaning and column.portable.type == STRING):
        return None
    is_long_time = native.meaning is Meaning.TIME and TypeTrait.TIME_OF_DAY not in native.traits
    is_too_fine = native.meaning in (Meaning.TIME, Meaning.INTERVAL) and (native.precision or 0) > 6
    return None if is_too_fine else types.get(Meaning.INTERVAL if is_long_time else native.meaning)
