"""Locks on the names of tables, which the server holds for as long as a session lasts."""

import hashlib
import re
from collections.abc import Sequence
from enum import IntEnum

from sqlglot import exp

from planner.sql.dialect import Dialect
from planner.writes import sql
from planner.writes.sql import Tree


class Kinship(IntEnum):
    """What a table is to the one that a run writes."""

    ITSELF = 0
    PARENT = 1  # The written table refers to it, or is its partition. Its other children can be loaded meanwhile.
    BASE = 2  # The written table is a view of it.


_POSTGRES_TABLES = """
    WITH found AS (
        SELECT c.oid, relkind, nspname::text, pg_table_is_visible(c.oid) AS is_visible
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE lower(relname::text COLLATE "default") = lower({table})),
    own AS (SELECT COALESCE({schema}, (SELECT min(nspname) FROM found WHERE is_visible), current_schema(), '') AS name),
    written AS (SELECT found.* FROM own JOIN found ON lower(found.nspname) = lower(own.name)),
    related (oid, kinship) AS (
        SELECT COALESCE(pg_partition_root(confrelid), confrelid), 1
        FROM written JOIN pg_constraint ON contype = 'f' AND written.oid IN (conrelid, pg_partition_root(conrelid))
        UNION SELECT relid, 1 FROM written, pg_partition_ancestors(written.oid)
        UNION SELECT inhparent, 1 FROM written JOIN pg_inherits ON inhrelid = written.oid
        UNION SELECT refobjid, 2 FROM written JOIN pg_rewrite r ON relkind = 'v' AND ev_class = written.oid
        JOIN pg_depend ON (classid, objid, refclassid) = ('pg_rewrite'::regclass, r.oid, 'pg_class'::regclass))
    SELECT {server}, name, {table}, 0 FROM own
    UNION
    SELECT {server}, nspname::text, relname::text, kinship
    FROM related JOIN pg_class USING (oid) JOIN pg_namespace n ON n.oid = relnamespace"""
_POSTGRES_SERVER = (
    "concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), current_setting('port'), current_database())"
)
_MYSQL_TABLES = """
    SELECT {server}, COALESCE({schema}, DATABASE(), ''), {table}, 0
    UNION
    SELECT {server}, CONVERT(referenced_table_schema USING utf8mb4) COLLATE utf8mb4_bin,
           CONVERT(referenced_table_name USING utf8mb4) COLLATE utf8mb4_bin, 1
    FROM information_schema.key_column_usage
    WHERE table_schema = {own_schema} AND table_name = {table} AND referenced_table_name IS NOT NULL"""
# MariaDB has no table of what a view uses, but both servers spell every table in a definition in one way.
_MYSQL_VIEW = """SELECT view_definition FROM information_schema.views
    WHERE table_schema = {schema} AND table_name = {table}"""
_MYSQL_BASE = re.compile(r"\b(?:from|join) \(*`((?:[^`]|``)+)`\.`((?:[^`]|``)+)`")
_MYSQL_SERVER = "CONCAT_WS('/', CONVERT(@@hostname USING utf8mb4), @@port, @@server_id)"


def has_named_locks(dialect: Dialect | None) -> bool:
    """Whether the server can lock a name for as long as a session lasts."""
    return dialect is not None and dialect.name in ("postgres", "mysql")


def find_tables(path: Sequence[str], dialect: Dialect) -> Tree:
    """A query for the server, schema, name and Kinship of a table, which need not exist, and of its relatives.

    Loads of a parent and its child lock each other's rows, and could deadlock.
    """
    table = sql.text(path[-1], dialect)
    schema = sql.text(path[-2], dialect) if len(path) > 1 else None
    if dialect.name == "postgres":
        names = {"schema": schema or "NULL", "table": table}
        return sql.command(dialect, _POSTGRES_TABLES.format(server=_POSTGRES_SERVER, **names))
    names = {"schema": schema or "NULL", "own_schema": schema or "DATABASE()", "table": table}
    return sql.command(dialect, _MYSQL_TABLES.format(server=_MYSQL_SERVER, **names))


def find_view(path: Sequence[str], dialect: Dialect) -> Tree | None:
    """A query for a view's definition, where `find_tables` cannot give its tables."""
    schema, table = (sql.text(name, dialect) for name in path)
    return sql.command(dialect, _MYSQL_VIEW.format(schema=schema, table=table)) if dialect.name == "mysql" else None


def bases_in(definition: str) -> list[tuple[str, ...]]:
    return [tuple(name.replace("``", "`") for name in path) for path in _MYSQL_BASE.findall(definition)]


def lock_name(path: Sequence[str], dialect: Dialect, wait: bool = True, shared: bool = False) -> exp.Select:
    """A query that has a row unless it gets the lock, which then lasts as long as the session."""
    if dialect.name == "postgres":
        call = f"advisory_lock{'_shared' * shared}({int.from_bytes(digest(path[-2:]), signed=True)})"
        failed = f"pg_{call} IS NULL" if wait else f"NOT pg_try_{call}"
    else:  # MySQL's locks are the whole server's, and a wait that is cut short raises no error.
        schema = f"X'{path[-2].lower().encode().hex()}'" if len(path) > 1 else "LOWER(DATABASE())"
        seconds = 365 * 24 * 3600 if wait else 0  # MariaDB takes no endless wait
        failed = f"GET_LOCK(CONCAT('workbench {digest(path[-1:]).hex()} ', CRC32({schema})), {seconds}) IS NOT TRUE"
    return sql.select([exp.convert(1)], sql.subquery(exp.select("1"), "once"), exp.var(failed))


def digest(path: Sequence[str]) -> bytes:
    return hashlib.blake2b("\0".join(path).casefold().encode(), digest_size=8).digest()
