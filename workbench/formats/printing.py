"""Hands a stream of rows to a DuckDB of its own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import duckdb
import pyarrow as pa

from planner.columns.column import Column
from workbench.base.errors import RunError
from workbench.plugin.arrow import arrow_schema
from workbench.plugin.embedded import connect_embedded

ROWS = "rows"


@contextmanager
def receiving(columns: Sequence[Column], batches: Iterable[pa.RecordBatch]) -> Iterator[duckdb.DuckDBPyConnection]:
    """The rows can be read once, as ROWS. What the stream raises comes out as it was, not in DuckDB's words."""
    failures: list[BaseException] = []

    def watched() -> Iterator[pa.RecordBatch]:
        try:
            yield from batches
        except Exception as error:
            failures.append(error)
            raise

    with connect_embedded() as duck:
        try:
            duck.execute("SET threads = 1")  # more would gather rows in memory, to keep their order
            duck.register(
                ROWS, pa.RecordBatchReader.from_batches(arrow_schema(columns), watched()).__arrow_c_stream__()
            )
            yield duck
        except duckdb.Error as error:
            if not failures:
                raise RunError(f"cannot write the file: {str(error).splitlines()[0]}") from error
        if failures:
            raise failures[0]
