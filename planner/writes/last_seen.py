"""The table that keeps the date of each key's latest row, for an scd2 target that has no column for it."""

from collections.abc import Sequence
from dataclasses import replace

from planner.columns.column import Column
from planner.dialects.native import natives
from planner.engines import Engine
from planner.facts import Table
from planner.types import BIGINT, STRING
from planner.writes.load import Field, Versioning
from planner.writes.locks import digest
from planner.writes.sides import Sides


def last_seen_table(path: Sequence[str], key: Sequence[Field], effective: Column, engine: Engine) -> Table:
    """It lies beside the target, and has the columns of its key and then the date."""
    types, names = natives(engine), tuple(field.target.name for field in key)
    columns = [types.created(_key_column(field), key=True) for field in key]
    columns.append(types.created(Column("workbench_last_seen", effective.type)))
    name = f"workbench_seen_{digest([path[-1], *names]).hex()}"
    return Table((*path[:-1], name), tuple(columns), primary_key=names)


def last_seen_sides(sides: Sides, versioning: Versioning) -> Sides | None:
    """The same arriving rows, with that table as the stored side."""
    if not (table := versioning.last_seen_table):
        return None
    columns = {column.name: column for column in table.columns}
    fields = tuple(Field(field.column, columns[field.target.name]) for field in sides.load.key_fields)
    fields += (Field(versioning.effective, table.columns[-1]),)
    return replace(sides, load=replace(sides.load, table=table, fields=fields), copy=None)


def _key_column(field: Field) -> Column:
    type, native = field.column.type, field.target.native
    has_length = type == STRING and native is not None and native.name == "varchar"
    return Column(field.target.name, BIGINT if type.is_integral else type, native=native if has_length else None)
