"""Sorts rows into folders named after their values, such as year=2024."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
from sqlglot import exp

from planner.columns.column import Column
from planner.types import STRING
from workbench.arrow import conform
from workbench.connectors.files import sql
from workbench.connectors.files.patterns import partition_folder
from workbench.connectors.files.writers.embedded import ROWS, receiving
from workbench.errors import RunError

MAX_PARTITIONS = 100_000


def partitioned(
    columns: Sequence[Column], keys: Sequence[Column], batches: Iterable[pa.RecordBatch]
) -> Iterator[tuple[str, Iterator[pa.RecordBatch]]]:
    """Each folder with its rows, in their order and without the keys. Use the rows up before taking the next."""
    rest = [column for column in columns if column not in keys]
    texts = [sql.cast(sql.column(key.name), STRING) for key in keys]
    numbered = exp.select(
        *(exp.alias_(text, f"k{at}") for at, text in enumerate(texts)),
        *(exp.alias_(sql.column(column.name), f"c{at}") for at, column in enumerate(rest)),
    )
    order = ", ".join(f"k{at}" for at in range(len(keys)))
    with receiving(columns, batches) as duck:
        duck.execute(f"CREATE TABLE kept AS {sql.text(numbered.from_(exp.table_(ROWS, quoted=True)))}")
        groups = duck.execute(f"SELECT {order}, count(*) FROM kept GROUP BY ALL ORDER BY {order}").fetchmany(
            MAX_PARTITIONS + 1
        )
        if len(groups) > MAX_PARTITIONS:
            raise RunError(
                f"the rows would make more than {MAX_PARTITIONS:,} folders", "Partition by a coarser column."
            )
        stream = duck.sql(f"SELECT * EXCLUDE ({order}) FROM kept ORDER BY {order}, rowid").to_arrow_reader(65_536)
        rows = _Rows(conform(stream, rest))
        for *values, count in groups:
            yield (
                "/".join(partition_folder(key.name, text) for key, text in zip(keys, values, strict=True)),
                rows.take(count),
            )


class _Rows:
    def __init__(self, batches: Iterable[pa.RecordBatch]) -> None:
        self._batches = iter(batches)
        self._rest: pa.RecordBatch | None = None

    def take(self, count: int) -> Iterator[pa.RecordBatch]:
        while count:
            batch = self._rest or next(self._batches)
            taken = min(count, len(batch))
            self._rest, count = batch.slice(taken), count - taken
            yield batch.slice(0, taken)
