"""What the rest of the workbench knows of a system. Every failure is a RunError that holds no secret."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from planner.columns.column import Column
from planner.facts import Entity, System, Table
from planner.relations import Scan
from workbench.cancellation import Cancellation

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa


class Connector(Protocol):
    """One named connection. It connects on first use, and may be called from several threads."""

    def system(self) -> System: ...

    def entities(self) -> list[str]: ...

    def describe(self, entity: Entity) -> Table | None:
        """None where the entity does not exist. A database is never scanned for this."""

    def close(self) -> None: ...


@runtime_checkable
class Database(Connector, Protocol):
    def estimate(self, sql: str) -> float | None:
        """The rows that the database's planner expects of a query."""

    def reader(self, cancellation: Cancellation) -> AbstractContextManager[Reader]:
        """Needs only the right to read."""

    def session(self, cancellation: Cancellation) -> AbstractContextManager[Session]:
        """On leaving, what was not committed is rolled back and its temporary tables are gone."""


class Reader(Protocol):
    """Reads one query at a time, all of them from one snapshot."""

    def read(self, sql: str, columns: Sequence[Column]) -> pa.RecordBatchReader:
        """Streams a query in its order, with exactly the Arrow schema of `columns`, whose names it has too."""


class Session(Reader, Protocol):
    """One connection that can write, in autocommit until `begin`."""

    def execute(self, sql: str) -> int:
        """The number of rows changed. A warning that a value was altered is an error."""

    def fetch(self, sql: str) -> list[tuple[Any, ...]]: ...

    def load(self, table: Sequence[str], columns: Sequence[Column], batches: pa.RecordBatchReader) -> int:
        """Appends, by the bulk path, to a table whose columns have the staging types of `columns`."""

    def receive(self, name: str, columns: Sequence[Column], batches: pa.RecordBatchReader) -> int:
        """Creates the temporary table `name` with the staging types of `columns`, loads it and gives it statistics."""

    def begin(self) -> None: ...

    def commit(self) -> None: ...

    def rollback(self) -> None: ...


@runtime_checkable
class Attachable(Connector, Protocol):
    """Files and REST sources, which the embedded DuckDB reads."""

    def attach(self, duck: duckdb.DuckDBPyConnection, name: str, scan: Scan, cancellation: Cancellation) -> None:
        """Makes `name` a view or table on `duck` with the scan's columns, by name and in their types."""
