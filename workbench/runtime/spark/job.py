"""This module runs a stage on Spark. Embedded, its rows go in and come out as Parquet files, which needs no jar."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from planner.columns.column import Column
from workbench.runtime.spark.frames import explained, from_transport, quoted, schema_of, to_transport
from workbench.runtime.stages.spool import Spool, parquet_batches

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame, SparkSession


@dataclass
class SparkJob(ABC):
    spark: SparkSession

    def give(self, name: str, spool: Spool, columns: Sequence[Column]) -> None:
        """Makes a stage's rows the view `name`, with these columns."""
        with explained():
            self._view(name, self._frame(spool), columns)

    @abstractmethod
    def rows(self, sql: str, columns: Sequence[Column]) -> Iterator[pa.RecordBatch]:
        """Yields the query's rows, in its order."""

    @abstractmethod
    def _frame(self, spool: Spool) -> DataFrame: ...

    def _view(self, name: str, rows: DataFrame, columns: Sequence[Column]) -> None:
        from_transport(rows, columns).createOrReplaceTempView(quoted(name))

    def _result(self, sql: str, columns: Sequence[Column]) -> DataFrame:
        return to_transport(self.spark.sql(sql), columns)


@dataclass
class EmbeddedJob(SparkJob):
    folder: Path

    def rows(self, sql: str, columns: Sequence[Column]) -> Iterator[pa.RecordBatch]:
        with explained():
            self._result(sql, columns).write.parquet(str(self.folder), compression="snappy")
        parts = sorted(self.folder.glob("part-*.parquet"), key=lambda path: (int(path.name.split("-")[1]), path.name))
        yield from parquet_batches(*parts)

    def _frame(self, spool: Spool) -> DataFrame:
        path = re.sub(r"([\[\]{}*?\\])", r"\\\1", str(spool.parquet()))  # Spark reads a path as a pattern.
        return self.spark.read.schema(schema_of(spool.columns)).parquet(path)
