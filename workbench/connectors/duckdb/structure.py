"""This module reads the whole structure of DuckDB's tables."""

import re
from collections.abc import Collection
from dataclasses import replace

from planner.facts import Table, TableColumn
from planner.sql.identifiers import Path, split_name
from planner.structure.model import (
    ColumnStructure,
    EnumType,
    Identity,
    Index,
    IndexPart,
    Reference,
    Sql,
    TableStructure,
    TakenNames,
)
from workbench.plugin.embedded.session import DuckDbSession
from workbench.plugin.sql.definitions import Clause, checks_in, created_index

_IN_SCHEMA = "database_name = current_database() AND lower(schema_name) = lower(?)"
_OF_TABLE = f"{_IN_SCHEMA} AND table_name = ?"
_NEXT_VALUE = re.compile(r"nextval\('((?:[^']|'')*)'\)")
_KINDS = {"PRIMARY KEY": Index("", "primary key", ()), "UNIQUE": Index("", "unique constraint", ())}


def describe(session: DuckDbSession, table: Table) -> TableStructure:
    place, names = table.path[-2:], [column.name for column in table.columns]
    [(statement, comment)] = session.fetch(f"SELECT sql, comment FROM duckdb_tables() WHERE {_OF_TABLE}", *place)
    definitions = Clause.of(statement).from_parenthesis.words[0].items
    described = f"SELECT column_default, comment FROM duckdb_columns() WHERE {_OF_TABLE} ORDER BY column_index"
    columns = zip(table.columns, definitions, session.fetch(described, *place), strict=False)
    constraints = session.fetch(
        f"""SELECT constraint_type, constraint_column_names, referenced_column_names, (
                SELECT any_value(t.table_name) FROM duckdb_tables() t
                WHERE t.schema_oid = c.schema_oid AND lower(t.table_name) = lower(referenced_table))
            FROM duckdb_constraints() c WHERE {_OF_TABLE} ORDER BY constraint_index""",
        *place,
    )
    keys = (replace(_KINDS[kind], parts=tuple(map(IndexPart, key))) for kind, key, *_ in constraints if kind in _KINDS)
    indexes = session.fetch(f"SELECT index_name, sql FROM duckdb_indexes() WHERE {_OF_TABLE} ORDER BY 1", *place)
    macros = [name for (name,) in session.fetch("SELECT function_name FROM duckdb_functions() WHERE NOT internal")]

    def sql(text: str) -> Sql:
        return Sql(text, not any(re.search(rf'\b{re.escape(name)}"?\(', text, re.I) for name in (*macros, "nextval")))

    checks = (check for definition in definitions for check in checks_in(definition))
    return TableStructure(
        table.path,
        tuple(
            _column(session, place[0], column, Clause(definition.words[1:]), default and sql(default), remark or "")
            for column, definition, (default, remark) in columns
        ),
        (*keys, *(created_index(name, text, names) for name, text in indexes)),
        tuple(
            Reference("", tuple(key), (*table.path[:-1], parent), tuple(referenced))
            for kind, key, referenced, parent in constraints
            if kind == "FOREIGN KEY"
        ),
        tuple(replace(check, condition=sql(check.condition.text)) for check in checks),
        comment or "",
    )


def fitted(session: DuckDbSession, table: TableStructure) -> TableStructure:
    return table


def taken_names(session: DuckDbSession, schema: Path) -> TakenNames | None:
    name = schema[-1] if schema else "main"
    if not session.fetch(f"SELECT 1 FROM duckdb_schemas() WHERE {_IN_SCHEMA}", name):
        return None
    owners = dict(session.fetch(f"SELECT sequence_name, '' FROM duckdb_sequences() WHERE {_IN_SCHEMA}", name))
    for table, default in session.fetch(
        f"SELECT table_name, column_default FROM duckdb_columns() WHERE {_IN_SCHEMA}", name
    ):
        if path := _sequence_in(default or ""):
            owners[path[-1]] = table
    return TakenNames(
        owners | dict(session.fetch(f"SELECT index_name, table_name FROM duckdb_indexes() WHERE {_IN_SCHEMA}", name))
    )


def other_objects(session: DuckDbSession, schemas: Collection[Path]) -> list[str]:
    found: list[str] = []
    for schema in schemas:
        macros = f"SELECT DISTINCT function_name FROM duckdb_functions() WHERE {_IN_SCHEMA} AND NOT internal"
        found += (f"macro {name}" for (name,) in session.fetch(macros, schema[-1]))
        names = taken_names(session, schema) or TakenNames()
        found += (f"sequence {name}" for name, owner in names.owners.items() if not owner)
    return found


def _column(
    session: DuckDbSession, schema: str, column: TableColumn, clauses: Clause, value: Sql | None, comment: str
) -> ColumnStructure:
    assert column.native
    declaration, enum = column.native.declaration, None
    if (type := Clause.of(declaration)).first == "ENUM" and len(type.words) <= 3:
        enum = EnumType(type.words[1].names)
    if collation := clauses.after("COLLATE").value:
        declaration += f" COLLATE {collation}"
        column = replace(column, native=replace(column.native, collation=collation))
    found = ColumnStructure(column, declaration, enum=enum, comment=comment)
    if value and clauses.has("GENERATED ALWAYS"):
        return replace(found, generation=replace(value, text=f"GENERATED ALWAYS AS ({value.text})"))
    if value and (path := _sequence_in(value.text)):
        sequences = f"""SELECT increment_by, sql FROM duckdb_sequences()
                        WHERE {_IN_SCHEMA} AND lower(sequence_name) = lower(?)"""
        for home in (*path[-2:-1], schema, "main"):
            for step, statement in session.fetch(sequences, home, path[-1]):
                # Only its statement has the next value once the file has been opened again.
                return replace(found, identity=Identity(int(Clause.of(statement).after("START").value), step=step))
    return replace(found, default=value)


def _sequence_in(default: str) -> Path | None:
    return split_name(found[1].replace("''", "'")) if (found := _NEXT_VALUE.fullmatch(default)) else None
