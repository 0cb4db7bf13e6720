"""A folder is a sink whose commit log publishes all its targets and its checkpoints in one step."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from planner.columns.column import Column
from planner.incremental.state import NOTES_FOLDER, WATERMARK_ITEM
from planner.writes.ledger import FORMAT, stream_key
from planner.writes.load import FileOptions, Load
from workbench.base.cancellation import Cancellation
from workbench.base.state_files import check_format, run_error
from workbench.connectors.files.writing.staging import StagedFiles
from workbench.plugin.sink import CheckpointUpdate, Sink, StagedWrite

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.connectors.files.connector import FilesConnector


class FolderSink(Sink):
    def __init__(self, folder: FilesConnector) -> None:
        self._folder, self.checkpoints, self.lock_folder = folder, FolderCheckpoints(folder), folder.local(".")

    def stage(
        self, load: Load, columns: Sequence[Column], rows: pa.RecordBatchReader, cancellation: Cancellation
    ) -> StagedFiles:
        files = load.files or FileOptions()
        return self._folder.stage(
            load.entity,
            columns,
            rows,
            mode="append" if load.mode == "append" else "overwrite",
            format=self._folder.format_as_stored(load.entity, files.format) if load.rewrites_files else files.format,
            partition_by=files.partition_by,
            only_partitions=load.only_partitions,
            cancellation=cancellation,
        )

    def has_rows(self, load: Load) -> bool:
        return self._folder.has_rows(load.entity, load.files.format if load.files else None)

    def locked(self) -> AbstractContextManager[None]:
        return self._folder.locked()

    def commit(self, staged: Sequence[StagedWrite], checkpoints: CheckpointUpdate) -> None:
        notes = {
            _note_name(stream): json.dumps({"format": FORMAT, "items": items}).encode() if items else None
            for stream, items in checkpoints.streams.items()
        }
        self._folder.publish(cast(Sequence[StagedFiles], staged), notes, checkpoints.removed)

    def lease(
        self, name: str, cancellation: Cancellation, on_wait: Callable[[], object]
    ) -> AbstractContextManager[None]:
        return self._folder.lease(name, cancellation, on_wait)


@dataclass(frozen=True)
class FolderCheckpoints:
    """The ledger of a folder, which keeps each stream in a hidden JSON file."""

    folder: FilesConnector

    def read(self, stream: str) -> dict[str, str]:
        note = self._note(_note_name(stream))
        check_format("the target's ledger", note.get("format"), FORMAT, run_error)
        return dict(note.get("items", {}))

    def released_streams(self) -> dict[str, dict[str, str]]:
        names = (file.path.rpartition("/")[2] for file in self.folder.files(f"{NOTES_FOLDER}/*.json"))
        notes = {name.removesuffix(".json"): self._note(name) for name in names}
        return {
            key: note["items"]
            for key, note in notes.items()
            if note.get("format") == 1 and WATERMARK_ITEM in note["items"]
        }

    def _note(self, name: str) -> dict[str, Any]:
        return dict(json.loads(self.folder.note(name) or "{}"))


def _note_name(stream: str) -> str:
    return f"{stream_key(stream)}.json"
