"""This package holds the embedded DuckDB, which lives in this process's memory."""

from __future__ import annotations

import re
import uuid
from collections.abc import Generator, Iterator, Sequence
from typing import TYPE_CHECKING

import duckdb

from planner.columns.column import Column
from workbench.base import secrets
from workbench.base.cancellation import Cancellation
from workbench.base.scratch import scratch_folder
from workbench.plugin.connector import DatabaseError

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_VALUES = 1 << 20

# `type_pushdown` would move a cast into read_csv, where a decimal cast to text keeps the file's spelling.
SETTINGS = """SET GLOBAL autoinstall_known_extensions = false; SET GLOBAL TimeZone = 'UTC';
    SET GLOBAL Calendar = 'gregorian'; SET enable_progress_bar = false; SET python_enable_replacements = false;
    SET GLOBAL disabled_optimizers = 'type_pushdown'"""

# A thread with less memory than this runs out before it can spill.
_THREADS = """SET threads = least(
    current_setting('threads'), greatest(parse_formatted_bytes(current_setting('memory_limit')) // 200_000_000, 1))"""


def connect_embedded(memory: int | None = None) -> duckdb.DuckDBPyConnection:
    """Returns a new, empty database. What does not fit in memory goes to a folder that only this user can enter."""
    spill = f"{scratch_folder()}/{uuid.uuid4().hex}"
    # DuckDB's default of 80% leaves a container too little for the rest of a run.
    limit = f"{memory}B" if memory else "50%"
    duck = duckdb.connect(
        config={"temp_directory": spill, "memory_limit": limit, "autoinstall_known_extensions": False}
    )
    duck.execute(f"{SETTINGS}; {_THREADS}")
    return duck


def stream(
    duck: duckdb.DuckDBPyConnection, sql: str, columns: Sequence[Column], cancellation: Cancellation
) -> pa.RecordBatchReader:
    """Returns a query's rows in the schema of `columns`. The query starts when the first batch is asked for."""
    from workbench.plugin.arrow import conform

    def guarded() -> Iterator[pa.RecordBatch]:
        rows = batches(duck, sql, columns)
        while True:
            with cancellation.interrupting(duck.interrupt):
                try:
                    batch = next(rows, None)
                except duckdb.Error as error:
                    raise failure(error) from None
            if batch is None:
                return
            yield batch

    return conform(guarded(), columns)


def batches(
    duck: duckdb.DuckDBPyConnection, sql: str, columns: Sequence[Column]
) -> Generator[pa.RecordBatch, None, None]:
    import pyarrow as pa

    from workbench.plugin.embedded.values import from_duckdb

    reader = duck.sql(sql).to_arrow_reader(min(max(_BATCH_VALUES // max(len(columns), 1), 2048), 32_768))
    try:
        for batch in reader:
            yield pa.RecordBatch.from_arrays(list(map(from_duckdb, batch.columns, columns)), batch.schema.names)
    except OSError as error:  # Arrow passes on an error that comes after the first rows as an OSError.
        raise duckdb.Error(str(error)) from None


def failure(error: duckdb.Error) -> DatabaseError:
    """Returns DuckDB's error without its excerpt of the SQL, which the user did not write."""
    message = re.sub(r"^([A-Z][\w ]+ Error: )+", "", str(error).partition("\n\nLINE ")[0])
    message, is_of_memory, _ = message.partition("\n\nPossible solutions:")
    fix = "Raise engine.memory, or use `--engine spark`." if is_of_memory else None
    return DatabaseError(secrets.redact(message.strip()), fix, type(error).__name__)
