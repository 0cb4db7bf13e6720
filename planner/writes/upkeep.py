"""What PostgreSQL does not do for a loaded table by itself: move its sequences, and let its deletes be published."""

from collections.abc import Sequence

from sqlglot import exp

from planner.sql.dialect import Dialect
from planner.writes import sql
from planner.writes.load import Load
from planner.writes.sql import Tree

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
_LACKS_IDENTITY = """
    SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE c.oid = to_regclass({table}) AND relreplident = 'd' AND pg_has_role(relowner, 'USAGE') AND EXISTS (
        SELECT FROM pg_publication p, pg_get_publication_tables(p.pubname::text) AS published
        WHERE (pubupdate OR pubdelete) AND published.relid = c.oid)"""


def find_sequences(load: Load, dialect: Dialect) -> Tree | None:
    """A query for the sequences of the columns that the load gives values to, each as `move_past` takes it.

    The last column tells whether the user may move it. MySQL and SQLite move their counters themselves.
    """
    names = [field.target.name for field in load.fields if field.target.has_default and field.target.type.is_numeric]
    if dialect.name != "postgres" or not names:
        return None
    columns = ", ".join(sql.text(name, dialect) for name in names)
    return sql.command(dialect, _SEQUENCES.format(table=sql.table_text(load.table.path, dialect), columns=columns))


def move_past(
    path: Sequence[str], dialect: Dialect, column: str, sequence: str, rises: bool, least: int, most: int
) -> Tree:
    """Moves a sequence past the stored values that it would come to. It never moves back."""
    value, last = sql.column(path[-1], column), exp.column("last")
    furthest = (exp.Max if rises else exp.Min)(this=value)
    stored = sql.select({"last": furthest}, sql.table(path), value.between(least, most))
    move = exp.Anonymous(this="setval", expressions=[exp.convert(sequence), exp.cast(last, "bigint")])
    query = sql.select(
        [move],
        sql.subquery(stored, "stored"),
        (exp.GTE if rises else exp.LTE)(this=last, expression=exp.column("last_value")),
    )
    query.append("joins", exp.Join(this=exp.var(sequence)))
    return query


def find_lacking_identity(load: Load, dialect: Dialect) -> Tree | None:
    """A query that has a row if a publication keeps the table from taking updates and deletes, for want of a key."""
    may_lack = load.creates and not (load.is_new or load.only_inserts or load.table.primary_key)
    if dialect.name != "postgres" or not may_lack:
        return None
    return sql.command(dialect, _LACKS_IDENTITY.format(table=sql.table_text(load.table.path, dialect)))


def identify_by_all_columns(path: Sequence[str], dialect: Dialect) -> Tree:
    return sql.command(dialect, "ALTER TABLE", sql.table(path), "REPLICA IDENTITY FULL")
