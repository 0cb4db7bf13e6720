"""This module reads the whole structure of PostgreSQL's tables."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from planner.facts import Table, TableColumn
from planner.sql.identifiers import Path
from planner.structure.model import (
    Check,
    ColumnStructure,
    EnumType,
    Identity,
    Index,
    IndexPart,
    Reference,
    Sql,
    TableStructure,
    TakenNames,
)
from workbench.connectors.postgres.session import PostgresSession
from workbench.plugin.sql.definitions import Clause

_FIRST_USER_OID = 16384
_ACTIONS = {"a": "NO ACTION", "r": "RESTRICT", "c": "CASCADE", "n": "SET NULL", "d": "SET DEFAULT"}
_CONSTRAINTS = {"p": "primary key", "u": "unique constraint", "x": "constraint"}
_LABELS = "ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid IN ({}) ORDER BY enumsortorder)"
_NEXT_VALUE = re.compile(r"nextval\('((?:[^']|'')*)'::regclass\)")


def _standalone(catalog: str, oid: str, table: str) -> str:
    """Returns a test that an object needs nothing of a user's but its own table."""
    return f"""NOT EXISTS (
        SELECT FROM pg_depend WHERE classid = '{catalog}'::regclass AND objid = {oid} AND deptype = 'n'
           AND refobjid >= {_FIRST_USER_OID} AND refobjid <> {table})"""


def _names(table: str, numbers: str) -> str:
    return f"""ARRAY(SELECT attname::text FROM unnest({numbers}) WITH ORDINALITY AS key (number, position)
                     LEFT JOIN pg_attribute ON attrelid = {table} AND attnum = number ORDER BY position)"""


# The types beneath a column are those of its domains and of its array's elements.
_COLUMNS = f"""
    SELECT COALESCE(pg_get_expr(adbin, adrelid), t.typdefault),
           d.oid IS NOT NULL AND {_standalone("pg_attrdef", "d.oid", "attrelid")}, attgenerated::text,
           attidentity::text, pg_get_serial_sequence(attrelid::regclass::text, attname),
           col_description(attrelid, attnum), beneath.*,
           (SELECT collname FROM pg_collation c WHERE c.oid = attcollation AND c.oid <> t.typcollation
               AND c.oid < {_FIRST_USER_OID})
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef d ON (adrelid, adnum) = (attrelid, attnum)
    CROSS JOIN LATERAL (
        WITH RECURSIVE types (oid, is_whole) AS (
            SELECT atttypid, true
            UNION SELECT COALESCE(NULLIF(typbasetype, 0), typelem), is_whole AND typtype = 'd'
            FROM types JOIN pg_type USING (oid) WHERE typtype = 'd' OR typcategory = 'A')
        SELECT bool_or(typnotnull AND is_whole),
               bool_and(typtype = 'd' OR typcategory = 'A' OR oid < {_FIRST_USER_OID}),
               max(typname::text) FILTER (WHERE typtype = 'd'), max(typname::text) FILTER (WHERE typtype = 'e'),
               {_LABELS.format("SELECT oid FROM types")}
        FROM types JOIN pg_type USING (oid)) AS beneath
    WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""

_INDEXES = f"""
    SELECT relname, contype::text, indisunique, {_names("indrelid", "(indkey::int2[])[0:indnkeyatts - 1]")},
           indoption::int2[], pg_get_expr(indpred, indrelid), amname, pg_get_indexdef(indexrelid),
           pg_get_constraintdef(k.oid), {_standalone("pg_class", "indexrelid", "indrelid")}
    FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am am ON am.oid = relam
    LEFT JOIN pg_constraint k ON conindid = indexrelid AND conrelid = indrelid AND contype IN ('p', 'u', 'x')
    WHERE indrelid = %s AND indisvalid ORDER BY NOT indisprimary, relname"""

_REFERENCES = f"""
    SELECT conname, {_names("conrelid", "conkey")}, ARRAY[nspname, relname]::text[], {_names("confrelid", "confkey")},
           confdeltype::text, confupdtype::text, condeferrable, condeferred, convalidated, pg_get_constraintdef(k.oid)
    FROM pg_constraint k JOIN pg_class c ON c.oid = confrelid JOIN pg_namespace n ON n.oid = relnamespace
    WHERE conrelid = %s AND contype = 'f' AND conparentid = 0 ORDER BY conname"""

_CHECKS = f"""
    SELECT conname, pg_get_expr(conbin, conrelid), {_standalone("pg_constraint", "k.oid", "conrelid")}, convalidated
    FROM pg_constraint k WHERE conrelid = %s AND contype = 'c' ORDER BY conname"""

_UNMOVABLE = """
    SELECT part FROM pg_class c CROSS JOIN LATERAL (
        SELECT 'trigger ' || tgname FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal
        UNION ALL SELECT 'rule ' || rulename FROM pg_rewrite WHERE ev_class = c.oid
        UNION ALL SELECT 'policy ' || polname FROM pg_policy WHERE polrelid = c.oid
        UNION ALL SELECT 'partitioning, with the keys and indexes of single partitions,' WHERE relkind = 'p'
        UNION ALL SELECT 'inheritance' FROM pg_inherits WHERE inhrelid = c.oid AND NOT relispartition) AS parts (part)
    WHERE c.oid = %s ORDER BY part"""

_TAKEN = """
    SELECT c.relname::text, COALESCE(t.relname::text, '') FROM pg_class c
    LEFT JOIN pg_index ON indexrelid = c.oid LEFT JOIN pg_class t ON t.oid = indrelid WHERE c.relnamespace = %s
    UNION ALL SELECT typname::text, '' FROM pg_type WHERE typnamespace = %s"""

_OTHERS = """
    SELECT DISTINCT kind || ' ' || name FROM (
        SELECT oid, pronamespace, CASE prokind WHEN 'p' THEN 'procedure' ELSE 'function' END, proname FROM pg_proc
        UNION ALL
        SELECT oid, relnamespace, 'sequence', relname FROM pg_class WHERE relkind = 'S' AND NOT EXISTS (
            SELECT FROM pg_depend
            WHERE (refobjid = oid AND classid = 'pg_attrdef'::regclass) OR (objid = oid AND deptype = 'i'))
        UNION ALL SELECT oid, extnamespace, 'extension', extname FROM pg_extension) AS objects (id, schema, kind, name)
    JOIN pg_namespace n ON n.oid = schema
    WHERE nspname = ANY (%s) AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = id AND deptype = 'e') ORDER BY 1"""


def describe(session: PostgresSession, table: Table) -> TableStructure:
    [(oid, comment)] = session.fetch(
        "SELECT oid, obj_description(oid, 'pg_class') FROM pg_class WHERE oid = %s::regclass",
        session.quote(*table.path),
    )
    unmovable = [part for (part,) in session.fetch(_UNMOVABLE, oid)]
    described = zip(table.columns, session.fetch(_COLUMNS, oid), strict=True)
    return TableStructure(
        table.path,
        tuple(_column(session, column, row, unmovable) for column, row in described),
        tuple(_indexes(session, oid)),
        tuple(_references(session, oid, unmovable)),
        tuple(Check(name, Sql(*condition), is_valid) for name, *condition, is_valid in session.fetch(_CHECKS, oid)),
        comment or "",
        unmovable=tuple(unmovable),
    )


def fitted(session: PostgresSession, table: TableStructure) -> TableStructure:
    return table


def taken_names(session: PostgresSession, schema: Path) -> TakenNames | None:
    name = schema[-1] if schema else None
    for (oid,) in session.fetch("SELECT oid FROM pg_namespace WHERE nspname = COALESCE(%s, current_schema())", name):
        labels = _LABELS.format("t.oid")
        enums = f"SELECT typname, {labels} FROM pg_type t WHERE typnamespace = %s AND typtype = 'e'"
        labelled = {type: tuple(labels) for type, labels in session.fetch(enums, oid)}
        return TakenNames(dict(session.fetch(_TAKEN, oid, oid)), labelled)
    return None


def other_objects(session: PostgresSession, schemas: Collection[Path]) -> list[str]:
    return [name for (name,) in session.fetch(_OTHERS, [schema[-1] for schema in schemas])]


def _column(
    session: PostgresSession, column: TableColumn, row: tuple[Any, ...], unmovable: list[str]
) -> ColumnStructure:
    value, is_standalone, generated, identity, sequence, comment, *beneath, collation = row
    is_required, is_built_in, domain, enum, labels = beneath
    assert column.native
    declaration = column.native.declaration.replace(" domain[]", "[]") if is_built_in else ""
    if domain:
        unmovable.append(f"domain {domain}, with its checks, of the column {column.name}")
    if not (is_built_in or column.native.meaning or column.type.is_nested):
        declaration = "text"
        unmovable.append(f"type {column.native.declaration} of the column {column.name}")
    found = ColumnStructure(
        replace(column, nullable=column.nullable and not is_required),
        f"{declaration} COLLATE {session.quote(collation)}" if collation else declaration,
        enum=EnumType(tuple(labels), enum) if enum else None,
        comment=comment or "",
    )
    if generated:
        clause = f"GENERATED ALWAYS AS ({value}) {'STORED' if generated == 's' else 'VIRTUAL'}"
        return replace(found, generation=Sql(clause, is_standalone))
    if numbered := _NEXT_VALUE.fullmatch(value or ""):
        sequence = numbered[1].replace("''", "'")
    if identity or numbered:
        return replace(found, identity=_identity(session, sequence, identity == "a", unmovable))
    return replace(found, default=value and Sql(value, is_standalone))


def _identity(session: PostgresSession, sequence: str, is_always: bool, unmovable: list[str]) -> Identity:
    """Without the right to read the sequence, the highest stored value must tell where it stands."""
    [(next_value, step, may_read, users)] = session.fetch(
        """SELECT seqstart, seqincrement, has_sequence_privilege(seqrelid, 'SELECT'), (
               SELECT count(*) FROM pg_depend JOIN pg_attrdef d ON d.oid = objid JOIN pg_attribute
               ON (adrelid, adnum) = (attrelid, attnum) WHERE refobjid = seqrelid AND attinhcount = 0)
           FROM pg_sequence WHERE seqrelid = %s::regclass""",
        sequence,
    )
    if may_read:
        [(last, is_used)] = session.fetch(f"SELECT last_value, is_called FROM {sequence}")
        next_value = last + step * is_used
    if users > 1:
        unmovable.append(f"sharing of the sequence {sequence}")
    return Identity(next_value, step=step, is_always=is_always)


def _indexes(session: PostgresSession, oid: int) -> Iterator[Index]:
    for name, type, is_unique, columns, options, where, method, *texts, is_standalone in session.fetch(_INDEXES, oid):
        created, constraint = texts
        kind: Any = _CONSTRAINTS.get(type) or ("unique index" if is_unique else "index")
        yield Index(
            name,
            kind,
            tuple(IndexPart(column, bool(option & 1)) for column, option in zip(columns, options, strict=True)),
            where and Sql(where),
            "exclusion" if type == "x" else "" if method in ("btree", "hash") else method,
            Sql(constraint or f"USING {Clause.of(created).after('USING').text}", is_standalone),
            tuple(
                clause
                for clause in ("NULLS NOT DISTINCT", "DEFERRABLE")
                if Clause.of(constraint or created).has(clause)
            ),
        )


def _references(session: PostgresSession, oid: int, unmovable: list[str]) -> Iterator[Reference]:
    for name, *link, deleted, updated, may_defer, defers, is_valid, text in session.fetch(_REFERENCES, oid):
        clause, (columns, parent, referenced) = Clause.of(text), map(tuple, link)
        deferral = f"DEFERRABLE INITIALLY {'DEFERRED' if defers else 'IMMEDIATE'}" * may_defer
        unmovable += [f"MATCH FULL of the foreign key {name}"] * clause.has("MATCH FULL")
        if deleted in "nd" and Clause(clause.after("ON DELETE SET").words[1:]).first.startswith("("):
            deleted = "a"  # Without its list, the action would clear the other columns of the key too.
            unmovable.append(f"ON DELETE of the foreign key {name}")
        yield Reference(name, columns, parent, referenced, _ACTIONS[deleted], _ACTIONS[updated], deferral, is_valid)
