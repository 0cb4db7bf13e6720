"""This module spools a stage's rows for the stages that read them: in memory if few, or else in a Parquet file."""

import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from planner.columns.column import Column
from workbench.plugin.arrow import arrow_schema, conform

if TYPE_CHECKING:
    import duckdb

_MOST_BYTES_IN_MEMORY = 64 << 20
_ROWS_PER_GROUP = 128 * 1024


class Spool:
    def __init__(
        self,
        batches: pa.RecordBatchReader,
        columns: Sequence[Column],
        new_path: Callable[[], Path],
        memory: int | None = None,
    ) -> None:
        self.columns = columns
        self.rows = self.bytes = 0
        self._new_path = new_path
        self._path: Path | None = None
        self._lock = threading.Lock()
        self._held: list[pa.RecordBatch] | None = None
        held, counted = [], map(self._counted, batches)
        for batch in counted:
            held.append(batch)
            if self.bytes > (memory or _MOST_BYTES_IN_MEMORY):
                self._write(chain(held, counted))
                return
        self._held = held

    @property
    def is_in_memory(self) -> bool:
        return self._held is not None

    def parquet(self) -> Path:
        with self._lock:
            return self._path or self._write(iter(self._held or ()))

    def read(self) -> pa.RecordBatchReader:
        if self._held is not None:
            return pa.RecordBatchReader.from_batches(arrow_schema(self.columns), self._held)
        return conform(parquet_batches(self.parquet()), self.columns)

    def register(self, duck: "duckdb.DuckDBPyConnection", name: str) -> None:
        duck.register(name, self if self.is_in_memory else duck.read_parquet(str(self.parquet())))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Returns the rows as a stream, which DuckDB reads without importing pyarrow's datasets and pandas."""
        return self.read().__arrow_c_stream__()

    def _counted(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        self.rows += len(batch)
        self.bytes += batch.nbytes
        return batch

    def _write(self, batches: Iterator[pa.RecordBatch]) -> Path:
        import pyarrow.parquet as pq

        path, group = self._new_path(), []
        schema = arrow_schema(self.columns)
        options = {"compression": "lz4", "use_dictionary": False, "write_statistics": False}
        with pq.ParquetWriter(path, schema, **options) as writer:
            for batch in batches:
                group.append(batch)
                if sum(map(len, group)) >= _ROWS_PER_GROUP or sum(b.nbytes for b in group) >= _MOST_BYTES_IN_MEMORY:
                    writer.write_table(pa.Table.from_batches(group, schema))
                    group.clear()
            writer.write_table(pa.Table.from_batches(group, schema))
        self._path = path
        return path


def parquet_batches(*paths: Path) -> Iterator[pa.RecordBatch]:
    import pyarrow.parquet as pq

    for path in paths:
        with pq.ParquetFile(path, pre_buffer=False) as file:
            yield from file.iter_batches()
