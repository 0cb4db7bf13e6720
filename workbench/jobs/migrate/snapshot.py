"""This module holds one snapshot of the source open, and lends it to the flows and comparisons of a migration.

Where connections cannot share a snapshot, spare ones begin theirs straight after the first. A commit may slip in
between, so what a spare connection has read counts only once it has been compared with the first one's snapshot.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import cast

from planner.facts import Entity, System, Table
from planner.structure.ddl import Ddl
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.plugin.cluster import SharesSnapshots
from workbench.plugin.connector import Connector, Database, DatabaseError, Reader, Session
from workbench.plugin.registry import Connectors


@dataclass
class SnapshotDatabase:
    """The source database, with its tables as they were first described, and with readers that are open already."""

    database: Database
    tables: Mapping[str, Table]
    readers: SimpleQueue[Reader]
    exported: str | None = None  # Any connection can read the snapshot under this name.

    def system(self) -> System:
        """The identity differs from the database's, or a target there would read the rows in its own session."""
        system = self.database.system()
        return replace(system, identity=f"{system.identity} snapshot")

    def entities(self) -> list[str]:
        return list(self.tables)

    def describe(self, entity: Entity) -> Table | None:
        return self.tables.get(entity.name or "")

    def estimate(self, sql: str) -> float | None:
        return None

    @contextmanager
    def reader(self, cancellation: Cancellation, queries: Sequence[str] = ()) -> Iterator[Reader]:
        if self.exported:
            with self.database.reader(cancellation) as reader:
                cast(SharesSnapshots, self.database).import_snapshot(cast(Session, reader), self.exported)
                yield reader
            return
        reader = self._next_free(cancellation)
        try:
            yield reader
        finally:
            self.readers.put(reader)

    def session(self, cancellation: Cancellation) -> AbstractContextManager[Session]:
        raise RunError("a migration's source is only read")

    def close(self) -> None:
        pass

    def _next_free(self, cancellation: Cancellation) -> Reader:
        while True:
            with suppress(Empty):
                return self.readers.get(timeout=0.1)
            cancellation.check()


@contextmanager
def open_snapshot(
    database: Database, ddl: Ddl, tables: Mapping[str, Table], spares: int, cancellation: Cancellation
) -> Iterator[tuple[SnapshotDatabase, SnapshotDatabase]]:
    """Yields the snapshot, and the way to read it side by side, which may be the same."""
    queries = [f"SELECT 1 FROM {ddl.quote(*table.path)} LIMIT 1" for table in tables.values()]
    # Some databases take their snapshot at the first read of a table that has transactions.
    starts = [query for query, table in zip(queries, tables.values(), strict=True) if table.transactional][:1]
    with ExitStack() as opened:
        readers = [first := opened.enter_context(database.reader(cancellation, queries))]
        if isinstance(database, SharesSnapshots):
            shared = SnapshotDatabase(database, tables, _queue([]), database.export_snapshot(cast(Session, first)))
            yield shared, shared
            return
        with suppress(DatabaseError):  # The server may allow this user no more connections.
            for _ in range(spares):
                readers.append(opened.enter_context(database.reader(cancellation, queries)))
        for reader in readers:
            list(map(reader.fetch, starts))
        exact = SnapshotDatabase(database, tables, _queue([first]))
        yield exact, replace(exact, readers=_queue(readers[1:])) if readers[1:] else exact


class SnapshotConnectors(Connectors):
    """A workspace's connectors, which stay open, and a snapshot under a name of its own."""

    def __init__(self, connectors: Connectors, name: str, snapshot: Connector) -> None:
        super().__init__(connectors.settings, connectors.root)
        self._others, self._name, self._snapshot = connectors, name, snapshot

    def __getitem__(self, name: str) -> Connector:
        return self._snapshot if name == self._name else self._others[name]


def _queue(readers: Sequence[Reader]) -> SimpleQueue[Reader]:
    queue = SimpleQueue[Reader]()
    for reader in readers:
        queue.put(reader)
    return queue
