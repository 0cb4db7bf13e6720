"""This module keeps an older row from replacing a stored one, where the target lacks a column of `latest_by`.

A small table beside the target remembers those values for each key. An older row then stops the load. It is not
skipped, since such a value may only count within one input, as a line's number does.
"""

from collections.abc import Sequence
from dataclasses import replace

from planner.columns.column import Column
from planner.facts import Table
from planner.sql.dialect import Dialect
from planner.types import BIGINT, DOUBLE, DataType, Kind
from planner.writes import sql
from planner.writes.last_seen import side_table
from planner.writes.load import LatestByTable, MappedColumn, OrderColumn
from planner.writes.merge_sql import MergeSql
from planner.writes.sql import LoadCheck, LoadStep

_DOUBLE_DIGITS = 15  # A double keeps the order of decimals that have no more.
_FIX = (
    "Let the target store the columns of `latest_by`, and the later row will stay. "
    "If they only order the rows of one input, set `compare_stored: false`."
)


def latest_table(
    path: Sequence[str],
    key: Sequence[MappedColumn],
    names: Sequence[str],
    order: Sequence[Column],
    dialect: Dialect | None,
) -> Table | None:
    """Returns the table for the values of `order`, or None where they cannot be kept."""
    if not dialect or not all(dialect.types.holds(each.type) and not each.type.is_nested for each in order):
        return None
    columns = [Column(f"workbench_latest_{at}", _roomy(each.type)) for at, each in enumerate(order, 1)]
    purpose = [f"{name} {column.type}" for name, column in zip(names, columns, strict=True)]
    return side_table(path, key, columns, dialect, purpose)


def refuse_older_rows(sides: MergeSql, remembered: LatestByTable) -> list[LoadCheck]:
    load = sides.load
    if load.is_new or remembered.is_new:
        return []
    changes = [sides.differs(load.other_fields)]
    changes += [sides.is_true(load.merge.deleted)] if load.merge.deleted else []
    changes += [sides.is_flagged(load.merge.mark)] if load.merge.mark else []
    is_current = sides.is_flagged(load.merge.versioning.is_current) if load.merge.versioning else None
    query = sides.joined(sides.key(), sql.all_of(sql.any_of(changes), sides.is_recent(), is_current))
    if not remembered.table:
        message = f"a row would change a stored one, and '{load.entity}' lacks the columns that tell which is the later"
        return [LoadCheck(query, message, _FIX, load.key)]
    seen, stamps = _seen(sides, remembered.table)
    query = query.join(seen.target(), on=seen.same_key(), copy=False).where(seen.is_older(stamps), copy=False)
    return [LoadCheck(query, "a row would replace a stored one that is later by `latest_by`", _FIX, load.key)]


def remember_latest(sides: MergeSql, table: Table) -> list[LoadStep]:
    """Returns the steps that come before the target's inserts. A key that the target has lost starts anew."""
    (seen, stamps), stored = _seen(sides, table), sides.searched
    is_due = None
    if not sides.load.is_new:
        is_lost = sql.negated(sql.exists(stored.target(), stored.same_key()))
        is_due = sql.any_of([sql.negated(seen.is_older(stamps)), is_lost])
    update = seen.update(seen.values(seen.load.other_fields), sql.all_of(seen.differs(seen.load.other_fields), is_due))
    values = seen.values(seen.load.fields)
    return [LoadStep(update), LoadStep(seen.insert(values, seen.without_match(values.values())))]


def _seen(sides: MergeSql, table: Table) -> tuple[MergeSql, list[OrderColumn]]:
    """Returns the same arriving rows with that table as the stored side, and its columns for `latest_by`."""
    load = sides.load
    columns = (*(field.column for field in load.key_fields), *load.merge.latest_by)
    fields = tuple(map(MappedColumn, columns, table.columns))
    stamps = [OrderColumn(field.column, field.target) for field in fields[len(load.key) :]]
    return replace(sides, load=replace(load, table=table, fields=fields), copy=None), stamps


def _roomy(type: DataType) -> DataType:
    """The digits of a file's numbers differ from one file to the next, and one table must serve them all."""
    if type.kind is Kind.DECIMAL and type.precision <= _DOUBLE_DIGITS:
        return DOUBLE
    return BIGINT if type.is_integral else type
