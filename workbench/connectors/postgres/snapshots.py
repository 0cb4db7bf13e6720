"""This module begins a snapshot only once its tables are locked against rewrites.

After `TRUNCATE`, `REFRESH MATERIALIZED VIEW` or an `ALTER TABLE` that rewrites, an older snapshot sees an empty table.
`LOCK TABLE` alone cannot prevent that, because only the server knows which tables a query reads, and it refuses to lock
some of them. `EXPLAIN` locks them all, but takes the snapshot first. So the catalogue is asked afterwards whether a
table changed in between, and if one did, the transaction begins again.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.plugin.connector import DatabaseError

if TYPE_CHECKING:
    from workbench.connectors.postgres.session import PostgresSession

_ATTEMPTS = 10
_DEADLOCK = "40P01"

# The rows of pg_class are those of the snapshot, and the functions tell the present state.
_REWRITTEN = """
    WITH locked AS MATERIALIZED (
        SELECT relation, pg_relation_filenode(relation) AS file FROM pg_locks
        WHERE pid = pg_backend_pid() AND mode = 'AccessShareLock' AND relation >= 16384
          AND pg_relation_filenode(relation) IS NOT NULL)
    SELECT now.identity, c.oid IS NULL AND pg_partition_root(relation) IS NOT NULL
    FROM locked CROSS JOIN pg_identify_object('pg_class'::regclass, relation, 0) AS now
    LEFT JOIN pg_class c ON c.oid = relation LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE now.type IN ('table', 'materialized view') AND now.schema NOT LIKE 'pg\\_temp%'
      AND (file, now.schema, now.name) IS DISTINCT FROM (c.relfilenode, quote_ident(nspname), quote_ident(relname))"""


def locking(query: str) -> str:
    """Returns a statement that locks all that the query reads, until the transaction ends."""
    return f"EXPLAIN (COSTS off) {query}\n"


def begin(session: PostgresSession, statement: str, queries: Sequence[str]) -> None:
    locks = list(map(locking, queries))
    for _ in range(_ATTEMPTS + len(locks)):
        session.execute(statement)
        if _take(session, locks):
            if not (rewritten := [table for table, _ in session.fetch(_REWRITTEN)]):
                return
            # These come before the snapshot, so that a table which is reloaded all the time cannot outrun us.
            locks[:0] = (f"LOCK TABLE {table} IN ACCESS SHARE MODE" for table in rewritten)
        session.rollback()
    raise DatabaseError("the source tables are being rewritten all the time", "Run again when that has ended.", "40001")


def verify(session: PostgresSession) -> None:
    """Catches a table that could not be locked ahead, such as one that only a function reads."""
    if rewritten := [table for table, is_new_partition in session.fetch(_REWRITTEN) if not is_new_partition]:
        message = f"{', '.join(rewritten)} was truncated, rewritten or replaced while the run was reading"
        raise DatabaseError(message, "Run it again.", "40001")


def _take(session: PostgresSession, locks: list[str]) -> bool:
    """Takes the locks, and drops one that fails from the list. The read will report that fault under its operator."""
    for lock in locks:
        try:
            session.execute(lock)
        except DatabaseError as error:
            if session.connection.broken:
                raise
            if error.code != _DEADLOCK:
                locks.remove(lock)
            return False
    return True
