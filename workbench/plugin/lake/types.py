"""This module gives a new column its Arrow field, and refuses the types that no format stores."""

import pyarrow as pa

from planner.diagnostics import Problem
from planner.facts import TableColumn
from planner.types import DataType, Kind
from workbench.plugin.arrow import arrow_type

_UNSTORED = (Kind.VOID, Kind.MONTH_INTERVAL, Kind.DAY_INTERVAL)


def stored_field(column: TableColumn) -> pa.Field:
    """Returns the field of a column that a table gets. It may hold nulls, since later rows may have them."""
    if kind := _unstored(column.type):
        raise Problem(f"column '{column.name}' has the type {kind}, which a lake table cannot store", "Cast it.")
    return pa.field(column.name, arrow_type(column.type))


def _unstored(type: DataType) -> Kind | None:
    return type.kind if type.kind in _UNSTORED else next(filter(None, map(_unstored, type.children)), None)
