"""A side table keeps a fact about each key's latest row, for a target that has no column for that fact."""

from collections.abc import Sequence
from dataclasses import replace

from planner.columns.column import Column
from planner.facts import Table
from planner.sql.dialect import Dialect
from planner.types import BIGINT, STRING
from planner.writes.load import MappedColumn, Versioning
from planner.writes.merge_sql import MergeSql
from planner.writes.sql import name_digest


def last_seen_table(path: Sequence[str], key: Sequence[MappedColumn], effective: Column, dialect: Dialect) -> Table:
    """Returns the table for the dates of an scd2 target."""
    return side_table(path, key, [Column("workbench_last_seen", effective.type)], dialect)


def side_table(
    path: Sequence[str],
    key: Sequence[MappedColumn],
    facts: Sequence[Column],
    dialect: Dialect,
    purpose: Sequence[str] = (),
) -> Table:
    """The table has the columns of the target's key, and then the facts. Each purpose has a table of its own."""
    types, names = dialect.types, tuple(field.target.name for field in key)
    columns = [types.created(_key_column(field, dialect), key=True) for field in key]
    columns += map(types.created, facts)
    name = f"workbench_seen_{name_digest([path[-1], *names, *purpose]).hex()}"
    return Table((*path[:-1], name), tuple(columns), primary_key=names)


def last_seen_sides(sides: MergeSql, versioning: Versioning) -> MergeSql | None:
    """Returns the SQL for the same input rows, with the table of last-seen dates in place of the target."""
    if not (table := versioning.last_seen_table):
        return None
    columns = {column.name: column for column in table.columns}
    fields = tuple(MappedColumn(field.column, columns[field.target.name]) for field in sides.load.key_fields)
    fields += (MappedColumn(versioning.effective, table.columns[-1]),)
    return replace(sides, load=replace(sides.load, table=table, fields=fields), copy=None)


def _key_column(field: MappedColumn, dialect: Dialect) -> Column:
    """The target's key may be widened later, so a text has a length only where the engine's keys need one."""
    type, native = field.column.type, field.target.native
    plain = dialect.types.created(Column("key", STRING), key=True).native
    has_length = type == STRING and native and native.name == "varchar" and plain and plain.length
    return Column(field.target.name, BIGINT if type.is_integral else type, native=native if has_length else None)
