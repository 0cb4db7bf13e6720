"""This module has the two connections from which a replica's flows read, so that all of them see one snapshot."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from planner.facts import Entity, System, Table, TableColumn
from planner.relations import Scan
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.connector import Connector, Database, Reader, Session
from workbench.plugin.registry import Connectors
from workbench.runtime.stages.spool import Spool

if TYPE_CHECKING:
    import duckdb

SNAPSHOT, CHANGES = "the source", "the changes"


@dataclass
class SnapshotDatabase:
    """The source database, with its tables as they were first described, and with one reader for all queries."""

    database: Database
    tables: dict[str | None, Table | None] = field(default_factory=dict)
    snapshot: Reader | None = None

    def system(self) -> System:
        """The identity differs from the database's, or a target there would read the rows in its own session."""
        system = self.database.system()
        return replace(system, identity=f"{system.identity} snapshot")

    def entities(self) -> list[str]:
        return self.database.entities()

    def describe(self, entity: Entity) -> Table | None:
        if entity.name not in self.tables:
            table = self.database.describe(entity)
            self.tables[entity.name] = table and replace(table, columns=tuple(map(_visible, table.columns)))
        return self.tables[entity.name]

    def estimate(self, sql: str) -> float | None:
        return None

    def reader(self, cancellation: Cancellation, queries: Sequence[str] = ()) -> AbstractContextManager[Reader]:
        assert self.snapshot
        return nullcontext(self.snapshot)

    def session(self, cancellation: Cancellation) -> AbstractContextManager[Session]:
        raise RunError("a replica's source is only read")

    def close(self) -> None:
        pass


@dataclass
class ChangedRows:
    """The changed rows of each table, which have been read already."""

    rows: dict[str | None, tuple[Table, Spool]] = field(default_factory=dict)

    def system(self) -> System:
        return System("tables", CHANGES)

    def entities(self) -> list[str]:
        return list(filter(None, self.rows))

    def describe(self, entity: Entity) -> Table | None:
        return self.rows[entity.name][0]

    def attach(self, duck: duckdb.DuckDBPyConnection, name: str, scan: Scan, cancellation: Cancellation) -> None:
        self.rows[scan.entity.name][1].register(duck, name)

    def check_pages(self, scan: Scan, cancellation: Cancellation) -> None:
        pass

    def close(self) -> None:
        self.rows.clear()


class ReplicaConnectors(Connectors):
    """A workspace's connectors, which stay open, and beside them the two of a replica."""

    def __init__(self, connectors: Connectors, source: str) -> None:
        super().__init__(connectors.settings, connectors.root)
        self._others = connectors
        self.pinned, self.changes = SnapshotDatabase(connectors.database(source)), ChangedRows()

    def __getitem__(self, name: str) -> Connector:
        return self.pinned if name == SNAPSHOT else self.changes if name == CHANGES else self._others[name]


def _visible(column: TableColumn) -> TableColumn:
    """A flow leaves out an invisible column, but a replica has all of its source's."""
    return replace(column, native=replace(column.native, invisible=False)) if column.native else column
