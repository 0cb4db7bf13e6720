"""This module recognises an unfilled column of the target that arrives under a new or a misspelt name."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from planner.columns.column import Column
from planner.columns.drift import diff
from planner.columns.mapping import ColumnMap
from planner.columns.scope import Scope
from planner.facts import TableColumn
from planner.relations import Relation, Scan, nodes
from planner.types import DataType

_MISSPELT, _RELATED = 0.85, 0.5  # These measure how alike two names are, from 0 to 1.


def file_headings(rows: Relation) -> set[str]:
    """Returns the names that come from files or an API. Nobody chose them for the flow, so a new one may be a slip."""
    scans = (node for node in nodes(rows) if isinstance(node, Scan) and not node.table.path and node.entity.reading)
    return {column.name.casefold() for scan in scans for column in scan.table.columns}


def unfilled(column_map: ColumnMap) -> list[TableColumn]:
    """Returns the target's columns that get no value from the input, a default, an identity or an expression."""
    return [column for column in column_map.unmapped_targets if not (column.has_default or column.generated)]


def is_misspelt(name: str, other: str) -> bool:
    is_numbered = re.sub(r"\d", "", name).casefold() == re.sub(r"\d", "", other).casefold()
    return not is_numbered and _likeness(name, other) >= _MISSPELT


def are_of_one_kind(type: DataType, other: DataType) -> bool:
    return type.kind is other.kind or (type.is_integral and other.is_integral)


def in_place_of(scope: Scope, stored: Sequence[TableColumn], column_map: ColumnMap) -> dict[str, str]:
    """Maps each unfilled column to the input column that stands at its place among those that both sides have."""
    targets = {pair.source: pair.target for pair in column_map.pairs}
    counted = {*targets.values(), *(column.name for column in unfilled(column_map))}
    before = [(column.name, "") for column in stored if column.name in counted]
    after = [(targets.get(column, column.name), "") for column in scope.columns]
    return {change.was: change.column for change in diff(before, after) if change.kind == "renamed" and change.was}


def suspected(
    scope: Scope, stored: Sequence[TableColumn], column_map: ColumnMap, left_out: Sequence[Column]
) -> tuple[Column, TableColumn] | None:
    """Returns a column that would be left out, and the unfilled one whose place it has taken."""
    places, empty = in_place_of(scope, stored, column_map), unfilled(column_map)
    for column in empty:
        for source in (each for each in left_out if each.name == places.get(column.name)):
            if len(left_out) == len(empty) or _likeness(source.name, column.name) >= _RELATED:
                return source, column
    return None


def _likeness(name: str, other: str) -> float:
    return SequenceMatcher(None, name.casefold(), other.casefold()).ratio()
