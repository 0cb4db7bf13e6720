"""This module reads the whole structure of a table from SHOW CREATE TABLE.

The information schema hides constraints from a user who may only read, and does not print expressions as valid SQL.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from planner.facts import Table, TableColumn
from planner.sql.identifiers import Path
from planner.sql.meanings import Meaning
from planner.sql.native_types import computed
from planner.structure.model import ColumnStructure, EnumType, Identity, Index, Sql, TableStructure, TakenNames
from planner.types import BIGINT, BOOLEAN
from workbench.connectors.mysql.session import MySqlSession
from workbench.plugin.sql.definitions import WITH_BACKSLASHES, Clause, checks_in, index_parts, references_in

_OF_TABLE = "table_schema = %s AND table_name = %s"
_INDEXES = ("PRIMARY", "UNIQUE", "KEY", "FULLTEXT", "SPATIAL", "VECTOR")
_NAMES_A_SEQUENCE = re.compile(r"nextval\(|next value for", re.I)


def describe(session: MySqlSession, table: Table) -> TableStructure | None:
    text = session.fetch(f"SET sql_quote_show_create = 1; SHOW CREATE TABLE {session.quote(*table.path)}")[0][1]
    body, *rest = Clause.of(text, WITH_BACKSLASHES).from_parenthesis.words
    options, definitions, names = Clause(rest), body.items, [column.name for column in table.columns]
    if options.has("SEQUENCE = 1"):
        return None
    of_columns = {each.words[0].name: Clause(each.words[1:]) for each in definitions if each.first.startswith("`")}
    next_value = int(options.after("AUTO_INCREMENT =").first or 1)
    described = session.fetch(
        f"""SELECT column_type, column_comment FROM information_schema.columns
            WHERE {_OF_TABLE} ORDER BY ordinal_position""",
        *table.path,
    )
    columns = tuple(
        _column(column, of_columns[column.name], type, comment, next_value)
        for column, (type, comment) in zip(table.columns, described, strict=True)
    )
    references = tuple(key for each in definitions for key in references_in(each, lambda p: (table.path[0], *p)[-2:]))
    shared = {key.name for key in references}
    [(comment, collation)] = session.fetch(
        f"SELECT table_comment, table_collation FROM information_schema.tables WHERE {_OF_TABLE}", *table.path
    )
    triggers = session.fetch(
        """SELECT CONCAT('trigger ', trigger_name) FROM information_schema.triggers
           WHERE event_object_schema = %s AND event_object_table = %s ORDER BY 1""",
        *table.path,
    )
    unmovable = [name for (name,) in triggers] + ["partitioning"] * ("PARTITION BY" in text[body.end :])
    unmovable += ["history of the rows"] * options.has("SYSTEM VERSIONING")
    return TableStructure(
        table.path,
        columns,
        tuple(_index(each, names, shared) for each in definitions if each.first in _INDEXES),
        references,
        tuple(
            replace(check, is_validated=not text.startswith(" /*!80016 NOT ENFORCED", each.words[-1].end))
            for each in definitions
            for check in checks_in(each)
            if not _is_json(each.words[0].name, each)
        ),
        comment,
        f"COLLATE {collation}",
        tuple(unmovable),
    )


def fitted(session: MySqlSession, table: TableStructure) -> TableStructure:
    """BOOLEAN is a name for TINYINT(1), and SERIAL for a BIGINT UNSIGNED, which few databases can number."""
    claims = {}
    for each in table.columns:
        if (
            each.declaration == "tinyint(1)"
            and not each.identity
            and (not each.default or each.default.text.strip("'") in "01")
        ):
            claims[each.name] = f"{session.quote(each.name)} NOT IN (0, 1)", BOOLEAN
        elif each.identity and not each.column.type.is_integral and "bigint" in each.declaration:
            claims[each.name] = f"{session.quote(each.name)} >= {2**63 - 1}", BIGINT
    if not claims:
        return table
    tests = ", ".join(f"MAX({misfit})" for misfit, _ in claims.values())
    [found] = session.fetch(f"SELECT {tests} FROM {session.quote(*table.path)}")
    seen = {
        name: TableColumn(name, type)
        for (name, (_, type)), fails in zip(claims.items(), found, strict=True)
        if not fails
    }
    return replace(
        table, columns=tuple(replace(each, fitted=seen.get(each.name, each.fitted)) for each in table.columns)
    )


def taken_names(session: MySqlSession, schema: Path) -> TakenNames | None:
    name = schema[-1] if schema else session.fetch("SELECT DATABASE()")[0][0]
    if not session.fetch("SELECT 1 FROM information_schema.schemata WHERE schema_name = %s", name):
        return None
    constraints = """SELECT constraint_name, table_name FROM information_schema.table_constraints
                     WHERE table_schema = %s AND constraint_type IN ('FOREIGN KEY', 'CHECK')"""
    return TakenNames(dict(session.fetch(constraints, name)))


def other_objects(session: MySqlSession, schemas: Collection[Path]) -> list[str]:
    objects = """SELECT LOWER(routine_type), routine_name FROM information_schema.routines WHERE routine_schema = %s
                 UNION ALL SELECT 'event', event_name FROM information_schema.events WHERE event_schema = %s"""
    return sorted(" ".join(row) for schema in schemas for row in session.fetch(objects, *schema, *schema))


def _column(column: TableColumn, clauses: Clause, type: str, comment: str, next_value: int) -> ColumnStructure:
    native = column.native
    assert native
    default, updated = clauses.after("DEFAULT").value, clauses.after("ON UPDATE").value
    generation = clauses.after("GENERATED ALWAYS AS").value
    found = ColumnStructure(
        column,
        f"{type} collate {native.collation}" if native.collation else type,
        default=Sql(default, not _NAMES_A_SEQUENCE.match(default)) if default not in ("", "NULL") else None,
        identity=Identity(next_value) if clauses.has("AUTO_INCREMENT") else None,
        generation=Sql(f"AS {generation} {'STORED' if clauses.has('STORED') else 'VIRTUAL'}") if generation else None,
        enum=EnumType(native.labels) if native.name == "enum" and native.labels else None,
        comment=comment,
        extras=(*[f"ON UPDATE {updated}"] * bool(updated), *["INVISIBLE"] * native.invisible),
    )
    if _is_json(column.name, clauses):
        return replace(found, declaration="json", fitted=replace(column, native=computed(Meaning.JSON_TEXT)))
    return found


def _is_json(column: str, clauses: Clause) -> bool:
    """MariaDB's JSON is a text with this check."""
    return clauses.after("CHECK").value == f"(json_valid(`{column.replace('`', '``')}`))"


def _index(definition: Clause, columns: list[str], foreign_keys: Collection[str]) -> Index:
    """A unique key that is named like a foreign key cannot be a second constraint of that name elsewhere."""
    body, name = definition.from_parenthesis, definition.after("KEY").words[0].name
    index = Index(name, "index", index_parts(body.words[0], columns), own=Sql(body.text))
    if definition.first == "PRIMARY":
        return replace(index, name="", kind="primary key")
    if definition.first == "UNIQUE":
        is_simple = index.is_plain and not any(part.is_descending for part in index.parts) and name not in foreign_keys
        return replace(index, kind="unique constraint" if is_simple else "unique index")
    return index if definition.first == "KEY" else replace(index, method=definition.first.lower(), own=None)
