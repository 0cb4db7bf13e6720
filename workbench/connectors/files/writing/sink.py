"""A folder is a sink whose commit log publishes all its targets and its checkpoints in one step."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from planner.columns.column import Column
from planner.formats import FileFormat, Reading, is_folder
from planner.incremental.state import NOTES_FOLDER, WATERMARK_ITEM
from planner.writes.ledger import FORMAT, stream_key
from planner.writes.load import Load
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.state_files import check_format, run_error
from workbench.connectors.files.lakes import refuse_lake_tables
from workbench.connectors.files.patterns import find
from workbench.connectors.files.writing.staging import FileTarget, StagedFiles, is_part
from workbench.formats.schema import BadFile
from workbench.plugin.files import StoredFile, inside
from workbench.plugin.sink import CheckpointUpdate, Sink, StagedWrite

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.connectors.files.connector import FilesConnector

_NOTES = ".workbench-ledger"


class FolderSink(Sink):
    def __init__(self, folder: FilesConnector) -> None:
        self._folder, self.checkpoints, self.lock_folder = folder, FolderCheckpoints(folder), folder.local(".")

    def stage(
        self, load: Load, columns: Sequence[Column], rows: pa.RecordBatchReader, cancellation: Cancellation
    ) -> StagedFiles:
        return self.stage_files(FileTarget.of(load), columns, rows, cancellation)

    def stage_files(
        self, target: FileTarget, columns: Sequence[Column], rows: Iterable[pa.RecordBatch], cancellation: Cancellation
    ) -> StagedFiles:
        """Writes the rows to hidden files. The caller publishes or discards them."""
        from workbench.plugin.arrow import conform

        with self._folder.explained("write to"), ExitStack() as stack:
            format = target.format.of_target(target.entity)
            if target.mode == "append" or target.is_rewritten:
                format = self._format_as_stored(target.entity, format)
            staged = StagedFiles(
                target._replace(format=format), stack.enter_context(self._folder.commit_log.work_folder())
            )
            staged.write(columns, conform(rows, columns), cancellation)
            for path in staged.files:
                self._folder.store.check_writable(path)
            staged.cleanup = stack.pop_all()
            return staged

    def commit(self, staged: Sequence[StagedWrite], checkpoints: CheckpointUpdate) -> None:
        notes = {
            _note_name(stream): json.dumps({"format": FORMAT, "items": items}).encode() if items else None
            for stream, items in checkpoints.streams.items()
        }
        self.publish(cast(Sequence[StagedFiles], staged), notes, checkpoints.removed)

    def has_rows(self, load: Load) -> bool:
        return self.holds_rows(FileTarget.of(load))

    def holds_rows(self, target: FileTarget) -> bool:
        entity = target.entity
        with self._folder.explained("read"):
            format = target.format.of_target(entity)
            self._folder.commit_log.finish_pending()
            files = find(self._folder.store, entity, literal=True)
        parts = (file for file in files if not is_folder(entity) or is_part(file.path, entity, format))
        try:
            return any(self._folder.infer(file, Reading(format)).schema.rows for file in parts)
        except BadFile:
            return True

    def publish(
        self, staged: Sequence[StagedFiles], notes: Mapping[str, bytes | None], removals: Sequence[str] = ()
    ) -> None:
        """Applies all of these changes or none. Notes are small hidden files, and None removes one."""
        with self._folder.explained("write to"), ExitStack() as stack:
            for each in staged:
                stack.callback(each.discard)
            work_folder = stack.enter_context(self._folder.commit_log.work_folder())
            stack.enter_context(self._folder.commit_log.locked())
            files: dict[str, Path | str] = {}
            gone = [*removals]
            for each in staged:
                # A part that is added to a lake table's folder would be no part of that table.
                added = [StoredFile(path, 0, 0) for path in each.files]
                refuse_lake_tables(self._folder.store, added, inside(each.target.entity.rpartition("/")[0]), ())
                if clash := files.keys() & each.files.keys():
                    raise RunError(f"two targets write {clash.pop()}", "Join their rows with a union.")
                files |= self._with_old_rows(each)
                gone += each.replaced(self._folder.store)
            for number, (name, content) in enumerate(notes.items()):
                if content is None:
                    gone.append(_note_path(name))
                else:
                    files[_note_path(name)] = draft = work_folder / f"note{number}"
                    draft.write_bytes(content)
            self._folder.commit_log.commit(files, gone, work_folder)

    @contextmanager
    def lease(self, name: str, cancellation: Cancellation, on_wait: Callable[[], object]) -> Iterator[None]:
        """If the lock is lost, every later change to the store fails."""
        with ExitStack() as held:
            with self._folder.explained("write to"):
                held.enter_context(self._folder.commit_log.lease(f"leases/{name}", cancellation, on_wait))
            yield

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out of the folder. A thread may take it again."""
        with self._folder.explained("write to"), self._folder.commit_log.locked():
            yield

    def _format_as_stored(self, entity: str, format: FileFormat) -> FileFormat:
        """Returns the format that writes a file's rows back. Raises if the file holds more, which would be lost."""
        if is_folder(entity) or not (file := self._folder.stat(inside(entity))) or not file.size:
            return format
        from workbench.connectors.files.writing.appending import as_stored

        return as_stored(
            self._folder.infer(file, Reading(format.model_copy(update={"footer": format.footer or 0}))), format
        )

    def _with_old_rows(self, staged: StagedFiles) -> dict[str, Path | str]:
        if staged.target.mode != "append":
            return staged.files
        if is_folder(staged.target.entity):
            if staged.target.format.part_name and (taken := next(filter(self._folder.store.stat, staged.files), None)):
                raise RunError(f"there is a part {taken} already", "Give each run its own `format.part_name`.")
            return staged.files
        [(path, new)] = staged.files.items()
        if not (old := self._folder.store.stat(path)) or not old.size:
            return staged.files
        from workbench.connectors.files.writing.appending import append

        return {path: append(self._folder.store, old, Path(new), staged.target.format)} if staged.rows else {}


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
        return dict(json.loads(self.note(name) or "{}"))

    def note(self, name: str) -> bytes | None:
        with self.folder.explained("read"):
            self.folder.commit_log.finish_pending()
            return self.folder.store.read(_note_path(name))


def _note_name(stream: str) -> str:
    return f"{stream_key(stream)}.json"


def _note_path(name: str) -> str:
    return inside(name if name.startswith(".") else f"{_NOTES}/{name}")
