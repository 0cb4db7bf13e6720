"""This module describes tables through SQLAlchemy's inspector, and queries by their first rows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from sqlglot import exp

from planner import types
from planner.columns.column import NativeType
from planner.expressions.nodes import Literal
from planner.facts import ForeignKey, Table, TableColumn
from planner.probing.dialect import VerdictOn
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import Path, find_table, split_name
from planner.sql.meanings import Meaning
from planner.sql.native_types import meaning_of, with_fitting
from planner.sql.queries.constants import table_of
from planner.writes import sql
from workbench.connectors.sqlalchemy.dialect.spellings import FIRST_NEEDED, PLAIN_TEXT, TEXTS
from workbench.connectors.sqlalchemy.dialect.types import SAMPLED
from workbench.connectors.sqlalchemy.dialect.writes import STAGING
from workbench.connectors.sqlalchemy.session import SqlAlchemySession
from workbench.plugin.connector import DatabaseError
from workbench.plugin.sql.catalog import SAMPLE_ROWS

_SYSTEM_SCHEMAS = {"information_schema", "performance_schema", "sys", "system"}
_CLASSES = {bool: types.BOOLEAN, int: types.BIGINT, float: types.DOUBLE, bytes: types.BINARY, date: types.DATE}


def tables(session: SqlAlchemySession) -> list[tuple[Path, bool]]:
    """Lists the default schema, or else all schemas. The tables of another are still found by their names."""
    with session.inspecting() as inspector:
        default = inspector.default_schema_name
        schemas = [default] if default else _schemas(inspector)
        return [(path, bool(default)) for schema in schemas for path in _paths(inspector, schema)]


def describe_table(session: SqlAlchemySession, name: str) -> Table | None:
    with session.inspecting() as inspector:
        *wanted, _ = split_name(name) or ("",)
        known = _schemas(inspector) if wanted else []
        schemas: list[Any] = [each for each in known if each.casefold() == wanted[-1].casefold()]
        listed = [(each, _paths(inspector, each)) for each in schemas or [inspector.default_schema_name]]
        places = {path: (schema, is_view) for schema, paths in listed for path, is_view in paths.items()}
        if (path := find_table(name, [(path, not schemas) for path in places])) is None:
            return None
        table = _reflected(session, inspector, path, *places[path])
    return replace(table, columns=_with_samples(session, table.path, _with_collations(session, table)))


def describe_query(session: SqlAlchemySession, query: str) -> Table:
    fields, rows = session.description(query, SAMPLE_ROWS)
    return Table((), tuple(_of_result(session, field, [row[at] for row in rows]) for at, field in enumerate(fields)))


def estimate(session: SqlAlchemySession, sql: str) -> None:
    """Gives no estimate, because each system words its plans in its own way."""


def comment(session: SqlAlchemySession, path: Path) -> str:
    with session.inspecting() as inspector, suppress(NotImplementedError):
        schema, name = (_shown(inspector, part) for part in (None, *path)[-2:])
        return inspector.get_table_comment(name, schema)["text"] or ""
    return ""


def default_schema(session: SqlAlchemySession) -> str | None:
    with session.inspecting() as inspector:
        schema: str | None = _stored(inspector, inspector.default_schema_name)
    return schema


def _schemas(inspector: sa.Inspector) -> list[str]:
    return [name for name in inspector.get_schema_names() if name.lower() not in _SYSTEM_SCHEMAS]


def _stored(inspector: sa.Inspector, name: Any) -> Any:
    """SQLAlchemy shows in lower case the names that a system keeps in capitals."""
    return inspector.dialect.denormalize_name(name) if inspector.dialect.requires_name_normalize else name


def _shown(inspector: sa.Inspector, name: Any) -> Any:
    return inspector.dialect.normalize_name(name) if inspector.dialect.requires_name_normalize else name


def _optional(ask: Callable[..., Any], *arguments: Any) -> Any:
    with suppress(NotImplementedError):
        return ask(*arguments)
    return None


def _paths(inspector: sa.Inspector, schema: str | None) -> dict[Path, bool]:
    """Returns the path of each table and view in a schema, and whether it is a view."""
    names = dict.fromkeys(inspector.get_table_names(schema), False)
    names |= dict.fromkeys(_optional(inspector.get_view_names, schema) or (), True)
    return {
        tuple(str(_stored(inspector, part)) for part in filter(None, (schema, name))): is_view
        for name, is_view in names.items()
        if not name.startswith(STAGING)
    }


def _reflected(
    session: SqlAlchemySession, inspector: sa.Inspector, path: Path, schema: str | None, is_view: bool
) -> Table:
    name = _shown(inspector, path[-1])

    def names(listed: Sequence[Any]) -> tuple[str, ...]:
        return tuple(str(_stored(inspector, each)) for each in listed)

    def column(found: Any) -> TableColumn:
        try:
            declared = found["type"].compile(inspector.dialect)
        except sa.exc.CompileError:
            declared = "unknown"
        type, native = session.dialect.types.describe(declared)
        identity = found.get("identity")
        has_default = bool(found.get("default") or identity or found.get("autoincrement") is True)
        # Some systems take no value for any identity, unless they are told to.
        is_generated = bool(found.get("computed") or (identity and identity.get("always", True)))
        [called] = names([found["name"]])
        return TableColumn(
            called,
            type,
            found["nullable"],
            native,
            has_default,
            is_generated,
            is_identity=bool(identity) and is_generated,
        )

    table = Table(path, tuple(map(column, inspector.get_columns(name, schema))))
    if any(session.quote("")[0] in each.name for each in table.columns):  # Reflection may leave a quote mark doubled.
        fields, _ = session.description(f"SELECT * FROM {session.quote(*path)}", 0)
        table = Table(
            path, tuple(replace(each, name=field[0]) for each, field in zip(table.columns, fields, strict=True))
        )
    if is_view or not session.dialect.system.enforces_keys:
        return replace(table, is_view=is_view)
    # A child in any schema may lose its rows to a cascade.
    references = (
        ForeignKey(names([each, child]), names(key["constrained_columns"]), names(key["referred_columns"]))
        for each in _schemas(inspector)
        for (_, child), keys in _foreign_keys(inspector, each).items()
        for key in keys
        if key["referred_table"] == name and key["referred_schema"] in (None, schema)
    )
    return replace(
        table,
        primary_key=names(inspector.get_pk_constraint(name, schema)["constrained_columns"]),
        unique_keys=tuple(
            names(key["column_names"]) for key in _optional(inspector.get_unique_constraints, name, schema) or ()
        ),
        referenced_by=tuple(references),
    )


def _foreign_keys(inspector: sa.Inspector, schema: str) -> dict[Any, Any]:
    with suppress(sa.exc.SQLAlchemyError):  # The user may have no right to look at the schema.
        return inspector.get_multi_foreign_keys(schema)
    return {}


def _with_collations(session: SqlAlchemySession, table: Table) -> list[TableColumn]:
    """Constants prove nothing about a column. In a union with none of its rows, they take on its collation."""
    dialect, columns = session.dialect, list(table.columns)
    dialect.verdicts.require(*map(VerdictOn, FIRST_NEEDED))
    texts = [c for c in columns if c.type == types.STRING and c.native and dialect.types.is_read_as_text(c.native)]
    if not (texts and dialect.has(PLAIN_TEXT)):
        return columns
    named = {f"c{at}": dialect.types.read(sql.column("stored", c.name), c) for at, c in enumerate(texts)}
    query: exp.Query = sql.select(named, sql.table(table.path, "stored"), exp.convert(1).eq(0))
    can, rows = dialect.capabilities, [[dialect.literals.constant(Literal(text, types.STRING))] for text in TEXTS]
    constants = sql.subquery(table_of(rows, ["text"], can.lists_values, can.dummy_table), "constants")
    query = query.union(sql.select((sql.column("constants", "text") for _ in texts), constants), distinct=False)
    measures = (
        measure
        for value in (sql.column("texts", name) for name in named)
        for measure in (exp.Count(this=exp.Distinct(expressions=[value])), exp.Min(this=value), exp.Max(this=value))
    )
    try:
        [found] = session.fetch(to_sql(sql.select(measures, sql.subquery(query, "texts")).copy(), dialect))
    except DatabaseError:
        return columns
    exact = {c.name for at, c in enumerate(texts) if found[at * 3 : at * 3 + 3] == (len(TEXTS), TEXTS[0], TEXTS[-1])}
    return [
        replace(c, native=replace(c.native, exact_text=True)) if c.native and c.name in exact else c for c in columns
    ]


def _with_samples(session: SqlAlchemySession, path: Path, columns: list[TableColumn]) -> tuple[TableColumn, ...]:
    """A number that is carried as text computes in a decimal that fits the table's first rows."""
    if not (wanted := [column for column in columns if meaning_of(column) is Meaning.NUMBER]):
        return tuple(columns)
    _, rows = session.description(f"SELECT {session.listed(wanted)} FROM {session.quote(*path)}", SAMPLE_ROWS)
    fitted = {column.name: _fitted(column, [row[at] for row in rows]) for at, column in enumerate(wanted)}
    return tuple(fitted.get(column.name, column) for column in columns)


def _fitted(column: TableColumn, values: Sequence[Any]) -> TableColumn:
    numbers = (Decimal(str(value)) for value in values if isinstance(value, Decimal | int | float))
    parts = [f"{number:f}".lstrip("-0").partition(".") for number in numbers]
    return with_fitting(column, *(max((len(part[at]) for part in parts), default=0) for at in (0, 2)))


def _of_result(session: SqlAlchemySession, field: Sequence[Any], values: Sequence[Any]) -> TableColumn:
    """A driver that names no type for a column leaves that to its values. A later value of another type is an error."""
    name, code = field[:2]
    if isinstance(code, str):
        type, native = session.dialect.types.describe(code)
        column = TableColumn(name, type, native=native)
        return _fitted(column, values) if meaning_of(column) is Meaning.NUMBER else column
    native = NativeType(session.dialect.name, SAMPLED, "of a query's column")
    present = [value for value in values if value is not None]
    classes = {value.__class__ for value in present}
    if classes == {Decimal}:
        return _fitted(TableColumn(name, types.STRING, native=replace(native, meaning=Meaning.NUMBER)), present)
    if classes == {datetime}:
        return TableColumn(name, types.TIMESTAMP if present[0].tzinfo else types.TIMESTAMP_NTZ, native=native)
    return TableColumn(
        name, _CLASSES.get(classes.pop(), types.STRING) if len(classes) == 1 else types.STRING, native=native
    )
