"""This module has PostgreSQL's advisory locks on the names of tables."""

from dataclasses import dataclass

from sqlglot import exp

from planner.writes import sql
from planner.writes.sql import Tree
from planner.writes.statements import NamedLocks, Path, Writes

_SERVER = "concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), current_setting('port'), current_database())"
_RELATED = """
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


@dataclass(frozen=True)
class AdvisoryLocks(NamedLocks):
    writes: Writes

    def lock(self, path: Path, wait: bool = True, shared: bool = False) -> exp.Select:
        call = f"advisory_lock{'_shared' * shared}({int.from_bytes(sql.name_digest(path[-2:]), signed=True)})"
        return sql.row_if(f"pg_{call} IS NULL" if wait else f"NOT pg_try_{call}")

    def find_related(self, path: Path) -> Tree:
        schema = self.writes.text(path[-2]) if len(path) > 1 else "NULL"
        return self.writes.command(_RELATED.format(server=_SERVER, schema=schema, table=self.writes.text(path[-1])))
