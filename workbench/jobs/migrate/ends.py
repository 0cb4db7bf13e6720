"""This module holds a database at either end of a migration: its catalog, and the way to run DDL on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import cast

from planner.diagnostics import Problem
from planner.facts import Entity, Table
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import Path
from planner.structure.ddl import Ddl
from planner.structure.model import TakenNames
from planner.targets.lock_requests import LockRequest
from planner.writes.statements import Relationship, required_writes
from workbench.base.cancellation import Cancellation
from workbench.base.events import Listener
from workbench.base.state_store import StateStore
from workbench.plugin.connector import Database, Session
from workbench.plugin.registry import Connectors
from workbench.plugin.sql.database_file import DatabaseFileConnector
from workbench.plugin.structure import HasStructure, StructureCatalog
from workbench.runtime.writing.database import locking_file
from workbench.runtime.writing.locking import TargetLocks

PATH = ("migrate",)


@dataclass
class End:
    name: str
    connectors: Connectors
    state: StateStore
    cancellation: Cancellation
    listener: Listener

    def __post_init__(self) -> None:
        connector = self.connectors[self.name]
        dialect = connector.system().dialect if isinstance(connector, HasStructure) else None
        if not (isinstance(connector, HasStructure) and dialect and dialect.ddl):
            message = f"the connection '{self.name}' cannot be an end of a migration"
            raise Problem(message, "`workbench copy` moves its rows, without keys and indexes.")
        self.database = cast(Database, connector)
        self.catalog: StructureCatalog = connector.structure
        self.ddl: Ddl = dialect.ddl
        self.writes = required_writes(dialect)

    def describe(self, name: str) -> Table | None:
        return self.database.describe(Entity(self.name, name))

    def has_rows(self, table: Table) -> bool:
        with self.database.reader(self.cancellation) as reader:
            return bool(reader.fetch(f"SELECT 1 FROM {self.ddl.quote(*table.path)} LIMIT 1"))

    def taken_names(self, schema: Path) -> TakenNames | None:
        if isinstance(self.database, DatabaseFileConnector) and not self.database.path.exists():
            return None if schema else TakenNames()
        with self.database.reader(self.cancellation) as reader:
            return self.catalog.taken_names(reader, schema)

    def places(self, tables: Sequence[Table]) -> dict[tuple[str, ...], Table]:
        """Returns the tables by keys that are equal for every connection to them, whoever its user is."""
        if not (tables and (locks := self.writes.named_locks)):
            return {(self.database.system().identity, *table.path): table for table in tables}
        with self.database.reader(self.cancellation) as reader:
            return {
                tuple(place): table
                for table in tables
                for *place, relationship in reader.fetch(to_sql(locks.find_related(table.path), self.ddl.dialect))
                if relationship == Relationship.ITSELF
            }

    @contextmanager
    def changing(self, names: Sequence[str]) -> Iterator[Session]:
        """Waits for other runs on these tables, and for a statement that a killed run has left on the server."""
        with ExitStack() as held:
            locks = held.enter_context(TargetLocks(self.connectors, self.state, self.cancellation, self.listener, PATH))
            locks.take([LockRequest(self.name, name) for name in names])
            if self.writes.has_one_writer:
                held.enter_context(locking_file(self.database.system().identity, self.cancellation))
            yield locks.session(self.database, held)
