"""This module writes a target's new files, which stay hidden until they are published."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from planner.columns.column import Column
from planner.diagnostics import Problem, suggest
from planner.formats import FileFormat, is_folder
from planner.writes.load import FileOptions, Load
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.connectors.files.patterns import find
from workbench.connectors.files.stores.base import Store
from workbench.formats.writing import write
from workbench.plugin.files import inside, single_slashes

if TYPE_CHECKING:
    import pyarrow as pa

Mode = Literal["append", "overwrite"]


class FileTarget(NamedTuple):
    entity: str
    mode: Mode
    format: FileFormat
    partition_by: Sequence[str] = ()
    only_partitions: bool = False  # An overwrite replaces only the partitions that have new rows.
    is_rewritten: bool = False  # The new rows include the file's old ones.

    @classmethod
    def of(cls, load: Load) -> "FileTarget":
        files = load.files or FileOptions()
        mode: Mode = "append" if load.mode == "append" else "overwrite"
        format = files.format or FileFormat()
        return cls(load.entity, mode, format, files.partition_by, load.only_partitions, load.rewrites_files)


@dataclass
class StagedFiles:
    target: FileTarget
    work_folder: Path
    cleanup: ExitStack = field(default_factory=ExitStack)
    rows: int = 0
    files: dict[str, Path | str] = field(default_factory=dict)  # Each is on this disk or hidden in the store.

    def discard(self) -> None:
        self.cleanup.close()

    def write(self, columns: Sequence[Column], batches: "Iterable[pa.RecordBatch]", cancellation: Cancellation) -> None:
        entity, mode, format, partition_by, only_partitions, _ = self.target
        path, rows = inside(entity), self._counted(batches, cancellation)
        if not is_folder(entity):
            if partition_by:
                raise RunError("only a folder has partitions", "End the entity with /.")
            return self._add(path, columns, rows)
        name = (format.part_name or part_name(mode)) + format.ending
        if partition_by:
            from workbench.connectors.files.writing.partitions import partitioned

            keys = _keys(columns, partition_by)
            for folder, part in partitioned(columns, keys, rows):
                self._add(inside(f"./{path}/{folder}/{name}"), [each for each in columns if each not in keys], part)
        if not partition_by or not (self.files or only_partitions):
            self._add(inside(f"./{path}/{name}"), columns, rows)
        if mode == "append" and not self.rows:
            self.files.clear()
        return None

    def replaced(self, store: Store) -> list[str]:
        """Returns the old parts to remove. Files of no data format, or of another one, are not the target's."""
        entity, mode, format, _, only_partitions, _ = self.target
        if mode == "append" or not is_folder(entity):
            return []
        folders = {path.rpartition("/")[0] for path in self.files}
        old = (file.path for file in find(store, entity, literal=True) if is_part(file.path, entity, format))
        return [path for path in old if not only_partitions or single_slashes(path).rpartition("/")[0] in folders]

    def _add(self, path: str, columns: Sequence[Column], batches: "Iterable[pa.RecordBatch]") -> None:
        self.files[path] = draft = self.work_folder / f"part{len(self.files)}"
        write(draft, columns, batches, self.target.format)

    def _counted(self, batches: "Iterable[pa.RecordBatch]", cancellation: Cancellation) -> "Iterator[pa.RecordBatch]":
        for batch in batches:
            cancellation.check()
            self.rows += len(batch)
            yield batch


def part_name(mode: Mode) -> str:
    """An overwrite always uses one name, so that replacing a folder of one part is a single rename."""
    return f"part-{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{secrets.token_hex(4)}" if mode == "append" else "part-00000"


def is_part(path: str, entity: str, format: FileFormat) -> bool:
    """Returns whether a file holds a folder target's rows: it lies there or in a partition, and is ours or alike."""
    *folders, name = single_slashes(path).removeprefix(inside(entity)).strip("/").split("/")
    try:
        type = FileFormat().of_file(name).type
    except Problem:
        return False
    return all("=" in folder for folder in folders) and (type == format.type or name.startswith("part-"))


def _keys(columns: Sequence[Column], names: Sequence[str]) -> list[Column]:
    by_name = {column.name.casefold(): column for column in columns}
    for name in names:
        if name.casefold() not in by_name:
            raise RunError(f"there is no column '{name}' to partition by", suggest(name, by_name, "columns"))
        if (type := by_name[name.casefold()].type).is_nested or type.kind == "binary":
            raise RunError(f"column '{name}' is {type}, which cannot name a folder", "Partition by another column.")
    if len({name.casefold() for name in names}) == len(columns):
        raise RunError("partitioning by every column leaves none for the files", "Partition by fewer columns.")
    return [by_name[name.casefold()] for name in names]
