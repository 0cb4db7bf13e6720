"""This module writes a target's new files, which stay hidden until they are published."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from planner.columns.column import Column
from planner.diagnostics import Problem, suggest
from planner.formats import FileFormat, is_folder
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.connectors.files.patterns import find
from workbench.connectors.files.stores.base import Store
from workbench.formats.writing import write
from workbench.plugin.files import inside, single_slashes

if TYPE_CHECKING:
    import pyarrow as pa

Mode = Literal["append", "overwrite"]


@dataclass
class StagedFiles:
    entity: str
    format: FileFormat
    mode: Mode
    only_partitions: bool  # An overwrite replaces only the partitions that have new rows.
    work_folder: Path
    publisher: Callable[[Sequence["StagedFiles"]], None]
    cleanup: ExitStack
    rows: int = 0
    files: dict[str, Path | str] = field(default_factory=dict)  # Each is on this disk or hidden in the store.

    def publish(self) -> None:
        self.publisher([self])

    def discard(self) -> None:
        self.cleanup.close()

    def write(
        self,
        columns: Sequence[Column],
        batches: "Iterable[pa.RecordBatch]",
        partition_by: Sequence[str],
        cancellation: Cancellation,
    ) -> None:
        path, rows = inside(self.entity), self._counted(batches, cancellation)
        if not is_folder(self.entity):
            if partition_by:
                raise RunError("only a folder has partitions", "End the entity with /.")
            return self._add(path, columns, rows)
        name = (self.format.part_name or part_name(self.mode)) + self.format.ending
        if partition_by:
            from workbench.connectors.files.writing.partitions import partitioned

            keys = _keys(columns, partition_by)
            for folder, part in partitioned(columns, keys, rows):
                self._add(inside(f"./{path}/{folder}/{name}"), [each for each in columns if each not in keys], part)
        if not partition_by or not (self.files or self.only_partitions):
            self._add(inside(f"./{path}/{name}"), columns, rows)
        if self.mode == "append" and not self.rows:
            self.files.clear()
        return None

    def replaced(self, store: Store) -> list[str]:
        """Returns the old parts to remove. Files of no data format, or of another one, are not the target's."""
        if self.mode == "append" or not is_folder(self.entity):
            return []
        folders = {path.rpartition("/")[0] for path in self.files}
        old = (
            file.path for file in find(store, self.entity, literal=True) if is_part(file.path, self.entity, self.format)
        )
        return [path for path in old if not self.only_partitions or single_slashes(path).rpartition("/")[0] in folders]

    def _add(self, path: str, columns: Sequence[Column], batches: "Iterable[pa.RecordBatch]") -> None:
        self.files[path] = draft = self.work_folder / f"part{len(self.files)}"
        write(draft, columns, batches, self.format)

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
