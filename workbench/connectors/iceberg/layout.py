"""This module says how the new files of an Iceberg table are written, and how its manifests describe them."""

from __future__ import annotations

import re
from functools import cached_property

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.fs import FileSystem
from pyiceberg import manifest
from pyiceberg.io.pyarrow import (
    PyArrowFileIO,
    compute_statistics_plan,
    data_file_statistics_from_parquet_metadata,
    parquet_path_to_id_mapping,
    schema_to_pyarrow,
)
from pyiceberg.table.metadata import TableMetadata
from pyiceberg.typedef import Record

from planner.diagnostics import Problem
from workbench.connectors.iceberg.reading import columns_of, partitions_of
from workbench.plugin.lake.snapshot import DataFile, Partition

_UNWRITTEN = re.compile(r"\b(uuid|time|timestamp_ns|timestamptz_ns|unknown)\b(?!:)")


class IcebergLayout:
    compression = "zstd"

    def __init__(self, metadata: TableMetadata, io: PyArrowFileIO) -> None:
        self.metadata, self.io, self.location = metadata, io, metadata.location
        self.columns, self.partitioned_by = columns_of(metadata.schema()), partitions_of(metadata)
        for field in metadata.schema().fields:
            if found := _UNWRITTEN.search(str(field.field_type)):
                raise Problem(
                    f"column '{field.name}' has the type {found[1]}, so the table can be read but not written"
                )

    @cached_property
    def _schema(self) -> pa.Schema:
        return schema_to_pyarrow(self.metadata.schema(), include_field_ids=True)

    def locate(self, path: str) -> tuple[FileSystem, str]:
        return locate(self.io, path)

    def partition_values(self, rows: pa.Table) -> list[pa.ChunkedArray]:
        """Dates and times become the numbers that a manifest holds."""
        schema, found = self.metadata.schema(), []
        for field in self.metadata.spec().fields:
            source = schema.find_field(field.source_id)
            values = field.transform.pyarrow_transform(source.field_type)(rows[source.name].combine_chunks())
            is_date, is_time = pa.types.is_date(values.type), pa.types.is_timestamp(values.type)
            found.append(
                pa.chunked_array([values.cast(pa.int32() if is_date else pa.int64() if is_time else values.type)])
            )
        return found

    def new_path(self, partition: Partition, name: str) -> str:
        folders = self.metadata.spec().partition_to_path(Record(*partition), self.metadata.schema()).split("/")
        data = self.metadata.properties.get("write.data.path", f"{self.location}/data").rstrip("/")
        return "/".join([data, *(re.sub(r"[^\w=.-]", "-", each)[:120] for each in folders if each), name])

    def stored(self, rows: pa.Table) -> pa.Table:
        return rows.cast(self._schema)

    def data_file(self, path: str, size: int, partition: Partition, footer: pq.FileMetaData) -> DataFile:
        schema = self.metadata.schema()
        plan = compute_statistics_plan(schema, self.metadata.properties)
        statistics = data_file_statistics_from_parquet_metadata(footer, plan, parquet_path_to_id_mapping(schema))
        entry = manifest.DataFile.from_args(
            content=manifest.DataFileContent.DATA,
            file_path=path,
            file_format=manifest.FileFormat.PARQUET,
            partition=Record(*partition),
            file_size_in_bytes=size,
            spec_id=self.metadata.default_spec_id,
            **statistics.to_serialized_dict(),
        )
        return DataFile(path, "", size, footer.num_rows, partition, entry)


def locate(io: PyArrowFileIO, url: str) -> tuple[FileSystem, str]:
    scheme, host, path = io.parse_location(url, io.properties)
    return io.fs_by_scheme(scheme, host), path
