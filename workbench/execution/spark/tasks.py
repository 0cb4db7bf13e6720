"""What a cluster's executors run. A task may be tried several times, so none of it touches a target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from secrets import randbits
from typing import cast

import pyarrow as pa

from planner.columns.column import Column
from planner.types import BIGINT
from workbench.arrow import arrow_schema, arrow_type, conform
from workbench.cancellation import Cancellation
from workbench.connectors.base import Database, Session
from workbench.connectors.registry import Connectors
from workbench.connectors.settings import ConnectionSettings
from workbench.errors import WorkbenchError
from workbench.execution.spark.frames import TASK_FAILURE, travelling

ATTEMPT = Column("workbench_attempt", BIGINT)

Batches = Iterator[pa.RecordBatch]


@dataclass(frozen=True)
class Address:
    """How an executor reaches a database. It travels with the task, and is in none of Spark's settings."""

    name: str
    settings: ConnectionSettings
    root: Path

    @contextmanager
    def database(self) -> Iterator[Database]:
        try:
            with closing(Connectors({self.name: self.settings}, self.root)) as connectors:
                yield connectors.database(self.name)
        except WorkbenchError as error:
            raise RuntimeError(TASK_FAILURE + " ".join(str(error).split())) from None


@dataclass(frozen=True)
class Read:
    address: Address
    queries: Sequence[str]  # one for each partition
    columns: Sequence[Column]
    snapshot: str | None  # PostgreSQL's name for the one that all partitions read

    def __call__(self, numbers: Batches) -> Batches:
        for number in (number for batch in numbers for number in batch.column(0).to_pylist()):
            with self.address.database() as database, database.reader(Cancellation()) as reader:
                if self.snapshot:
                    cast(Session, reader).execute(f"SET TRANSACTION SNAPSHOT '{self.snapshot}'")
                for batch in reader.read(self.queries[number], self.columns):
                    yield for_spark(self.columns, batch)


@dataclass(frozen=True)
class Load:
    """Loads a partition into a staging table under a mark of this attempt, and gives the mark and the count."""

    address: Address
    table: str
    columns: Sequence[Column]

    def __call__(self, batches: Batches) -> Batches:
        attempt, columns = randbits(63), (*self.columns, ATTEMPT)
        marked = (
            pa.RecordBatch.from_arrays([*batch.columns, pa.repeat(attempt, len(batch))], arrow_schema(columns).names)
            for batch in batches
        )
        with self.address.database() as database, database.session(Cancellation()) as session:
            rows = session.load([self.table], columns, conform(marked, columns))
        yield pa.record_batch({"attempt": [attempt], "rows": [rows]})


def packed(batches: Batches) -> Batches:
    """Each batch as one value, which the driver can fetch a partition at a time."""
    for batch in batches:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batch.schema) as writer:
            writer.write_batch(batch)
        yield pa.record_batch({"batch": [sink.getvalue().to_pybytes()]})


def for_spark(columns: Sequence[Column], batch: pa.RecordBatch) -> pa.RecordBatch:
    return batch.cast(pa.schema([(column.name, arrow_type(travelling(column.type))) for column in columns]))
