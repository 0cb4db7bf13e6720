"""This module has the executors of a cluster infer, read and write files, so that none is downloaded here."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.columns.column import Column
from planner.formats import Reading, is_folder
from workbench.base.batching import in_batches
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.connectors.files.writing.staging import FileTarget, StagedFiles, part_name
from workbench.formats.inference.inferrer import InferredFile
from workbench.formats.scanning.table import FileTable
from workbench.formats.schema import FileSchema
from workbench.plugin.files import StoredFile

if TYPE_CHECKING:
    import pyarrow as pa

    from planner.writes.load import Load
    from workbench.connectors.files.connector import FilesConnector
    from workbench.plugin.cluster import Cluster, WriteTask

_MEMORY_PER_TASK = 400 * 10**6  # This is enough for DuckDB, which only scans.

Partitions = Sequence[Sequence[StoredFile]]


def partitions(cluster: Cluster, files: Sequence[StoredFile]) -> Partitions:
    return list(in_batches(files, lambda file: file.size, cluster.partition_size))


def infer_on(
    cluster: Cluster, folder: FilesConnector, files: Sequence[StoredFile], reading: Reading
) -> list[InferredFile]:
    """Returns the files' schemas without their data. The executors infer those that are not in the cache."""
    schemas = {file: folder.inferrer.recall(file, reading) if file.version else None for file in files}
    if new := [file for file, schema in schemas.items() if schema is None]:
        groups = partitions(cluster, new)
        for file, schema in zip(new, chain(*cluster.map(partial(_infer, groups, reading), len(groups))), strict=True):
            schemas[file] = schema
            folder.inferrer.remember(file, reading, schema)
    return [InferredFile(file.path, Path(), schema) for file, schema in schemas.items() if schema]


def read_partition(
    table: FileTable,
    groups: Partitions,
    reading: Reading,
    columns: Sequence[Column],
    folder: FilesConnector,
    number: int,
) -> Iterator[pa.RecordBatch]:
    from workbench.plugin.embedded import connect_embedded, stream

    with closing(connect_embedded(_MEMORY_PER_TASK)) as duck:
        table.only(_downloaded(folder, groups[number], reading)).attach(duck, "share", columns)
        yield from stream(duck, "FROM share", columns, Cancellation())


def stage_on(
    folder: FilesConnector,
    write: Callable[[WriteTask, bool], list[Any]],
    load: Load,
    lasting: ExitStack,
    cancellation: Cancellation,
) -> StagedFiles:
    """The executors put their parts under hidden names, and the parts of the attempts that count are staged."""
    target = FileTarget.of(load)
    with folder.explained("write to"), ExitStack() as stack:
        target = target._replace(format=target.format.of_target(load.entity))
        work_folder, prefix = stack.enter_context(folder.commit_log.shared_work_folder())
        staged = StagedFiles(target, work_folder, stack.pop_all())
    lasting.callback(staged.discard)
    is_one = not is_folder(load.entity) or target.format.part_name is not None
    name = None if is_one else part_name(target.mode)
    for files, rows in write(partial(_write, target, load.values, prefix, name), is_one):
        staged.files |= files
        staged.rows += rows
    if not staged.rows:
        staged.write(load.values, (), cancellation)
    return staged


def _infer(groups: Partitions, reading: Reading, folder: FilesConnector, number: int) -> list[FileSchema]:
    return [each.schema for each in _downloaded(folder, groups[number], reading)]


def _downloaded(folder: FilesConnector, files: Sequence[StoredFile], reading: Reading) -> list[InferredFile]:
    """Each attempt must find the very files that the driver listed."""

    def download(file: StoredFile) -> InferredFile:
        inferred = folder.infer(file, reading)
        if not file.is_like(folder.stat(file.path)):
            raise RunError(f"{file.path} changed while it was read", "Run again.")
        return inferred

    return folder.each(download, files)


def _write(
    target: FileTarget,
    columns: Sequence[Column],
    prefix: str,
    name: str | None,
    folder: FilesConnector,
    number: int,
    batches: Iterator[pa.RecordBatch],
) -> tuple[dict[str, str], int]:
    """Returns the hidden name of each new file by its path, and the number of rows. It takes no lock."""
    format = target.format.model_copy(update={"part_name": f"{name}-{number:06}"}) if name else target.format
    with folder.explained("write to"):
        staged = StagedFiles(target._replace(mode="append", format=format, only_partitions=False), folder.root)
        staged.write(columns, batches, Cancellation())
        hidden = {path: prefix + secrets.token_hex(8) for path in staged.files}
        folder.each(lambda path: folder.store.put(Path(staged.files[path]), hidden[path]), list(hidden))
    return hidden, staged.rows
