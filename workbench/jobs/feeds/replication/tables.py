"""This module finds the tables that a feed replicates, and compares their definitions with those that it recorded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from sqlglot import exp

from planner.diagnostics import Problem, suggest
from planner.facts import Entity, Table, TableColumn
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.native_types import meaning_of
from planner.targets.target_table import stored_reading
from planner.types import STRING, Kind
from planner.writes import sql
from workbench.base.cancellation import Cancellation
from workbench.jobs.copy.matching import EntityMatcher
from workbench.jobs.feeds.definition import Replication
from workbench.jobs.feeds.replication.connections import SnapshotDatabase
from workbench.jobs.feeds.replication.record import TableRecord
from workbench.plugin.cdc import WatchedTable
from workbench.plugin.connector import Connector, Database
from workbench.plugin.sql.keys import is_searchable

_MOST_BOUNDING_COLUMNS = 4
_FIELDS = {"entities": ("from", "tables"), "to": ("to", "entity")}


@dataclass(frozen=True)
class ReplicatedTable:
    source: str
    target: str
    watched: WatchedTable
    stored: Table | None  # This is the target's table, if it exists.

    @property
    def columns(self) -> tuple[TableColumn, ...]:
        return self.watched.table.columns

    @property
    def key(self) -> tuple[str, ...]:
        return self.watched.key

    @cached_property
    def shape(self) -> dict[str, list[str]]:
        return {each.name: [_family(each), each.native.declaration if each.native else ""] for each in self.columns}

    @property
    def definition(self) -> object:
        return self.source, self.target, self.key, list(self.shape.items())

    def record(self, earlier: TableRecord | None) -> TableRecord:
        is_made = self.stored is None or bool(earlier and earlier.is_made)
        return TableRecord(self.source, is_made, True, list(self.key), self.shape)

    def redefinition(self, record: TableRecord) -> str | None:
        """Returns why all of the table must be read, if its definition or the target's is not the one recorded."""
        if self.stored is None:
            return f"'{self.target}' is gone"
        if (record.source, tuple(record.key), record.columns) != (self.source, self.key, self.shape):
            return "its definition has changed"
        stored = _names(self.stored.columns)
        lacking = [column.name for column in self.columns if column.name.casefold() not in stored]
        return f"'{self.target}' lacks the column '{lacking[0]}'" if lacking else None

    def needs_new_table(self, record: TableRecord) -> bool:
        """A target widens a number or a text by itself, but takes neither another key nor another kind of value."""
        kept = ((name, record.columns[name], now) for name, now in self.shape.items() if name in record.columns)
        is_retyped = any(old != new and (name in self.key or not old[0] or old[0] != new[0]) for name, old, new in kept)
        return bool(record.is_made and record.columns) and (is_retyped or tuple(record.key) != self.key)

    def loses_columns(self, record: TableRecord) -> bool:
        """Tells whether the target has columns that the source lacks, and all of them were the source's once."""
        unfilled = _names(self.stored.columns if self.stored else ()) - _names(self.columns)
        return bool(unfilled) and unfilled <= set(map(str.casefold, record.columns))


def find_tables(
    feed: Replication, source: SnapshotDatabase, target: Connector, tell: Callable[[str], object]
) -> list[ReplicatedTable]:
    """Describes the tables afresh. `tell` is told which matches are left out, and why."""
    source.tables.clear()
    try:
        groups = EntityMatcher(feed.loader, source, target, tell).groups()
    except Problem as problem:
        first, *rest = problem.diagnostic.field or ("entities",)
        raise Problem(problem.diagnostic.message, problem.diagnostic.fix, field=(*_FIELDS[str(first)], *rest)) from None
    system, found = source.database.system(), []
    for name, [match] in groups.items():
        if (table := source.describe(Entity(feed.source.connection, match.entity))) is None:
            if match.is_named:
                message = f"'{feed.source.connection}' has no table '{match.entity}'"
                raise Problem(message, suggest(match.entity, source.entities(), "tables"), field=_FIELDS["entities"])
        elif match.is_named or not table.is_view:
            watched = _watched(table, cast(Dialect, system.dialect))
            found.append(ReplicatedTable(match.entity, name, watched, describe_target(target, name)))
    return _without_own_targets(found) if system.identity == target.system().identity else found


def describe_target(target: Connector, name: str) -> Table | None:
    reading = stored_reading(name, None) if target.system().kind == "files" else None
    return target.describe(Entity("", name, reading=reading))


def has_rows(connector: Connector, table: Table, cancellation: Cancellation) -> bool:
    if not isinstance(connector, Database):
        return table.rows != 0
    query = sql.select([exp.convert(1)], sql.table(table.path)).limit(1)
    with connector.reader(cancellation) as reader:
        return bool(reader.fetch(to_sql(query, cast(Dialect, connector.system().dialect))))


def _without_own_targets(tables: Sequence[ReplicatedTable]) -> list[ReplicatedTable]:
    """Within one database, a pattern may match the copies that earlier runs have made."""
    for each in tables:
        if each.stored and each.stored.path == each.watched.path:
            fix = "Give the targets other names with `to.entity`."
            raise Problem(f"'{each.target}' would be both read and written", fix, field=_FIELDS["to"])
    written = {each.stored.path for each in tables if each.stored}
    return [each for each in tables if each.watched.path not in written]


def _watched(table: Table, dialect: Dialect) -> WatchedTable:
    """Without a key, the changed rows' whole numbers and times bound the part of the table that is read again."""
    columns = {column.name: column for column in table.columns}
    required = (key for key in table.unique_keys if not any(columns[name].nullable for name in key))
    key = table.primary_key or next(required, ())
    searchable = {name: column for name, column in columns.items() if is_searchable(column, dialect)}
    if key:
        return WatchedTable(table, key, tuple(map(columns.__getitem__, key)) if searchable.keys() >= set(key) else ())
    ordered = (each for each in searchable.values() if each.type.is_integral or each.type.is_temporal)
    return WatchedTable(table, (), tuple(each for each in ordered if not each.generated)[:_MOST_BOUNDING_COLUMNS])


def _names(columns: Sequence[TableColumn]) -> set[str]:
    return {column.name.casefold() for column in columns}


def _family(column: TableColumn) -> str:
    """Returns a name that the types share among which a target can widen, or an empty one."""
    if column.type.is_integral:
        return "integer"
    if column.type.kind is Kind.DECIMAL:
        return "decimal"
    return "text" if column.type == STRING and meaning_of(column) is None else ""
