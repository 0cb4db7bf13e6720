"""This module writes rows to new Parquet files, one partition to a file, in a bounded amount of memory."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow.fs import FileSystem, LocalFileSystem

from planner.facts import TableColumn
from workbench.base.batching import in_batches
from workbench.base.cancellation import Cancellation
from workbench.base.durable import flush
from workbench.base.errors import RunError
from workbench.base.threads import in_background
from workbench.plugin.arrow import arrow_type
from workbench.plugin.lake.snapshot import DataFile, Partition

FILE_PREFIX = "workbench-"
FILE_BYTES = 128 << 20
_GROUP_BYTES = 32 << 20  # A row group has about this many bytes before it is encoded.
_BUFFERED_BYTES = 192 << 20  # This is the limit for all partitions together.
_MOST_OPEN_ON_DISK, _MOST_OPEN_IN_A_STORE = 400, 40  # Each upload holds a buffer of its own.


class Layout(Protocol):
    """How a table's new files are written."""

    @property
    def location(self) -> str: ...

    @property
    def columns(self) -> tuple[TableColumn, ...]: ...

    @property
    def partitioned_by(self) -> tuple[str, ...]: ...

    @property
    def compression(self) -> str: ...

    def locate(self, path: str) -> tuple[FileSystem, str]:
        """Returns the file system of a URL, and the path there."""

    def partition_values(self, rows: pa.Table) -> list[pa.ChunkedArray]:
        """Returns each row's value for each partition field."""

    def new_path(self, partition: Partition, name: str) -> str: ...

    def stored(self, rows: pa.Table) -> pa.Table:
        """Returns rows as a file holds them."""

    def data_file(self, path: str, size: int, partition: Partition, footer: pq.FileMetaData) -> DataFile: ...


def write_files(
    layout: Layout, batches: Iterable[pa.RecordBatch], cancellation: Cancellation
) -> tuple[list[DataFile], int]:
    """Returns the new files and the number of their rows. A column that the batches lack is null."""
    writer, rows = _PartitionWriter(layout), 0
    pending: Future[None] | None = None
    try:
        for gathered in in_batches(batches, lambda batch: batch.nbytes, _GROUP_BYTES):
            cancellation.check()
            table = _in_columns(pa.Table.from_batches(gathered), layout.columns)
            rows += len(table)
            if pending:
                pending.result()
            pending = in_background(writer.add, table)  # The next rows are computed while these are encoded.
        if pending:
            pending.result()
        return writer.finish(), rows
    except BaseException:
        if pending:
            pending.exception()
        writer.abandon()
        raise


def delete_files(layout: Layout, paths: Iterable[str]) -> None:
    """Deletes files that no commit lists. One that stays behind does no harm, and goes when versions expire."""
    for path in paths:
        with suppress(OSError):
            system, place = layout.locate(path)
            system.delete_file(place)


def _in_columns(rows: pa.Table, columns: Sequence[TableColumn]) -> pa.Table:
    given, arrays = dict(zip(rows.column_names, rows.columns, strict=True)), []
    for column in columns:
        type = arrow_type(column.type)
        values = given.pop(column.name).cast(type) if column.name in given else pa.nulls(len(rows), type)
        if values.null_count and not column.nullable:
            message = f"column '{column.name}' cannot be null, by a constraint of the table"
            raise RunError(message, "Filter such rows out, or give them a value.")
        arrays.append(values)
    for name in given:
        raise RunError(f"the table has lost the column '{name}' since this load was planned", "Run it again.")
    return pa.Table.from_arrays(arrays, [column.name for column in columns])


@dataclass
class _OpenFile:
    path: str
    stream: pa.NativeFile
    writer: pq.ParquetWriter


@dataclass
class _Buffer:
    tables: list[pa.Table] = field(default_factory=list)
    size: int = 0


class _PartitionWriter:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._buffers: dict[Partition, _Buffer] = {}
        self._open: dict[Partition, _OpenFile] = {}  # The one that was written longest ago comes first.
        self._written: list[DataFile] = []
        self._is_local = isinstance(layout.locate(layout.location)[0], LocalFileSystem)

    def add(self, rows: pa.Table) -> None:
        for partition, own in _split(rows, self._layout.partition_values(rows)) if len(rows) else ():
            buffer = self._buffers.setdefault(partition, _Buffer())
            buffer.tables.append(own)
            buffer.size += own.nbytes
            if buffer.size >= _GROUP_BYTES // 2:
                self._write(partition)
        while sum(buffer.size for buffer in self._buffers.values()) > _BUFFERED_BYTES:
            self._write(max(self._buffers, key=lambda partition: self._buffers[partition].size))

    def finish(self) -> list[DataFile]:
        for partition in list(dict.fromkeys([*self._open, *self._buffers])):
            if partition in self._buffers:
                self._write(partition)
            if partition in self._open:
                self._close(partition)
        return self._written

    def abandon(self) -> None:
        for file in self._open.values():
            with suppress(OSError, pa.ArrowException), file.stream:
                file.writer.close()
        delete_files(self._layout, [*(file.path for file in self._open.values()), *(f.path for f in self._written)])

    def _write(self, partition: Partition) -> None:
        rows = self._layout.stored(pa.concat_tables(self._buffers.pop(partition).tables))
        file = self._open.pop(partition) if partition in self._open else self._create(partition, rows)
        self._open[partition] = file
        file.writer.write_table(rows, row_group_size=len(rows))
        if file.stream.tell() >= FILE_BYTES:
            self._close(partition)

    def _create(self, partition: Partition, rows: pa.Table) -> _OpenFile:
        if len(self._open) >= (_MOST_OPEN_ON_DISK if self._is_local else _MOST_OPEN_IN_A_STORE):
            self._close(next(iter(self._open)))
        path = self._layout.new_path(partition, f"{FILE_PREFIX}{uuid.uuid4().hex}.parquet")
        system, place = self._layout.locate(path)
        if self._is_local:
            Path(place).parent.mkdir(parents=True, exist_ok=True)
        stream = system.open_output_stream(place, compression=None)
        options: dict[str, Any] = {"compression": self._layout.compression, "use_dictionary": _repetitive(rows)}
        writer = pq.ParquetWriter(stream, rows.schema, store_decimal_as_integer=True, store_schema=False, **options)
        return _OpenFile(path, stream, writer)

    def _close(self, partition: Partition) -> None:
        file = self._open[partition]
        with file.stream:
            file.writer.close()
            size = file.stream.tell()
        if self._is_local:  # A commit must not outlast its files when the power fails.
            flush(Path(self._layout.locate(file.path)[1]))
        self._written.append(self._layout.data_file(file.path, size, partition, file.writer.writer.metadata))
        del self._open[partition]


def _repetitive(rows: pa.Table) -> list[str]:
    """Returns the columns whose values repeat. For the others, a dictionary would only cost time."""
    sample = rows.slice(0, 8192)
    plain = (each for each in sample.schema if not (pa.types.is_nested(each.type) or each.type == pa.uuid()))
    return [each.name for each in plain if len(pc.unique(sample[each.name])) * 2 < len(sample)]


def _split(rows: pa.Table, keys: Sequence[pa.ChunkedArray]) -> Iterator[tuple[Partition, pa.Table]]:
    if not keys:
        yield (), rows
        return
    codes = np.zeros(len(rows), np.int64)
    for key in keys:
        encoded = pc.dictionary_encode(key.combine_chunks(), null_encoding="encode")
        codes = np.unique(codes * len(encoded.dictionary) + np.from_dlpack(encoded.indices), return_inverse=True)[1]
    order, whole = np.argsort(codes, kind="stable"), rows.combine_chunks()
    for positions in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        partition = tuple(key[int(positions[0])].as_py() for key in keys)
        yield partition, rows if len(positions) == len(rows) else whole.take(as_arrow(positions))


def as_arrow(numbers: np.ndarray) -> pa.Array:
    """Returns 64-bit integers as an Arrow array. `pa.array` would import pandas, which takes long."""
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, pa.py_buffer(np.ascontiguousarray(numbers))])
