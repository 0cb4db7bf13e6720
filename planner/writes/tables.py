"""Creating, growing and locking tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from sqlglot import exp

from planner.columns.column import Column
from planner.facts import TableColumn
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.types import STRING, Kind
from planner.writes import sql
from planner.writes.load import Load, MappedColumn
from planner.writes.locks import digest, has_named_locks, lock_name
from planner.writes.references import changes_tables_at_once, refers_to
from planner.writes.sql import LoadCheck, Tree
from workbench.connectors.mysql.dialect.types import MySqlTypes

_MYSQL_KEY_CHARACTERS = 240  # MyISAM's keys end at 1,000 bytes


def rolls_back_ddl(dialect: Dialect) -> bool:
    """MySQL and Oracle commit on any change of a table's definition."""
    return dialect.name not in ("mysql", "oracle")


def temporary_name(stem: str, dialect: Dialect) -> str:
    return f"ORA$PTT_{stem.upper()}" if dialect.name == "oracle" else stem


def unpublished_path(path: Sequence[str]) -> tuple[str, ...]:
    """Where a new table is filled before it gets its name. The next run on that name clears what a crash left."""
    return (*path[:-1], f"workbench_new_{digest(path[-1:]).hex()}")


def create_temporary(
    name: str, columns: Mapping[str, Column], dialect: Dialect, lengths: Mapping[str, int] | None = None
) -> Tree:
    """It belongs to one connection, so runs cannot share it and a crash leaves nothing.

    `lengths` limits some texts, for a MySQL that has no engine for very many texts of unknown length.
    """
    types = dialect.types
    short = {each: exp.DataType.build(f"varchar({length})") for each, length in (lengths or {}).items()}
    definitions: list[Tree] = [
        exp.ColumnDef(this=sql.name(each), kind=short.get(each) or types.staging_type(c)) for each, c in columns.items()
    ]
    definitions += map(exp.var, types.temporary_key)
    schema = exp.Schema(this=sql.table([name]), expressions=definitions)
    if dialect.name == "oracle":
        return sql.command(dialect, "CREATE PRIVATE TEMPORARY TABLE", schema, "ON COMMIT PRESERVE DEFINITION")
    exact = f"DEFAULT COLLATE {cast(MySqlTypes, types).exact_collation}" if lengths is not None else ""
    if options := exact or types.temporary_options(columns.values()):
        return sql.command(dialect, "CREATE TEMPORARY TABLE", schema, options)
    return exp.Create(this=schema, kind="TABLE", properties=exp.Properties(expressions=[exp.TemporaryProperty()]))


def stages_in_parallel(dialect: Dialect) -> bool:
    """PostgreSQL gives the query of CREATE TABLE AS several workers, and that of INSERT only one."""
    return dialect.name == "postgres"


def create_temporary_as(name: str, columns: Mapping[str, Column], query: exp.Query, dialect: Dialect) -> Tree:
    """With the types and the collation that `create_temporary` would give."""
    values: dict[str, Tree] = {}
    for (each, column), given in zip(columns.items(), query.named_selects, strict=True):
        value = exp.Cast(this=sql.column(name, given), to=dialect.types.staging_type(column))
        is_text = STRING in (column.type, *column.type.children) and dialect.types.holds(column.type)
        values[each] = exp.Collate(this=value, expression=sql.name("default")) if is_text else value
    return keep(name, sql.select(values, sql.subquery(query, name)))


def creates_in_transactions(dialect: Dialect) -> bool:
    """Whether `keep` can run in the middle of a load, and gives each column its exact type."""
    return dialect.name == "postgres"


def keep(name: str, rows: exp.Select) -> Tree:
    """Creates a temporary table from a query."""
    temporary = exp.Properties(expressions=[exp.TemporaryProperty()])
    return exp.Create(this=sql.table([name]), kind="TABLE", properties=temporary, expression=rows)


def joins_by_loops(dialect: Dialect) -> bool:
    """Such an engine needs an index on one side of a join, or it takes the product of their sizes."""
    return dialect.name in ("sqlite", "mysql")


def analyse(name: str, columns: Sequence[str], dialect: Dialect) -> list[Tree]:
    """PostgreSQL gathers no statistics on a temporary table by itself."""
    listed = [_list(columns, dialect)] if columns else []
    return [sql.command(dialect, "ANALYZE", sql.table([name]), *listed)] if dialect.name == "postgres" else []


def favour_lookups(dialect: Dialect) -> list[Tree]:
    """At its default costs PostgreSQL reads a whole table, twice, to merge a tenth as many rows into it."""
    settings = ("random_page_cost = 1.1", "jit = off") if dialect.name == "postgres" else ()
    return [sql.command(dialect, "SET LOCAL", setting) for setting in settings]


def index(name: str, key: Mapping[str, Column], dialect: Dialect) -> Tree:
    prefix = f"({_MYSQL_KEY_CHARACTERS // min(len(key), 16)})" if dialect.name == "mysql" else ""
    parts = [
        to_sql(sql.name(each), dialect) + (prefix if column.type.kind in (Kind.STRING, Kind.BINARY) else "")
        for each, column in list(key.items())[:16]
    ]
    own = sql.name(f"{name}_key")
    return sql.command(dialect, "CREATE INDEX", own, "ON", sql.table([name]), f"({', '.join(parts)})")


def drop(path: Sequence[str], dialect: Dialect) -> Tree:
    return exp.Drop(tables=[sql.table(path)], kind="TABLE", exists=dialect.name != "oracle")


def create(load: Load, path: Sequence[str], dialect: Dialect, keys_last: bool = True) -> tuple[exp.Create, list[Tree]]:
    """The table, and the keys to add once it is filled, where that is faster than keeping them up row by row."""
    keys = [key for key in (load.table.primary_key, *load.table.unique_keys) if key]
    constraints = [f"{'UNIQUE' if at else 'PRIMARY KEY'} {_list(key, dialect)}" for at, key in enumerate(keys)]
    required = {name for key in keys for name in key}
    definitions = [_definition(column, column.name in required) for column in load.table.columns]
    # Dated versions are also updated, which a publication allows only once the table has its key.
    later = keys_last and dialect.name == "postgres" and not (load.versioning and load.versioning.is_dated)
    schema = exp.Schema(this=sql.table(path), expressions=[*definitions, *map(exp.var, () if later else constraints)])
    return exp.Create(this=schema, kind="TABLE"), [
        sql.command(dialect, "ALTER TABLE", sql.table(path), "ADD", constraint) for constraint in constraints if later
    ]


def create_beside(load: Load, dialect: Dialect) -> Tree | None:
    if not (table := load.new_table_beside):
        return None
    statement, _ = create(replace(load, table=table), table.path, dialect, keys_last=False)
    statement.set("exists", dialect.name != "oracle")
    return statement


def find_schema(path: Sequence[str], dialect: Dialect) -> Tree | None:
    """A query that has no row if a new table's schema must be created too. Elsewhere that is a database or a user."""
    if len(path) != 2 or dialect.name not in ("postgres", "duckdb"):
        return None
    names = ["schema_name", *(["catalog_name"] if dialect.name == "duckdb" else [])]
    named = sql.any_of(exp.Lower(this=exp.column(name)).eq(exp.Lower(this=exp.convert(path[0]))) for name in names)
    return sql.select([exp.convert(1)], sql.table(("information_schema", "schemata")), named)


def create_schema(path: Sequence[str], dialect: Dialect) -> Tree:
    return sql.command(dialect, "CREATE SCHEMA IF NOT EXISTS", sql.name(path[0]))


def rename(path: Sequence[str], new_path: Sequence[str], dialect: Dialect) -> Tree:
    new = sql.table(new_path if dialect.name == "mysql" else new_path[-1:])
    return sql.command(dialect, "ALTER TABLE", sql.table(path), "RENAME TO", new)


def recount(path: Sequence[str], dialect: Dialect) -> Tree | None:
    """A rename takes InnoDB back to the statistics of the empty table, and joins would then scan it for each row."""
    return sql.command(dialect, "ANALYZE TABLE", sql.table(path)) if dialect.name == "mysql" else None


def add_columns(load: Load, dialect: Dialect) -> list[Tree]:
    """Gives the table its new columns, and its renamed ones their new names."""
    added = {column.name for column in load.added}
    definitions = [to_sql(_definition(column), dialect) for column in load.table.columns if column.name in added]
    words = "ADD" if dialect.name == "oracle" else "ADD COLUMN"
    renames = ((to_sql(sql.name(name), dialect) for name in names) for names in load.renamed)
    clauses = [f"RENAME COLUMN {old} TO {new}" for old, new in renames]
    clauses += (f"{words} {definition}" for definition in definitions)
    if clauses and dialect.name == "mysql":  # where each ALTER commits, and may copy the table
        clauses = [", ".join(clauses)]
    return [sql.command(dialect, "ALTER TABLE", sql.table(load.table.path), clause) for clause in clauses]


def drop_columns(load: Load, dialect: Dialect) -> list[Tree]:
    table = sql.table(load.table.path)
    return [sql.command(dialect, "ALTER TABLE", table, "DROP COLUMN", sql.name(name)) for name in load.dropped]


def lock_for_altering(paths: Sequence[Sequence[str]], dialect: Dialect) -> list[Tree]:
    """Only the last statement holds up readers. The first makes PostgreSQL end an automatic vacuum."""
    listed = ", ".join(to_sql(sql.table(path), dialect) for path in sorted(set(map(tuple, paths))))
    modes = ("SHARE UPDATE", "ACCESS") if dialect.name == "postgres" else ()
    return [sql.command(dialect, "LOCK TABLE", listed, "IN", mode, "EXCLUSIVE MODE") for mode in modes]


def waiting_briefly(seconds: float, dialect: Dialect) -> tuple[list[Tree], list[Tree], list[Tree]]:
    """What goes before a statement that must not wait long for a lock, after it, and after it has timed out."""
    parts: tuple[list[str], ...] = ([], [], [])
    if dialect.name == "postgres":
        before = ["SAVEPOINT workbench_wait", f"SET LOCAL lock_timeout = {seconds * 1000:.0f}"]
        parts = (before, ["SET LOCAL lock_timeout = DEFAULT"], ["ROLLBACK TO SAVEPOINT workbench_wait"])
    elif dialect.name == "mysql":  # which counts whole seconds
        parts = (["SET lock_wait_timeout = 1"], ["SET lock_wait_timeout = DEFAULT"], [])
    first, last, undo = ([sql.command(dialect, text) for text in part] for part in parts)
    return first, last, undo


def fills_nulls(field: MappedColumn) -> bool:
    """MySQL stores the present time for a null in a required TIMESTAMP, with no warning."""
    native = field.target.native
    is_timestamp = native is not None and (native.engine, native.name) == ("mysql", "timestamp")
    return is_timestamp and field.column.nullable and not field.target.nullable


def takes_bulk_load(load: Load, dialect: Dialect) -> bool:
    """Whether the rows can go straight into the table: the bulk path must store them just as INSERT would."""
    types, ref = dialect.types, sql.column("", "")
    is_plain = all(types.restore(ref, f.target) is ref and types.read(ref, f.target) is ref for f in load.fields)
    is_plain = is_plain and not any(field.is_retyped or fills_nulls(field) for field in load.fields)
    may_widen = any(misfit.wider for misfit in load.misfits)
    is_table = load.table.transactional and not load.table.is_view
    is_plain = is_plain and (changes_tables_at_once(dialect) or not refers_to(load.table, load.table))
    is_plain = (
        is_plain and not load.alters
    )  # ALTER TABLE would wait for a reader of the table that feeds this very load
    replaces_all = load.replaces_all and not load.table.referenced_by
    return (load.only_inserts or replaces_all) and (load.is_new or is_plain) and is_table and not may_widen


def wait_for(path: Sequence[str], dialect: Dialect) -> LoadCheck | None:
    """Waits for other runs on this name, whether or not the table exists. The lock lasts as long as the session."""
    if not has_named_locks(dialect):
        return None
    return LoadCheck(
        lock_name(path, dialect), "the server ended the wait for another run that writes here", "Run it again."
    )


def copies_latest_rows(dialect: Dialect) -> bool:
    """InnoDB's INSERT ... SELECT ignores the snapshot, and locks what it reads. One taken after it agrees with it."""
    return dialect.name == "mysql"


def before_publishing(dialect: Dialect) -> Tree | None:
    """At its default level InnoDB locks the gaps that it scans, a source's too, and unrelated loads deadlock."""
    return sql.command(dialect, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED") if dialect.name == "mysql" else None


def has_one_writer(dialect: Dialect) -> bool:
    return dialect.name in ("sqlite", "duckdb")


def check_deferred(dialect: Dialect) -> Tree | None:
    """Or a constraint could fail one connection's commit after another's has gone through."""
    return sql.command(dialect, "SET CONSTRAINTS ALL IMMEDIATE") if dialect.name in ("postgres", "oracle") else None


def lock_rows(path: Sequence[str], dialect: Dialect) -> Tree | None:
    """Keeps other programs' writes out until the commit. Readers go on."""
    if dialect.name in ("postgres", "oracle"):
        return sql.command(dialect, "LOCK TABLE", sql.table(path), "IN SHARE ROW EXCLUSIVE MODE")
    return None


def lock_target(load: Load, dialect: Dialect) -> Tree | None:
    """An overwrite also keeps out new rows that refer to it, which its check would miss and its cascade remove."""
    table = sql.table(load.table.path)
    if load.table.is_foreign:  # which takes no lock
        return None
    if load.mode != "overwrite" or not load.table.referenced_by or has_one_writer(dialect):
        return lock_rows(load.table.path, dialect)
    if dialect.name == "mysql":
        return sql.command(dialect, "SELECT COUNT(*) FROM", table, "FOR UPDATE")
    return sql.command(dialect, "LOCK TABLE", table, "IN EXCLUSIVE MODE")


def _definition(column: TableColumn, required: bool = False) -> exp.ColumnDef:
    assert column.native is not None
    collation = f" collate {column.native.collation}" if column.native.collation else ""
    kind = exp.DataType(this=exp.DType.USERDEFINED, kind=column.native.declaration + collation)
    constraints = [exp.ColumnConstraint(kind=exp.NotNullColumnConstraint())] if required else []
    return exp.ColumnDef(this=sql.name(column.name), kind=kind, constraints=constraints)


def _list(names: Sequence[str], dialect: Dialect) -> str:
    return f"({', '.join(to_sql(sql.name(name), dialect) for name in names)})"
