"""This module finds what identifies a PostgreSQL database over time, its sequences and its writable schemas."""

from contextlib import suppress

from planner.incremental.origin import Origin
from workbench.connectors.postgres.session import PostgresSession
from workbench.plugin.connector import DatabaseError

_LAST_ID = """
    SELECT pg_sequence_last_value(sequence) FROM CAST(pg_get_serial_sequence(%s, %s) AS regclass) AS sequence
    WHERE has_sequence_privilege(sequence, 'SELECT, USAGE')"""

# A sequence gets a new file when it is restarted. A partitioned table has no file, so its number stands in.
_STORAGE = """
    SELECT concat_ws(' ', COALESCE(pg_relation_filenode(own), own), (
        SELECT max(pg_relation_filenode(objid)) FROM pg_depend JOIN pg_sequence ON seqrelid = objid
        WHERE refobjid = own AND classid = 'pg_class'::regclass AND refclassid = classid))
    FROM CAST(%s AS regclass) AS own"""

# The user's own table elsewhere comes first, so that a later grant on the default schema does not hide it.
_EXISTING = """
    SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relname = %s AND relkind = 'r' AND has_schema_privilege(n.oid, 'USAGE')
      AND (pg_table_is_visible(c.oid) AND has_table_privilege(c.oid, 'INSERT')
           OR obj_description(c.oid, 'pg_class') = %s AND pg_has_role(relowner, 'USAGE')
              AND (pg_get_userbyid(relowner) = current_user OR current_setting('is_superuser') = 'off'))
    ORDER BY pg_table_is_visible(c.oid), nspname"""

_WRITABLE = """
    SELECT nspname, nspname = current_schema() FROM pg_namespace n
    WHERE has_schema_privilege(oid, 'CREATE') AND has_schema_privilege(oid, 'USAGE')
      AND nspname !~ '^pg_' AND nspname <> 'information_schema'
      AND NOT EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = %s)
    ORDER BY (nspname = current_schema()) IS TRUE DESC, pg_get_userbyid(nspowner) = current_user DESC, nspname"""


def origin(session: PostgresSession) -> Origin:
    [(database, schema, started)] = session.fetch(
        "SELECT current_database(), current_schema(), extract(epoch FROM pg_postmaster_start_time())::text"
    )
    server, info = "", session.connection.info
    with suppress(DatabaseError):  # Some hosted services keep this function to themselves.
        [(server,)] = session.fetch("SELECT system_identifier::text FROM pg_control_system()")
    return Origin(database, schema or "", server, f"{info.host}:{info.port}", started)


def last_id(session: PostgresSession, path: tuple[str, ...], column: str) -> int | None:
    return next((value for (value,) in session.fetch(_LAST_ID, session.quote(*path), column)), None)


def storage_of(session: PostgresSession, path: tuple[str, ...]) -> str:
    return str(session.fetch(_STORAGE, session.quote(*path))[0][0])


def place_for(session: PostgresSession, table: str, comment: str) -> tuple[str, ...]:
    for (schema,) in session.fetch(_EXISTING, table, comment):
        return schema, table
    for schema, is_default in session.fetch(_WRITABLE, table):
        return (table,) if is_default else (schema, table)
    return (table,)
