"""This module reads the whole structure of SQLite's tables, much of which is kept only in their CREATE statements."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from planner.facts import Table, TableColumn
from planner.sql.identifiers import Path
from planner.sql.native_types import family, split_declaration
from planner.structure.model import (
    ColumnStructure,
    Identity,
    Index,
    IndexPart,
    Reference,
    Sql,
    TableStructure,
    TakenNames,
)
from planner.types import STRING
from workbench.connectors.sqlite.session import SqliteSession
from workbench.plugin.sql.definitions import Clause, checks_in, created_index, references_in

_CREATED = (
    "SELECT type, name, sql FROM sqlite_master WHERE tbl_name = ? COLLATE NOCASE AND sql IS NOT NULL ORDER BY name"
)


def describe(session: SqliteSession, table: Table) -> TableStructure | None:
    shadows = "SELECT 1 FROM pragma_table_list(?) WHERE type = 'shadow'"  # A virtual table keeps its data in these.
    if session.dialect.version >= (3, 37) and session.fetch(shadows, table.path[-1]):
        return None
    created = session.fetch(_CREATED, table.path[-1])
    statement = Clause.of(next(sql for kind, _, sql in created if kind == "table"))
    if statement.has("CREATE VIRTUAL"):
        columns = tuple(ColumnStructure(column, "") for column in table.columns)
        return TableStructure(table.path, columns, unmovable=(f"module {statement.after('USING').words[0].name}",))
    body, *options = statement.from_parenthesis.words
    definitions, names = body.items, [column.name for column in table.columns]
    defaults = dict[str, str | None](
        session.fetch("SELECT name, dflt_value FROM pragma_table_xinfo(?)", table.path[-1])
    )
    columns = tuple(
        _column(
            column, Clause(definition.words[1:]), defaults[column.name], _identity(session, table, column, body.text)
        )
        for column, definition in zip(table.columns, definitions, strict=False)
    )
    unmovable = [f"trigger {name}" for kind, name, _ in created if kind == "trigger"]
    return TableStructure(
        table.path,
        columns,
        (*_keys(session, table), *(created_index(name, sql, names) for kind, name, sql in created if kind == "index")),
        tuple(_resolved(session, key, names) for each in definitions for key in references_in(each, lambda path: path)),
        tuple(check for definition in definitions for check in checks_in(definition)),
        options=Clause(options).text,
        unmovable=(*unmovable, *["ON CONFLICT clauses"] * any(each.has("ON CONFLICT") for each in definitions)),
    )


def fitted(session: SqliteSession, table: TableStructure) -> TableStructure:
    """SQLite enforces no length, and takes any text as JSON. Those are kept only where all the rows keep to them."""
    # Each claim has the test of a row that breaks it, and the column to show if none does, and if one does.
    claims: dict[str, tuple[str, TableColumn | None, TableColumn | None]] = {}
    for each in (each.column for each in table.columns if each.column.type == STRING):
        assert each.native
        name, arguments = split_declaration(each.native.declaration)
        if "char" in name and len(arguments) == 1 and arguments[0] > 0:
            misfit = f"LENGTH({session.quote(each.name)}) > {arguments[0]}"
            claims[each.name] = misfit, replace(each, native=replace(each.native, length=arguments[0])), None
        elif family(each) == "json":
            misfit = f"{session.quote(each.name)} IS NOT NULL AND NOT json_valid({session.quote(each.name)})"
            claims[each.name] = misfit, None, replace(each, native=None)
    if not claims:
        return table
    tests = ", ".join(f"MAX({misfit})" for misfit, _, _ in claims.values())
    [found] = session.fetch(f"SELECT {tests} FROM {session.quote(*table.path)}")
    seen = {name: no if fails else yes for (name, (_, yes, no)), fails in zip(claims.items(), found, strict=True)}
    return replace(table, columns=tuple(replace(each, fitted=seen.get(each.name)) for each in table.columns))


def taken_names(session: SqliteSession, schema: Path) -> TakenNames | None:
    if schema not in ((), ("main",)):
        return None
    return TakenNames(dict(session.fetch("SELECT name, IIF(type = 'index', tbl_name, '') FROM sqlite_master")))


def other_objects(session: SqliteSession, schemas: Collection[Path]) -> list[str]:
    return []


def _column(column: TableColumn, clauses: Clause, default: str | None, identity: Identity | None) -> ColumnStructure:
    assert column.native
    declaration, generation = column.native.declaration, None
    if collation := clauses.after("COLLATE").first:
        declaration += f" COLLATE {collation}"
        column = replace(column, native=replace(column.native, collation=collation))
    if column.generated:
        generation = Sql(f"AS {clauses.after('AS').words[0].text}" + " STORED" * clauses.has("STORED"))
    if default and len(words := Clause.of(default).words) == 1 and default[0] in '"`[':
        default = "'" + words[0].name.replace("'", "''") + "'"  # A name is read as text here.
    elif default and len(words) > 1:
        default = f"({default})"
    return ColumnStructure(column, declaration, None, Sql(default) if default else None, identity, generation)


def _identity(session: SqliteSession, table: Table, column: TableColumn, body: str) -> Identity | None:
    """A key that has no index is the row id."""
    name = table.path[-1]
    if table.primary_key != (column.name,) or session.fetch(
        "SELECT 1 FROM pragma_index_list(?) WHERE origin = 'pk'", name
    ):
        return None
    words = (word for each in Clause.of(body).words[0].inner for word in (each, *each.inner))
    if not any(word.text.upper() == "AUTOINCREMENT" for word in words):
        return Identity(has_counter=False)
    return Identity(session.fetch("SELECT COALESCE(MAX(seq), 0) + 1 FROM sqlite_sequence WHERE name = ?", name)[0][0])


def _keys(session: SqliteSession, table: Table) -> Iterator[Index]:
    if table.primary_key:
        yield Index("", "primary key", tuple(map(IndexPart, table.primary_key)))
    for (index,) in session.fetch(
        "SELECT name FROM pragma_index_list(?) WHERE origin = 'u' ORDER BY 1", table.path[-1]
    ):
        parts = session.fetch("SELECT name FROM pragma_index_info(?) ORDER BY seqno", index)
        yield Index("", "unique constraint", tuple(IndexPart(name) for (name,) in parts))


def _resolved(session: SqliteSession, key: Reference, columns: list[str]) -> Reference:
    """A foreign key may spell its names in any case, and leave out the parent's columns."""
    found = session.fetch(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name = ? COLLATE NOCASE", *key.parent
    )
    theirs = session.fetch("SELECT name, pk FROM pragma_table_xinfo(?) ORDER BY pk", *key.parent)

    def spelt(names: tuple[str, ...], known: list[str]) -> tuple[str, ...]:
        return tuple(next((each for each in known if each.lower() == name.lower()), name) for name in names)

    referenced = spelt(key.referenced, [name for name, _ in theirs]) or tuple(name for name, pk in theirs if pk)
    return replace(
        key, columns=spelt(key.columns, columns), parent=found[0] if found else key.parent, referenced=referenced
    )
