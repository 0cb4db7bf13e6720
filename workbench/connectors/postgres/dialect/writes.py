"""This module has the statements that create, lock and load PostgreSQL's tables."""

from collections.abc import Iterable, Mapping, Sequence

from sqlglot import exp

from planner.columns.column import Column
from planner.facts import TRANSACTIONAL
from planner.sql.expressions.render import to_sql
from planner.types import STRING
from planner.writes import sql, standard
from planner.writes.sql import Tree
from planner.writes.statements import NamedLocks, Path, SqlTemplate
from workbench.connectors.postgres.dialect.dependents import DEPENDENTS
from workbench.connectors.postgres.dialect.locks import AdvisoryLocks

_SEQUENCES = r"""
    SELECT attname, seqrelid::regclass::text, seqincrement > 0, seqmin, seqmax,
           has_sequence_privilege(seqrelid, 'SELECT') AND has_sequence_privilege(seqrelid, 'UPDATE')
           AND has_column_privilege(attrelid, attnum, 'SELECT')
    FROM pg_attribute LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum
    JOIN pg_sequence ON seqrelid = CASE
        WHEN attidentity <> '' THEN to_regclass(pg_get_serial_sequence({table}, attname))::oid
        WHEN pg_get_expr(adbin, adrelid) ~ '^nextval\(.*::regclass\)$' THEN (
            SELECT min(refobjid) FROM pg_depend
            WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND refobjid <> attrelid) END
    WHERE attrelid = to_regclass({table}) AND attname IN ({columns})"""


class PostgresWrites(standard.TypedViews):
    sink = TRANSACTIONAL
    rolls_back_ddl = has_booleans = adds_keys_last = True
    identity_override = "OVERRIDING SYSTEM VALUE"

    lock_timeout_codes = "55P03"
    denied_codes = "42501"
    changed_view_codes = "42P16"
    bad_value_codes = r"22(?!012)\w{3}|23514|42601|54000|0A000"  # A division by zero, 22012, is never a target's fault.
    bad_domain_codes = "23514"

    check_constraints = standard.CHECK_CONSTRAINTS
    lock_table = standard.LOCK_TABLE
    lock_against_references = standard.LOCK_EXCLUSIVELY
    find_comment = SqlTemplate(
        """SELECT obj_description(c.oid, 'pg_class') FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                   WHERE nspname = {schema} AND relname = {name}"""
    )
    find_indexes = SqlTemplate("SELECT indexname FROM pg_indexes WHERE schemaname = {schema} AND tablename = {name}")
    find_dependents = SqlTemplate(DEPENDENTS)
    # A trigger that can skip a row runs for each row (1), and before (2) or instead of (64) the change.
    find_row_skipping = SqlTemplate("""
    WITH RECURSIVE family (oid) AS (
        SELECT to_regclass({table_text})::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = \
family.oid)
    SELECT COALESCE(max(CASE
        WHEN EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_type <> '1' AND is_instead) THEN 3
        WHEN row_security_active(c.oid) THEN 2
        WHEN relkind IN ('v', 'f') OR EXISTS (
            SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgtype & 1 <> 0 AND tgtype & 66 <> 0 AND tgenabled <> 'D')
        THEN 1 END), 0)
    FROM family JOIN pg_class c USING (oid)""")
    find_missing_replica_identity = SqlTemplate("""
    SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE c.oid = to_regclass({table_text}) AND relreplident = 'd' AND pg_has_role(relowner, 'USAGE') AND EXISTS (
        SELECT FROM pg_publication p, pg_get_publication_tables(p.pubname::text) AS published
        WHERE (pubupdate OR pubdelete) AND published.relid = c.oid)""")
    set_replica_identity = SqlTemplate("ALTER TABLE {table} REPLICA IDENTITY FULL")

    @property
    def named_locks(self) -> NamedLocks:
        return AdvisoryLocks(self)

    def create_temporary_as(self, name: str, columns: Mapping[str, Column], query: exp.Query) -> Tree:
        # The query of CREATE TABLE AS gets several workers, and that of INSERT only one.
        types, values = self.dialect.types, dict[str, Tree]()
        for (each, column), given in zip(columns.items(), query.named_selects, strict=True):
            value = exp.Cast(this=sql.column(name, given), to=types.staging_type(column))
            is_text = STRING in (column.type, *column.type.children) and types.holds(column.type)
            values[each] = exp.Collate(this=value, expression=sql.name("default")) if is_text else value
        return sql.create_temporary(sql.table([name]), sql.select(values, sql.subquery(query, name)))

    def analyse(self, name: str, columns: Sequence[str] = ()) -> list[Tree]:
        return [self.command("ANALYZE", sql.table([name]), *([self.listed(columns)] if columns else []))]

    def favour_lookups(self) -> list[Tree]:
        # At its default costs the server reads a whole table, twice, to merge a tenth as many rows into it.
        return [self.command("SET LOCAL", setting) for setting in ("random_page_cost = 1.1", "jit = off")]

    def find_schema(self, path: Path) -> Tree | None:
        return standard.find_schema(path, "schema_name")

    def lock_for_altering(self, paths: Iterable[Path]) -> list[Tree]:
        # The first lock makes the server end an automatic vacuum.
        listed = ", ".join(to_sql(sql.table(path), self.dialect) for path in sorted(set(map(tuple, paths))))
        return [self.command("LOCK TABLE", listed, "IN", mode, "EXCLUSIVE MODE") for mode in ("SHARE UPDATE", "ACCESS")]

    def wait_briefly(self, seconds: float) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
        before = ["SAVEPOINT workbench_wait", f"SET LOCAL lock_timeout = {seconds * 1000:.0f}"]
        return before, ["SET LOCAL lock_timeout = DEFAULT"], ["ROLLBACK TO SAVEPOINT workbench_wait"]

    def at_once(self, statements: Sequence[Tree]) -> Tree:
        named = {f"workbench_change_{at}": to_sql(each, self.dialect) for at, each in enumerate(statements)}
        changes = " , ".join(f"{name} AS ( {statement} RETURNING 1)" for name, statement in named.items())
        return self.command("WITH", changes, "SELECT", ", ".join(f"(SELECT count(*) FROM {name})" for name in named))

    def find_sequences(self, path: Path, names: Sequence[str]) -> Tree:
        table = self.text(to_sql(sql.table(path), self.dialect))
        return self.command(_SEQUENCES.format(table=table, columns=", ".join(map(self.text, names))))

    def move_sequence(self, path: Path, column: str, sequence: str, rises: bool, least: int, most: int) -> Tree:
        value, last = sql.column(path[-1], column), exp.column("last")
        furthest = (exp.Max if rises else exp.Min)(this=value)
        stored = sql.select({"last": furthest}, sql.table(path), value.between(least, most))
        move = exp.Anonymous(this="setval", expressions=[exp.convert(sequence), exp.cast(last, "bigint")])
        is_ahead = (exp.GTE if rises else exp.LTE)(this=last, expression=exp.column("last_value"))
        query = sql.select([move], sql.subquery(stored, "stored"), is_ahead)
        query.append("joins", exp.Join(this=exp.var(sequence)))
        return query
