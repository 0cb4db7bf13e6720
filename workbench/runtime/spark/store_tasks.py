"""Files in an object store, which a cluster's executors survey, read and write with the usual connector."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, cast

from planner.columns.column import Column
from planner.facts import Entity, Table
from planner.formats import FileFormat, Reading, is_folder
from planner.relations import Scan
from planner.writes.load import Load
from workbench.base.batching import in_batches
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.connectors.files.connector import FilesConnector
from workbench.connectors.files.writing.staging import Mode, StagedFiles, part_name
from workbench.formats.inference.inferrer import InferredFile
from workbench.formats.scanning.table import FileTable
from workbench.formats.schema import FileSchema
from workbench.plugin.arrow import conform
from workbench.plugin.files import StoredFile
from workbench.runtime.spark.cluster import ClusterJob
from workbench.runtime.spark.frames import explained
from workbench.runtime.spark.session import session
from workbench.runtime.spark.tasks import Batches, ConnectionAddress
from workbench.runtime.writing.value_checks import checked_rows

if TYPE_CHECKING:
    from workbench.runtime.execution.work import Engines

_MEMORY_PER_TASK = 400 * 10**6  # for DuckDB, which only scans


class StoreTasks:
    def __init__(self, engines: Engines, connection: str, cancellation: Cancellation) -> None:
        self._settings, self._cancellation = engines.settings, cancellation
        self._folder = cast(FilesConnector, engines.connectors[connection])
        self._address = ConnectionAddress(connection, engines.connectors.settings[connection], engines.root)

    def describe(self, entity: Entity) -> Table | None:
        files = self._folder.files_of(entity)
        if (size := sum(file.size for file in files)) <= self._settings.spark.partition_size:
            return self._folder.describe(entity)
        return self._folder.surveyed_by(self._surveys, entity, files).table(size)

    def fetch(self, job: ClusterJob, name: str, scan: Scan) -> int:
        if not (files := self._folder.files_of(scan.entity)):
            raise RunError(f"no file matches '{scan.entity.name}' in {self._folder.name} any more", "Run again.")
        source = self._folder.surveyed_by(self._surveys, scan.entity, files)
        source.check()
        shares = self._shares(files)
        read = partial(_read, self._address, source, shares, Reading.of(scan.entity), scan.columns)
        return job.fetch(name, scan.columns, read, len(shares))

    def write(
        self, job: ClusterJob, sql: str, columns: Sequence[Column], load: Load, lasting: ExitStack
    ) -> StagedFiles:
        """The executors put their parts under hidden names, and those of the attempts that count are staged."""
        mode: Mode = "overwrite" if load.mode == "overwrite" else "append"
        staged, prefix = self._folder.stage_shared(load.entity, mode, load.format, load.only_partitions)
        lasting.callback(staged.discard)
        is_one = not is_folder(load.entity) or staged.format.part_name is not None
        task = _Write(self._address, load, columns, staged.format, prefix, None if is_one else part_name(mode))
        for files, rows in job.write(sql, columns, task, is_one):
            staged.files |= files
            staged.rows += rows
        if not staged.rows:
            staged.write(load.values, (), load.partition_by, self._cancellation)
        return staged

    def _surveys(self, files: Sequence[StoredFile], reading: Reading) -> list[FileSchema]:
        shares = self._shares(files)
        with explained(), session(self._settings, self._cancellation) as spark, ExitStack() as resources:
            found = ClusterJob(spark, resources).each(partial(_survey, self._address, shares, reading), len(shares))
        return [survey for share in found for survey in share]

    def _shares(self, files: Sequence[StoredFile]) -> list[list[StoredFile]]:
        return list(in_batches(files, lambda file: file.size, self._settings.spark.partition_size))


def _survey(
    address: ConnectionAddress, shares: Sequence[Sequence[StoredFile]], reading: Reading, number: int
) -> list[FileSchema]:
    with address.connector() as folder:
        return [each.survey for each in _downloaded(folder, shares[number], reading)]


def _read(
    address: ConnectionAddress,
    source: FileTable,
    shares: Sequence[Sequence[StoredFile]],
    reading: Reading,
    columns: Sequence[Column],
    number: int,
) -> Batches:
    from workbench.plugin.embedded import connect_embedded, stream

    with address.connector() as folder, closing(connect_embedded(_MEMORY_PER_TASK)) as duck:
        source.only(_downloaded(folder, shares[number], reading)).attach(duck, "share", columns)
        yield from stream(duck, "FROM share", columns, Cancellation())


def _downloaded(folder: FilesConnector, files: Sequence[StoredFile], reading: Reading) -> list[InferredFile]:
    """Each attempt must find the very files that the driver listed."""

    def download(file: StoredFile) -> InferredFile:
        surveyed = folder.infer(file, reading)
        if not file.is_like(folder.stat(file.path)):
            raise RunError(f"{file.path} changed while it was read", "Run again.")
        return surveyed

    return folder.each(download, files)


@dataclass(frozen=True)
class _Write:
    address: ConnectionAddress
    load: Load
    columns: Sequence[Column]
    format: FileFormat
    prefix: str  # of the hidden names
    name: str | None  # which each part adds its number to

    def __call__(self, batches: Batches) -> tuple[dict[str, str], int]:
        from pyspark import TaskContext

        context, load, format = TaskContext.get(), self.load, self.format
        assert context
        if self.name:
            format = format.model_copy(update={"part_name": f"{self.name}-{context.partitionId():06}"})
        with self.address.connector() as folder:
            rows = checked_rows(load, conform(batches, self.columns), [])
            connector = cast(FilesConnector, folder)
            return connector.put_shared(self.prefix, load.entity, load.values, rows, format, load.partition_by)
