"""This module holds what a cluster's executors run. A task may be tried several times, so none touches a target."""

from __future__ import annotations

import os
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from secrets import randbits
from typing import Any

import pyarrow as pa

from planner.columns.column import Column
from planner.types import BIGINT
from workbench.base.cancellation import Cancellation
from workbench.base.errors import WorkbenchError
from workbench.plugin.arrow import arrow_schema, arrow_type, conform
from workbench.plugin.registry import Connectors
from workbench.plugin.settings import ConnectionSettings
from workbench.runtime.spark.frames import TASK_FAILURE, transport_type

ATTEMPT = Column("workbench_attempt", BIGINT)
PACKED = "batch binary, rows bigint"

Batches = Iterator[pa.RecordBatch]


@dataclass(frozen=True)
class ConnectionAddress:
    """The way an executor reaches a connection. It travels with the task, and is in none of Spark's settings."""

    name: str
    settings: ConnectionSettings
    root: Path | None  # A database's certificates are found from here. With None, a task gets a folder of its own.

    @contextmanager
    def connector(self) -> Iterator[Any]:
        disk = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] or None  # Spark clears it after a killed task.
        try:
            with (
                tempfile.TemporaryDirectory(dir=disk) as folder,
                closing(Connectors({self.name: self.settings}, self.root or Path(folder))) as connectors,
            ):
                yield connectors[self.name]
        except WorkbenchError as error:
            raise RuntimeError(TASK_FAILURE + " ".join(str(error).split())) from None


@dataclass(frozen=True)
class ReadPartition:
    address: ConnectionAddress
    queries: Sequence[str]  # Each partition has one query.
    columns: Sequence[Column]
    snapshot: str  # All partitions read the snapshot that was exported under this name.

    def __call__(self, number: int) -> Batches:
        with self.address.connector() as database, database.reader(Cancellation()) as reader:
            database.import_snapshot(reader, self.snapshot)
            yield from reader.read(self.queries[number], self.columns)


@dataclass(frozen=True)
class ReadTogether:
    """A task that runs all queries of a database that cannot share its snapshot between connections."""

    address: ConnectionAddress
    queries: Sequence[tuple[str, Sequence[Column]]]

    def __call__(self, _: Batches) -> Batches:
        with (
            self.address.connector() as database,
            database.reader(Cancellation(), [sql for sql, _ in self.queries]) as reader,
        ):
            for number, (sql, columns) in enumerate(self.queries):
                yield from (batch.append_column("query", [number]) for batch in packed(reader.read(sql, columns)))


@dataclass(frozen=True)
class LoadPartition:
    """A task that loads a staging table under a mark of this attempt. It returns the mark and the count."""

    address: ConnectionAddress
    table: str
    columns: Sequence[Column]

    def __call__(self, batches: Batches) -> tuple[int, int]:
        attempt, columns = randbits(63), (*self.columns, ATTEMPT)
        marked = (
            pa.RecordBatch.from_arrays([*batch.columns, pa.repeat(attempt, len(batch))], arrow_schema(columns).names)
            for batch in batches
        )
        with self.address.connector() as database, database.session(Cancellation()) as session:
            return attempt, session.load([self.table], columns, conform(marked, columns))


def number_in(numbers: Batches) -> int:
    [number] = (number for batch in numbers for number in batch.column(0).to_pylist())
    return int(number)


def reading(read: Callable[[int], Batches], columns: Sequence[Column], numbers: Batches) -> Batches:
    return (for_spark(columns, batch) for batch in read(number_in(numbers)))


def outcome(task: Callable[[Batches], object], batches: Batches) -> Batches:
    yield pa.record_batch({"outcome": [pickle.dumps(task(batches))]})


def packed(batches: Iterable[pa.RecordBatch]) -> Batches:
    """Packs each batch into one binary value."""
    for batch in batches:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batch.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
            writer.write_batch(batch)
        yield pa.record_batch({"batch": [sink.getvalue().to_pybytes()], "rows": [len(batch)]})


def unpacked(columns: Sequence[Column], packs: Batches) -> Batches:
    for value in (value for pack in packs for value in pack["batch"]):
        yield from (for_spark(columns, batch) for batch in pa.ipc.open_stream(value.as_buffer()))


def for_spark(columns: Sequence[Column], batch: pa.RecordBatch) -> pa.RecordBatch:
    schema = pa.schema([(column.name, arrow_type(transport_type(column.type))) for column in columns])
    return batch.rename_columns(schema.names).cast(schema)
