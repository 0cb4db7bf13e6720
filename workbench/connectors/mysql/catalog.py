"""This module reads what MySQL's information schema says of tables, and what its results say of queries."""

import math
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pymysql.constants import FIELD_TYPE, FLAG

from planner.facts import ForeignKey, Table, TableColumn
from planner.sql.identifiers import Path, find_table, last_parts, split_name
from planner.sql.meanings import Meaning
from planner.sql.native_types import OPEN_DECIMAL, meaning_of, with_fitting
from planner.types import MAX_PRECISION, STRING, decimal
from workbench.connectors.mysql.session import MySqlSession
from workbench.plugin.cdc import Cascade
from workbench.plugin.connector import DatabaseError
from workbench.plugin.sql.catalog import SAMPLE_ROWS, foreign_keys, row_bytes

_OF_TABLE = "table_schema = %s AND table_name = %s"
_FEW_ROWS, _MANY_ROWS = 10_000, 100_000
_BINARY = 63  # This is the id of the binary character set.
_RESULT_TYPES = {
    FIELD_TYPE.TINY: "tinyint{sign}",
    FIELD_TYPE.SHORT: "smallint{sign}",
    FIELD_TYPE.INT24: "mediumint{sign}",
    FIELD_TYPE.LONG: "int{sign}",
    FIELD_TYPE.LONGLONG: "bigint{sign}",
    FIELD_TYPE.NEWDECIMAL: "decimal({digits},{scale})",
    FIELD_TYPE.FLOAT: "float",
    FIELD_TYPE.DOUBLE: "double",
    FIELD_TYPE.BIT: "bit({length})",
    FIELD_TYPE.YEAR: "year",
    FIELD_TYPE.DATE: "date",
    FIELD_TYPE.TIME: "time({scale})",
    FIELD_TYPE.DATETIME: "datetime({scale})",
    FIELD_TYPE.TIMESTAMP: "timestamp({scale})",
    FIELD_TYPE.JSON: "json",
    FIELD_TYPE.NULL: "longtext",
}


def tables(session: MySqlSession) -> list[tuple[Path, bool]]:
    sql = "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema = DATABASE()"
    return [(path, True) for path in session.fetch(sql)]


def describe_table(session: MySqlSession, name: str) -> Table | None:
    if (path := _find(session, name)) is None:
        return None
    kind, rows, size, transactions = session.fetch(
        f"""SELECT table_type, table_rows, data_length, transactions
            FROM information_schema.tables LEFT JOIN information_schema.engines USING (engine) WHERE {_OF_TABLE}""",
        *path,
    )[0]
    is_view = "VIEW" in kind
    keys, distinct = _keys(session, path)
    if is_view:
        with suppress(DatabaseError):  # Explaining a view takes more rights than reading it.
            rows = estimate(session, f"SELECT * FROM {session.quote(*path)}")
    elif (rows or 0) < _FEW_ROWS:
        with suppress(DatabaseError):
            rows = _first_rows(session, path)
    distinct |= {key[0]: rows for key in keys.values() if len(key) == 1}
    columns = [replace(column, distinct=distinct.get(column.name)) for column in _columns(session, path, is_view)]
    if not is_view:
        with suppress(DatabaseError):  # The user may be allowed to insert, and not to read.
            columns = _with_fitting_numbers(session, path, columns)
    return Table(
        path,
        tuple(columns),
        rows=None if rows is None else float(rows),
        # The size in the statistics lags behind a load.
        size=None if rows is None else int(max(size or 0, rows * row_bytes(columns))),
        primary_key=keys.pop("PRIMARY", ()),
        unique_keys=tuple(keys.values()),
        referenced_by=_references(session, path) if distinct else (),
        transactional=transactions == "YES" or is_view,
        is_view=is_view,
    )


def describe_query(session: MySqlSession, query: str) -> Table:
    query = f"SELECT * FROM (\n{query}\n) AS query"
    fields = session.fields(query)
    collations = session.fetch(
        """SELECT id, collation_name, maxlen
           FROM information_schema.collations JOIN information_schema.character_sets USING (character_set_name)"""
    )
    by_id = {id: (name, width) for id, name, width in collations}
    columns = [_column(session, field.name, _declaration(field, by_id), computed=True) for field in fields]
    rows = None
    with suppress(DatabaseError):
        rows = estimate(session, query)
    return Table((), tuple(columns), rows, None if rows is None else int(rows * row_bytes(columns)))


def estimate(session: MySqlSession, sql: str) -> float | None:
    names, steps = session.result(f"EXPLAIN {'EXTENDED' if session.is_mariadb else 'FORMAT=TRADITIONAL'} {sql}")
    selects = defaultdict(list)
    for step in (dict(zip(names, step, strict=True)) for step in steps):
        if step["select_type"] in ("SIMPLE", "PRIMARY", "UNION") and step["rows"] is not None:
            selects[step["id"]].append(float(step["rows"]) * float(step["filtered"] or 100) / 100)
    return max(1.0, sum(map(math.prod, selects.values())))


def cascades(session: MySqlSession, schema: str) -> list[Cascade]:
    """Reads the tables' definitions, since MariaDB hides the rules in its catalog from a user who may only read."""
    name, found = r"`(?:[^`]|``)*`", []
    names = rf"\(((?:{name}(?:, ?)?)+)\)"
    key = re.compile(rf"^  CONSTRAINT {name} FOREIGN KEY {names} REFERENCES ((?:{name}\.?)+) {names}(.*)$", re.M)

    def parts(text: str) -> tuple[str, ...]:
        return tuple(each[1:-1].replace("``", "`") for each in re.findall(name, text))

    children = """SELECT DISTINCT table_name FROM information_schema.key_column_usage
                  WHERE table_schema = %s AND referenced_table_name IS NOT NULL"""
    session.execute("SET sql_quote_show_create = 1")
    for (child,) in session.fetch(children, schema):
        [(_, definition)] = session.fetch(f"SHOW CREATE TABLE {session.quote(schema, child)}")
        for columns, parent, referenced, rules in key.findall(definition):
            if re.search("CASCADE|SET NULL|SET DEFAULT", rules):
                path, deletes = (schema, *parts(parent))[-2:], "ON DELETE CASCADE" in rules
                found.append(Cascade((schema, child), parts(columns), path, parts(referenced), deletes))
    return found


def _first_rows(session: MySqlSession, path: Path) -> int:
    """Counts a table's first rows, because just after a load the statistics may be those of the empty table."""
    count = session.fetch(f"SELECT COUNT(*) FROM (SELECT 1 FROM {session.quote(*path)} LIMIT {_MANY_ROWS}) AS t")[0][0]
    return int(count) if count < _MANY_ROWS else 10 * _MANY_ROWS


def _find(session: MySqlSession, name: str) -> Path | None:
    select = """SELECT table_schema, table_name, table_schema = DATABASE() FROM information_schema.tables
                WHERE LOWER(table_name) IN (LOWER(%s), LOWER(%s)) AND """
    found = session.fetch(select + "table_schema = DATABASE()", *last_parts(name))
    if len(parts := split_name(name)) > 1:
        found += session.fetch(select + "LOWER(table_schema) = LOWER(%s)", *last_parts(name), parts[-2])
    return find_table(name, {((schema, table), bool(is_visible)) for schema, table, is_visible in found})


def _columns(session: MySqlSession, path: Path, is_view: bool) -> list[TableColumn]:
    described = session.fetch(
        f"""SELECT column_name, CONCAT(column_type, COALESCE(CONCAT(' collate ', collation_name), '')),
                   is_nullable = 'YES', COALESCE(column_default, 'NULL') <> 'NULL', extra
            FROM information_schema.columns WHERE {_OF_TABLE} ORDER BY ordinal_position""",
        *path,
    )
    return [
        replace(
            _column(session, name, declaration, computed=is_view, invisible="INVISIBLE" in extra),
            nullable=bool(nullable) or is_view,
            has_default=bool(has_default) or "auto_increment" in extra,
            generated="VIRTUAL" in extra or "STORED" in extra,
        )
        for name, declaration, nullable, has_default, extra in described
    ]


def _with_fitting_numbers(session: MySqlSession, path: Path, columns: list[TableColumn]) -> list[TableColumn]:
    """A wide decimal travels as text, and computes in the decimal that fits the table's first rows."""
    if not (wide := [column for column in columns if meaning_of(column) is Meaning.NUMBER]):
        return columns
    sizes = ", ".join(
        f"""MAX(LENGTH(TRIM(LEADING '0' FROM SUBSTRING_INDEX(ABS({name}), '.', 1)))),
            MAX(LENGTH(TRIM(TRAILING '0' FROM SUBSTRING_INDEX(IF(INSTR({name}, '.'), {name}, ''), '.', -1))))"""
        for name in (session.quote(column.name) for column in wide)
    )
    sample = f"SELECT {session.listed(wide)} FROM {session.quote(*path)} LIMIT {SAMPLE_ROWS}"
    [found] = session.fetch(f"SELECT {sizes} FROM ({sample}) AS sample")
    fitted = {
        column.name: with_fitting(column, int(whole_digits), int(places))
        for column, whole_digits, places in zip(wide, found[::2], found[1::2], strict=True)
        if whole_digits is not None
    }
    return [fitted.get(column.name, column) for column in columns]


def _column(session: MySqlSession, name: str, declaration: str, computed: bool, invisible: bool = False) -> TableColumn:
    type, native = session.dialect.types.describe(declaration)
    if computed and type == STRING and native.name == "decimal" and (native.scale or 0) <= OPEN_DECIMAL.scale:
        type = decimal(MAX_PRECISION, native.scale or 0)  # A sum is declared with 22 more digits than its argument.
    return TableColumn(name, type, native=replace(native, invisible=invisible))


def _declaration(field: Any, collations: dict[int, tuple[str, int]]) -> str:
    is_unsigned = bool(field.flags & FLAG.UNSIGNED)
    if field.type_code in _RESULT_TYPES:
        return _RESULT_TYPES[field.type_code].format(
            sign=" unsigned" if is_unsigned else "",
            digits=max(field.length - (field.scale > 0) - (not is_unsigned), field.scale, 1),
            length=field.length,
            scale=field.scale if field.type_code == FIELD_TYPE.NEWDECIMAL else min(field.scale, 6),
        )
    if field.charsetnr == _BINARY:
        return "longblob"
    if field.flags & (FLAG.ENUM | FLAG.SET):
        return "enum"
    collation, width = collations.get(field.charsetnr, ("", 1))
    is_long = field.flags & FLAG.BLOB or field.length > 65535
    declaration = "longtext" if is_long else f"varchar({max(field.length // width, 1)})"
    return f"{declaration} collate {collation}" if collation else declaration


def _keys(session: MySqlSession, path: Path) -> tuple[dict[str, tuple[str, ...]], dict[str, Any]]:
    """Returns the unique keys by name, and the number of values of each column that begins an index."""
    parts = session.fetch(
        f"""SELECT index_name, column_name, non_unique, seq_in_index, cardinality
            FROM information_schema.statistics WHERE {_OF_TABLE} ORDER BY index_name, seq_in_index""",
        *path,
    )
    keys: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for index, column, non_unique, _, _ in parts:
        if not int(non_unique):
            keys[index] += (column,)
    distinct = {column: float(count) if count else None for _, column, _, position, count in parts if position == 1}
    return {index: key for index, key in keys.items() if all(key)}, distinct


def _references(session: MySqlSession, path: Path) -> tuple[ForeignKey, ...]:
    parts = session.fetch(
        """SELECT table_schema, table_name, constraint_name, column_name, referenced_column_name
           FROM information_schema.key_column_usage WHERE referenced_table_schema = %s AND referenced_table_name = %s
           ORDER BY ordinal_position""",
        *path,
    )
    return foreign_keys(((schema, child), constraint, *pair) for schema, child, constraint, *pair in parts)
