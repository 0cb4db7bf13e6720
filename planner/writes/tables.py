"""This module has the statements that create, alter and lock a load's table, and that any dialect can complete."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from planner.columns.column import Column
from planner.facts import Table, TableColumn
from planner.sql.expressions.render import to_sql
from planner.sql.native_types import verbatim
from planner.writes import sql
from planner.writes.load import Index, Load, MappedColumn, ViewOptions
from planner.writes.references import refers_to
from planner.writes.sql import LoadCheck, Tree
from planner.writes.statements import ChangesTablesAtOnce, Writes

_MOST_INDEXED_COLUMNS = 16


def unpublished_path(path: Sequence[str]) -> tuple[str, ...]:
    """Returns where a new table is filled before it gets its name. The next run clears what a crash has left there."""
    return (*path[:-1], f"workbench_new_{sql.name_digest(path[-1:]).hex()}")


def index(name: str, key: Mapping[str, Column], writes: Writes) -> Tree:
    indexed = list(key.items())[:_MOST_INDEXED_COLUMNS]
    parts = (to_sql(sql.name(each), writes.dialect) + writes.indexed_part(c, len(indexed)) for each, c in indexed)
    return writes.command("CREATE INDEX", sql.name(f"{name}_key"), "ON", sql.table([name]), f"({', '.join(parts)})")


def create(load: Load, writes: Writes) -> tuple[exp.Create, list[Tree]]:
    """Returns the statement that creates the load's table, and those that add its keys once it is filled."""
    table, versioning = load.table, load.merge.versioning
    # Dated versions are also updated, which replication allows only once the table has its key.
    if not writes.adds_keys_last or (versioning and versioning.is_dated):
        return _create(table, _constraints(table, writes), writes.has_keys), []
    keys = [writes.command("ALTER TABLE", sql.table(table.path), "ADD", each) for each in _constraints(table, writes)]
    return _create(table, ()), keys


def create_view(load: Load, writes: Writes) -> list[Tree]:
    view = load.options
    assert isinstance(view, ViewOptions)
    columns = () if view.is_native else load.table.columns
    return writes.create_view(load.table.path, columns, f"\n{view.query}\n", load.schema.comment or "")


def index_name(path: Sequence[str], columns: Sequence[str], unique: bool) -> str:
    """Returns a name that is short enough for any database, and that no other index of the schema has."""
    words = re.sub(r"\W+", "_", "_".join((path[-1], *columns)), flags=re.ASCII)[:48].lower()
    return f"{words}_ix_{sql.name_digest((path[-1], *columns, str(unique))).hex()[:8]}"


def create_indexes(load: Load, writes: Writes, existing: Collection[str] = ()) -> list[Tree]:
    columns, present = {column.name: column for column in load.table.columns}, set(map(str.casefold, existing))

    def create(index: Index) -> Tree:
        parts = (
            to_sql(sql.name(name), writes.dialect) + writes.index_part(columns[name], len(index.columns))
            for name in index.columns
        )
        words = "CREATE UNIQUE INDEX" if index.unique else "CREATE INDEX"
        return writes.command(words, sql.name(index.name), "ON", sql.table(load.table.path), f"({', '.join(parts)})")

    return [create(index) for index in load.schema.indexes if index.name not in present]


def create_if_missing(table: Table, writes: Writes) -> Tree:
    statement = _create(table, _constraints(table, writes), writes.has_keys)
    statement.set("exists", writes.has_if_exists)
    return statement


def create_side_table(load: Load, writes: Writes) -> Tree | None:
    versioning, latest, table = load.merge.versioning, load.merge.latest_by_table, None
    if versioning and versioning.creates_last_seen:
        table = versioning.last_seen_table
    elif latest and latest.is_new:
        table = latest.table
    return create_if_missing(table, writes) if table else None


def create_schema(path: Sequence[str], writes: Writes) -> Tree:
    return writes.command("CREATE SCHEMA IF NOT EXISTS", sql.name(path[0]))


def add_columns(load: Load, writes: Writes) -> list[Tree]:
    """Returns the statements that give the table its new columns, and its renamed columns their new names."""
    added = {column.name for column in load.schema.added}
    definitions = [_definition(column) for column in load.table.columns if column.name in added]
    return writes.add_columns(load.table.path, load.schema.renamed, definitions)


def drop_columns(load: Load, writes: Writes) -> list[Tree]:
    table = sql.table(load.table.path)
    return [writes.command("ALTER TABLE", table, "DROP COLUMN", sql.name(name)) for name in load.schema.dropped]


def widened(load: Load, old: TableColumn, new: Column, writes: Writes) -> Load:
    """Returns the load as it is once a column of its table has been widened."""
    made = writes.dialect.types.created(new)
    assert made.native and old.native
    native = replace(made.native, collation=old.native.collation, exact_text=old.native.exact_text)
    column = replace(old, type=made.type, native=native)
    table = replace(load.table, columns=tuple(column if each.name == old.name else each for each in load.table.columns))
    fields = tuple(replace(f, target=column) if f.target.name == old.name else f for f in load.fields)
    return replace(load, table=table, fields=fields)


def silently_filled(load: Load, writes: Writes) -> list[MappedColumn]:
    """Returns the columns in which the database would store another value for a null, with no warning."""
    return [f for f in load.fields if f.column.nullable and not f.target.nullable and writes.fills_nulls(f.target)]


def takes_bulk_load(load: Load, writes: Writes) -> bool:
    """Tells whether the rows can go straight into the table. The bulk path must store them just as INSERT would."""
    types, ref, table = writes.dialect.types, sql.column("", ""), load.table
    is_plain = (
        all(types.restore(ref, f.target) is ref and types.read(ref, f.target) is ref for f in load.fields)
        and not (any(field.is_retyped for field in load.fields) or silently_filled(load, writes))
        and (not refers_to(table, table) or isinstance(writes, ChangesTablesAtOnce))
        and not load.schema.alters  # ALTER TABLE would wait for a reader of the table that feeds this very load.
    )
    if not writes.loads_in_bulk:
        return False
    if load.schema.replaces or (load.schema.indexes and not load.is_new):
        return False  # The DROP, or a new index, would keep others waiting for as long as the rows stream in.
    may_widen = any(check.wider for check in load.value_checks)
    compares_nothing = load.only_inserts or (load.replaces_all and not table.referenced_by)
    return compares_nothing and (load.is_new or is_plain) and table.transactional and not (table.is_view or may_widen)


def wait_for(path: Sequence[str], writes: Writes) -> LoadCheck | None:
    """Returns a check that waits for other runs on this name, and then locks it for as long as the session lasts."""
    message = "the server ended the wait for another run that writes here"
    return LoadCheck(locks.lock(path), message, "Run it again.") if (locks := writes.named_locks) else None


def lock_target(load: Load, writes: Writes) -> Tree | None:
    if load.table.is_foreign:  # A foreign table takes no lock.
        return None
    if load.mode == "overwrite" and load.table.referenced_by:
        # The overwrite's check would miss a new row that refers to the table, and a cascade would remove that row.
        return writes.lock_against_references(load.table.path)
    return writes.lock_table(load.table.path)


def _create(table: Table, constraints: Sequence[str], has_keys: bool = True) -> exp.Create:
    required = {name for key in (table.primary_key, *table.unique_keys) for name in key if has_keys}
    definitions = [_definition(column, column.name in required) for column in table.columns]
    schema = exp.Schema(this=sql.table(table.path), expressions=[*definitions, *map(exp.var, constraints)])
    return exp.Create(this=schema, kind="TABLE")


def _constraints(table: Table, writes: Writes) -> list[str]:
    keys = filter(None, (table.primary_key, *table.unique_keys) if writes.has_keys else ())
    return [f"{'UNIQUE' if at else 'PRIMARY KEY'} {writes.listed(key)}" for at, key in enumerate(keys)]


def _definition(column: TableColumn, required: bool = False) -> exp.ColumnDef:
    assert column.native is not None
    collation = f" collate {column.native.collation}" if column.native.collation else ""
    kind = verbatim(column.native.declaration + collation)
    constraints = [exp.ColumnConstraint(kind=exp.NotNullColumnConstraint())] if required else []
    return exp.ColumnDef(this=sql.name(column.name), kind=kind, constraints=constraints)
