"""This module sorts rows into folders named after their values, such as year=2024."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from tempfile import TemporaryFile

import pyarrow as pa
import pyarrow.compute as pc
from sqlglot import exp

from planner.columns.column import Column
from planner.types import STRING
from workbench.base.batching import in_batches
from workbench.base.errors import RunError
from workbench.base.scratch import scratch_folder
from workbench.formats import sql
from workbench.formats.limits import MAX_PARTITIONS
from workbench.formats.partitions import partition_folder
from workbench.plugin.arrow import arrow_schema
from workbench.plugin.embedded import connect_embedded

_CHUNK_BYTES = 16 << 20


def partitioned(
    columns: Sequence[Column], keys: Sequence[Column], batches: Iterable[pa.RecordBatch]
) -> Iterator[tuple[str, Iterator[pa.RecordBatch]]]:
    """Yields each folder with its rows, in their order and without the keys. The rows wait on disk meanwhile."""
    rest = [column for column in columns if column not in keys]
    pieces: defaultdict[str, list[int]] = defaultdict(list)
    numbers = count()
    with TemporaryFile(dir=scratch_folder()) as file, connect_embedded() as duck:
        texts = sql.listed(sql.cast(sql.column(key.name), STRING) for key in keys)
        query = sql.text(exp.select(sql.cast(sql.call("to_json", texts), STRING)).from_("chunk"))
        with pa.ipc.new_file(file, arrow_schema(rest)) as writer:
            for chunk in map(pa.concat_batches, in_batches(batches, lambda batch: batch.nbytes, _CHUNK_BYTES)):
                duck.register("chunk", chunk.select([key.name for key in keys]).__arrow_c_stream__())
                labels = duck.sql(query).to_arrow_table().column(0).combine_chunks()
                for label, piece in _grouped(chunk.select([column.name for column in rest]), labels):
                    writer.write_batch(piece)
                    pieces[label].append(next(numbers))
                if len(pieces) > MAX_PARTITIONS:
                    message = f"the rows would make more than {MAX_PARTITIONS:,} folders"
                    raise RunError(message, "Partition by a coarser column.")
        reader = pa.ipc.open_file(file)
        for label in sorted(pieces):
            folders = (partition_folder(key.name, text) for key, text in zip(keys, json.loads(label), strict=True))
            yield "/".join(folders), map(reader.get_batch, pieces[label])


def _grouped(rows: pa.RecordBatch, labels: pa.Array) -> Iterator[tuple[str, pa.RecordBatch]]:
    coded = labels.dictionary_encode()
    order = pc.sort_indices(coded.indices)  # This sort is stable.
    rows, start = rows.take(order), 0
    sizes = pc.value_counts(coded.indices.take(order)).field("counts")
    for label, size in zip(coded.dictionary.to_pylist(), sizes.to_pylist(), strict=True):
        yield label, rows.slice(start, size)
        start += size
