"""One stage on a cluster, which shares no disk with this process.

Executors read the database servers and load their staging tables. Only what they cannot reach, such as local files,
passes through the driver.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from planner.columns.column import Column
from workbench.execution.spark import tasks
from workbench.execution.spark.frames import explained, schema_of
from workbench.execution.spark.job import Job
from workbench.execution.spool import Spool

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_BYTES_PER_UPLOAD = 32 << 20


class ClusterJob(Job):
    def __init__(self, spark: SparkSession, folder: Path, resources: ExitStack) -> None:
        super().__init__(spark, folder)
        self._resources = resources

    def fetch(self, name: str, read: tasks.Read, columns: Sequence[Column]) -> int:
        """Has the executors read a query as the view `name`, and counts its rows."""
        from pyspark import StorageLevel

        with explained():
            parts = self.spark.range(len(read.queries), numPartitions=len(read.queries))
            # Without a snapshot to share, a second read could differ: so a lost worker must not take the only copy.
            copies = StorageLevel.DISK_ONLY if read.snapshot else StorageLevel.DISK_ONLY_2
            rows = parts.mapInArrow(read, schema_of(read.columns)).persist(copies)
            self._resources.callback(rows.unpersist)
            self._view(name, rows, columns)
            return rows.count()

    def rows(self, sql: str, columns: Sequence[Column]) -> Iterator[pa.RecordBatch]:
        with explained():
            for row in self._result(sql, columns).mapInArrow(tasks.packed, "batch binary").toLocalIterator():
                yield from pa.ipc.open_stream(row.batch)

    def load(self, sql: str, load: tasks.Load) -> dict[int, int]:
        """The rows of each attempt that counts: Spark gives one result for a partition, however often it tried."""
        with explained():
            results = self._result(sql, load.columns).mapInArrow(load, "attempt bigint, rows bigint").collect()
        return {row["attempt"]: row["rows"] for row in results}

    def _frame(self, spool: Spool) -> DataFrame:
        uploads: list[list[pa.RecordBatch]] = [[]]
        schema, size = schema_of(spool.columns), 0
        for batch in spool.read():
            if size > _BYTES_PER_UPLOAD:
                uploads.append([])
                size = 0
            uploads[-1].append(tasks.for_spark(spool.columns, batch))
            size += batch.nbytes
        frames = (self.spark.createDataFrame(pa.Table.from_batches(each) if each else [], schema) for each in uploads)
        return reduce(lambda above, below: above.union(below), frames)
