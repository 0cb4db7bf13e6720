"""This module lists the abilities that let the executors of a Spark cluster read and write a system themselves.

Without them, a connection's rows pass through the workbench's own process. A task is sent to an executor by pickling,
may be tried several times, and is given a connector that the executor has opened with the same settings.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, runtime_checkable

if TYPE_CHECKING:
    import pyarrow as pa

    from planner.facts import Entity, Table
    from planner.relations import Scan
    from planner.writes.load import Load
    from workbench.base.cancellation import Cancellation
    from workbench.plugin.connector import Session

Outcome = TypeVar("Outcome")
Task = Callable[[Any, int], Outcome]  # It takes the executor's connector, and the number of its partition.
WriteTask = Callable[[Any, int, "Iterator[pa.RecordBatch]"], Any]  # It also takes the partition's checked rows.


class Cluster(Protocol):
    partition_size: int  # A task should read about this many bytes.

    def map(self, task: Task[Outcome], count: int) -> list[Outcome]: ...


@runtime_checkable
class Reachable(Protocol):
    """A system that other machines may be able to reach. Executors can then run a database's queries."""

    def is_reachable_by_executors(self) -> bool: ...


@runtime_checkable
class SharesSnapshots(Protocol):
    """A database in which several connections can read one snapshot, so that executors read a query in partitions."""

    def export_snapshot(self, session: Session) -> str: ...

    def import_snapshot(self, session: Session, name: str) -> None: ...


@runtime_checkable
class LoadedByExecutors(Protocol):
    """A database whose bulk path executors may use, to fill a staging table."""

    def try_lock(self, session: Session, prefix: str, number: int) -> bool:
        """Takes a lock for as long as the session lasts, unless another session has it."""


@runtime_checkable
class DistributedFiles(Reachable, Protocol):
    """A connection whose files executors can infer, read and write."""

    def describe_on(self, cluster: Cluster, entity: Entity) -> Table | None: ...

    def split_scan(self, cluster: Cluster, scan: Scan) -> tuple[Task[Iterator[pa.RecordBatch]], int]:
        """Returns the task that reads one partition of the scan, and the number of partitions."""

    def stage_on(
        self, write: Callable[[WriteTask, bool], list[Any]], load: Load, lasting: ExitStack, cancellation: Cancellation
    ) -> Any:
        """Stages a load's rows until `lasting` ends, and returns what the connector's sink publishes.

        `write` runs a task on each partition, or if told so on all rows in order, and returns the outcomes.
        """
