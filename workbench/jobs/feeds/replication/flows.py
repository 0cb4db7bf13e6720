"""This module builds the operators that bring one target table level: wholly, within bounds, or for changed keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from planner.columns.mapping import find_column
from planner.facts import TableColumn
from planner.flow import Flow, parse_flow
from planner.templates import FLOW_SYNTAX
from planner.types import Kind, quoted
from workbench.jobs.copy.running import identity_rules
from workbench.jobs.feeds.replication.connections import CHANGES, SNAPSHOT
from workbench.jobs.feeds.replication.reading import DELETED
from workbench.jobs.feeds.replication.record import TableRecord
from workbench.jobs.feeds.replication.tables import ReplicatedTable

_FOLLOWS = {"create": True, "allow_empty": True}
_TIMES = {Kind.DATE: "date", Kind.TIMESTAMP_NTZ: "timestamp_ntz", Kind.TIMESTAMP: "timestamp"}


@dataclass(frozen=True)
class TableLoad:
    table: ReplicatedTable
    target: dict[str, Any]  # These are the target's fields.
    connection: str = SNAPSHOT
    condition: str | None = None

    @property
    def is_whole(self) -> bool:
        return self.connection == SNAPSHOT and not self.condition


def new_table(table: ReplicatedTable, entity: str | None = None) -> TableLoad:
    named = {"entity": FLOW_SYNTAX.escape(entity), "map": []} if entity else {}
    return TableLoad(table, {"mode": "overwrite", "key": _escaped(table.key), **_FOLLOWS, **named})


def all_rows(table: ReplicatedTable, record: TableRecord | None, is_database: bool) -> TableLoad:
    """A merge leaves alone the rows that are right, but only an overwrite can drop a column."""
    drops = bool(record and table.loses_columns(record))
    mode = {"mode": "merge", "missing": "delete"} if table.key and is_database and not drops else {"mode": "overwrite"}
    drift = {"on_drift": {"removed": "drop" if drops else "set_null"}}
    return TableLoad(table, {**mode, "key": _escaped(table.key), **_FOLLOWS, **drift})


def changed_keys(table: ReplicatedTable) -> TableLoad:
    drift = {"added": "ignore", "wider": "widen", "removed": "set_null"}
    merge = {"mode": "merge", "key": _escaped(table.key), "delete_when": DELETED, "on_drift": drift}
    return TableLoad(table, merge, CHANGES)


def rows_within(
    table: ReplicatedTable, extent: Sequence[tuple[str | None, str | None, bool]], compares_times: bool
) -> TableLoad | None:
    """Replaces those rows of a table without a key that lie between the changed ones' least and greatest values."""
    bounds = []
    for column, (low, high, has_null) in zip(table.watched.noted, extent, strict=True):
        stored = find_column(table.stored.columns if table.stored else (), column.name)
        if stored and (
            stored.type.is_integral if column.type.is_integral else compares_times and stored.type.is_temporal
        ):
            name = quoted(column.name)
            within = [f"{name} between {_constant(low, column)} and {_constant(high, column)}"] if low and high else []
            bounds.append(f"({' or '.join([*within, *[f'{name} is null'] * has_null])})")
    if not (condition := FLOW_SYNTAX.escape(" and ".join(bounds))):
        return None
    drift = {"wider": "widen", "removed": "set_null"}
    target = {"mode": "overwrite", "where": condition, "allow_empty": True, "on_drift": drift}
    return TableLoad(table, target, condition=condition)


def no_rows(table: ReplicatedTable) -> TableLoad:
    target = {"mode": "overwrite", "allow_empty": True, "on_drift": {"added": "ignore", "removed": "set_null"}}
    return TableLoad(table, target, condition="false")


def flow_of(name: str, loads: Sequence[TableLoad], connection: str) -> Flow:
    """Each load's target is the operator `target_N`, and its other operators end in the same number."""
    operators: dict[str, Any] = {}
    for at, load in enumerate(loads):
        table, rows = load.table, f"source_{at}"
        operators[rows] = {"type": "source", "connection": load.connection, "entity": FLOW_SYNTAX.escape(table.source)}
        if load.condition:
            operators[f"filter_{at}"] = {"type": "filter", "input": rows, "condition": load.condition}
            rows = f"filter_{at}"
        place = {
            "connection": connection,
            "entity": FLOW_SYNTAX.escape(table.target),
            "map": identity_rules(table.stored, table.columns),
        }
        operators[f"target_{at}"] = {"type": "target", "input": rows, **place, **load.target}
    return parse_flow(name, {"operators": operators})


def _escaped(names: Sequence[str]) -> list[str]:
    return list(map(FLOW_SYNTAX.escape, names))


def _constant(text: str, column: TableColumn) -> str:
    kind = _TIMES.get(column.type.kind)
    return f"cast('{text.removesuffix('+00')}' as {kind or 'bigint'})"
