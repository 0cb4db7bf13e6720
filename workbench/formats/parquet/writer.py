"""This module writes Parquet."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from planner.columns.column import Column
from planner.formats import FileFormat
from workbench.plugin.arrow import arrow_schema

_GROUP_ROWS, _GROUP_BYTES = 250_000, 64 << 20


def write(path: Path, columns: Sequence[Column], batches: Iterable[pa.RecordBatch], format: FileFormat) -> None:
    compression = format.compression if format.compression in ("gzip", "zstd") else "snappy"
    with pq.ParquetWriter(
        path, arrow_schema(columns), compression=compression, store_decimal_as_integer=True
    ) as writer:
        group: list[pa.RecordBatch] = []
        rows = size = 0
        for batch in batches:
            group.append(batch)
            rows, size = rows + len(batch), size + batch.nbytes
            if rows >= _GROUP_ROWS or size >= _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, rows, size = [], 0, 0
        if rows:
            writer.write_table(pa.Table.from_batches(group))
