"""This module presents a folder of files as a source for the embedded DuckDB, and as a target."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from planner.columns.column import Column
from planner.diagnostics import Problem
from planner.facts import TRANSACTIONAL, Entity, System, Table
from planner.formats import FileFormat, Reading, is_folder
from planner.relations import Scan
from workbench.base.cancellation import Cancellation, current_cancellation
from workbench.base.errors import RunError
from workbench.base.layout import state_folder
from workbench.base.scratch import temporary_folder
from workbench.base.secrets import redact
from workbench.base.threads import thread_pool
from workbench.connectors.files import distributed
from workbench.connectors.files.lakes import refuse_lake_tables
from workbench.connectors.files.patterns import as_listed, find
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.snapshots import ContentVersions, FileSnapshots
from workbench.connectors.files.stores import open_store
from workbench.connectors.files.writing.commit_log import CommitLog
from workbench.connectors.files.writing.staging import Mode, StagedFiles, is_part
from workbench.formats.inference.inferrer import InferredFile, SchemaInferrer
from workbench.formats.scanning.table import FileTable
from workbench.formats.schema import BadFile
from workbench.plugin.cluster import Cluster, Task
from workbench.plugin.files import FileSnapshot, FileSummary, Item, Outcome, StoredFile, base_of, digest_of, inside
from workbench.plugin.given_files import is_given
from workbench.plugin.sink import Sink

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa


_NOTES = ".workbench-ledger"
_DOWNLOADS = 16  # This many requests run at a time.
_MOST_LISTED = 2_000


class FilesConnector:
    def __init__(self, name: str, settings: FilesSettings, root: Path) -> None:
        self.name, self.root, self.format = name, root, settings.format
        with self.explained("open"):
            self.store = open_store(settings, root)
        self._is_url = "://" in settings.path.removeprefix("file://")
        self.is_object_store = self.store.is_object_store
        self.commit_log = CommitLog(self.store)

    def system(self) -> System:
        return System("files", f"files:{self.store.identity}", sink=TRANSACTIONAL)

    def sink(self) -> Sink:
        from workbench.connectors.files.writing.sink import FolderSink

        return FolderSink(self)

    def entities(self) -> list[str]:
        """Returns the files of a known format. A folder of parts is listed in place of its parts."""
        names: dict[str, None] = {}
        with self.explained("list"):
            self.commit_log.finish_pending()
            files = find(self.store, "./", any_kind=True)
        for file in files:
            with suppress(Problem):
                FileFormat().of_file(file.path)
                *folders, name = file.path.split("/")
                own = [folder for folder in folders if "=" not in folder]
                names["/".join(own) + "/" if own and (own != folders or name.startswith("part-")) else file.path] = None
        return list(names)[:_MOST_LISTED]

    def files(self, entity: str) -> list[StoredFile]:
        with self.explained("list"):
            if self._is_given(entity):
                return list(filter(None, [self.store.stat(entity)]))
            self.commit_log.finish_pending()
            return find(self.store, self._relative(entity))

    def describe(self, entity: Entity) -> Table | None:
        files = self.files_of(entity)
        size = sum(file.size for file in files)
        return self._source(entity, files, current_cancellation()).table(size) if files else None

    def attach(self, duck: duckdb.DuckDBPyConnection, name: str, scan: Scan, cancellation: Cancellation) -> None:
        self._source(scan.entity, self._scanned(scan), cancellation, as_planned=True).attach(duck, name, scan.columns)

    def check_pages(self, scan: Scan, cancellation: Cancellation) -> None:
        from workbench.formats.parquet.reader import check_pages

        for file in self.files_of(scan.entity):
            inferred = self.infer(file, Reading.of(scan.entity))
            schema = inferred.schema
            if schema.fields and not (schema.dialect or schema.is_json or schema.copied):
                check_pages(inferred.name, inferred.path, cancellation)

    def infer(self, file: StoredFile, reading: Reading, as_planned: bool = False) -> InferredFile:
        """With `as_planned`, a store without versions reuses the download that the last `describe` made."""
        with self.explained("read"):
            if (snapshots := FileSnapshots.of(self.store)) and file.path in snapshots.taken:
                return snapshots.infer(file.path, reading)
            if file.version:
                return self.inferrer.infer(file, reading, self.store.content(file.path))
            return (self._unversioned.as_planned if as_planned else self._unversioned.infer)(file, reading)

    @contextmanager
    def snapshots(self) -> Iterator[Callable[[StoredFile], FileSnapshot | None]]:
        with self.explained("read"), FileSnapshots.using(self.store, self.format) as snapshots:
            yield snapshots.take

    def summary(self, file: StoredFile, reading: Reading) -> FileSummary:
        schema = self.infer(file, reading).schema
        # Only a number's digits may differ between files that are read together.
        columns = tuple((each.name.casefold(), each.type.kind, each.ambiguity and file) for each in schema.fields)
        return FileSummary(columns, None if schema.estimated or schema.first_error else schema.rows, schema.first_error)

    def parts(self, entity: str, format: FileFormat) -> list[StoredFile]:
        return [file for file in self.files(entity) if is_part(file.path, entity, format)]

    def is_reachable_by_executors(self) -> bool:
        return self._is_url

    def describe_on(self, cluster: Cluster, entity: Entity) -> Table | None:
        files = self.files_of(entity)
        if (size := sum(file.size for file in files)) <= cluster.partition_size:
            return self.describe(entity)
        return self._combined(entity, distributed.infer_on(cluster, self, files, Reading.of(entity))).table(size)

    def split_scan(self, cluster: Cluster, scan: Scan) -> tuple[Task[Iterator[pa.RecordBatch]], int]:
        files, reading = self._scanned(scan), Reading.of(scan.entity)
        table = self._combined(scan.entity, distributed.infer_on(cluster, self, files, reading))
        table.check()
        groups = distributed.partitions(cluster, files)
        return partial(distributed.read_partition, table, groups, reading, scan.columns), len(groups)

    stage_on = distributed.stage_on

    def has_rows(self, entity: str, format: FileFormat | None = None) -> bool:
        """Returns whether overwriting a target would remove any rows."""
        with self.explained("read"):
            format = (format or FileFormat()).of_target(entity)
            self.commit_log.finish_pending()
            files = find(self.store, entity, literal=True)
        parts = (file for file in files if not is_folder(entity) or is_part(file.path, entity, format))
        try:
            return any(self.infer(file, Reading(format)).schema.rows for file in parts)
        except BadFile:
            return True

    def format_as_stored(self, entity: str, format: FileFormat | None = None) -> FileFormat:
        """Returns the format that writes a file's rows back. Raises if the file holds more, which would be lost."""
        with self.explained("read"):
            format = (format or FileFormat()).of_target(entity)
        if is_folder(entity) or not (file := self.stat(inside(entity))) or not file.size:
            return format
        from workbench.connectors.files.writing.appending import as_stored

        return as_stored(self.infer(file, Reading(format.model_copy(update={"footer": format.footer or 0}))), format)

    def stage(
        self,
        entity: str,
        columns: Sequence[Column],
        batches: Iterable[pa.RecordBatch],
        *,
        mode: Mode,
        format: FileFormat | None = None,
        partition_by: Sequence[str] = (),
        only_partitions: bool = False,
        cancellation: Cancellation | None = None,
    ) -> StagedFiles:
        """Writes the rows to hidden files. The caller publishes or discards them."""
        from workbench.plugin.arrow import conform

        with self.explained("write to"), ExitStack() as stack:
            format = (format or FileFormat()).of_target(entity)
            format = self.format_as_stored(entity, format) if mode == "append" else format
            work_folder = stack.enter_context(self.commit_log.work_folder())
            staged = StagedFiles(entity, format, mode, only_partitions, work_folder, self.publish, ExitStack())
            staged.write(columns, conform(batches, columns), partition_by, cancellation or Cancellation())
            for path in staged.files:
                self.store.check_writable(path)
            staged.cleanup = stack.pop_all()
            return staged

    def publish(
        self,
        staged: Sequence[StagedFiles],
        notes: Mapping[str, bytes | None] | None = None,
        removals: Sequence[str] = (),
    ) -> None:
        """Applies all of these changes or none. Notes are small hidden files, and None removes one."""
        with self.explained("write to"), ExitStack() as stack:
            for each in staged:
                stack.callback(each.discard)
            work_folder = stack.enter_context(self.commit_log.work_folder())
            stack.enter_context(self.commit_log.locked())
            files: dict[str, Path | str] = {}
            gone = [*removals]
            for each in staged:
                # A part that is added to a lake table's folder would be no part of that table.
                added = [StoredFile(path, 0, 0) for path in each.files]
                refuse_lake_tables(self.store, added, inside(each.entity.rpartition("/")[0]), ())
                if clash := files.keys() & each.files.keys():
                    raise RunError(f"two targets write {clash.pop()}", "Join their rows with a union.")
                files |= self._with_old_rows(each)
                gone += each.replaced(self.store)
            for number, (name, content) in enumerate((notes or {}).items()):
                if content is None:
                    gone.append(_note_path(name))
                else:
                    files[_note_path(name)] = draft = work_folder / f"note{number}"
                    draft.write_bytes(content)
            self.commit_log.commit(files, gone, work_folder)

    def note(self, name: str) -> bytes | None:
        with self.explained("read"):
            self.commit_log.finish_pending()
            return self.store.read(_note_path(name))

    def stat(self, path: str) -> StoredFile | None:
        with self.explained("read"):
            return self.store.stat(as_listed(self.store, path))

    def each(self, step: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        if self.store.local(""):
            return list(map(step, items))
        with thread_pool(_DOWNLOADS) as pool:
            return list(pool.map(step, items))

    def local(self, path: str) -> Path | None:
        return self.store.local(as_listed(self.store, path))

    def digest(self, path: str) -> str:
        with self.explained("read"):
            if local := self.local(path):
                return digest_of(local)
            with temporary_folder() as folder:
                self.store.download(as_listed(self.store, path), copy := Path(folder, "copy"))
                return digest_of(copy)

    def move(self, path: str, to: str, version: str = "") -> None:
        with self.explained("write to"):
            try:
                self.store.move(path := as_listed(self.store, path), inside(to), version)
            except (FileNotFoundError, FileExistsError):
                if (now := self.store.stat(path)) and (not version or now.version == version):
                    raise

    @contextmanager
    def lease(self, name: str, cancellation: Cancellation, on_wait: Callable[[], object]) -> Iterator[None]:
        """Holds a named lock against other workspaces, where the store is remote and has locks.

        The caller keeps out its own workspace's runs. If the lock is lost, every later change to the store fails.
        """
        with ExitStack() as held:
            with self.explained("write to"):
                held.enter_context(self.commit_log.lease(f"leases/{name}", cancellation, on_wait))
            yield

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out of the folder. A thread may take it again."""
        with self.explained("write to"), self.commit_log.locked():
            yield

    def close(self) -> None:
        self.store.close()

    @cached_property
    def _unversioned(self) -> ContentVersions:
        return ContentVersions(self.store, self.inferrer)

    @cached_property
    def inferrer(self) -> SchemaInferrer:
        return SchemaInferrer(state_folder(self.root) / "files", self.store.identity, self.format)

    def files_of(self, entity: Entity) -> list[StoredFile]:
        paths = Reading.of(entity).files
        if paths is None:
            return self.files(entity.name or "")
        taken = snapshots.taken if (snapshots := FileSnapshots.of(self.store)) else {}
        files = self.each(lambda path: taken[path].file if path in taken else self.stat(path), paths)
        if None in files:
            raise RunError(f"there is no file {paths[files.index(None)]} in {self.name}")
        return [file for file in files if file]

    def _scanned(self, scan: Scan) -> list[StoredFile]:
        if not (files := self.files_of(scan.entity)):
            raise RunError(f"no file matches '{scan.entity.name}' in {self.name} any more", "Run again.")
        return files

    def _source(
        self, entity: Entity, files: list[StoredFile], cancellation: Cancellation, as_planned: bool = False
    ) -> FileTable:
        reading = Reading.of(entity)

        def inferred(file: StoredFile) -> InferredFile:
            cancellation.check()
            return self.infer(file, reading, as_planned)

        return self._combined(entity, self.each(inferred, files))

    def _combined(self, entity: Entity, schemas: Sequence[InferredFile]) -> FileTable:
        name, reading = entity.name or "", Reading.of(entity)
        return FileTable(schemas, reading, name if self._is_given(name) else base_of(self._relative(name)))

    def _with_old_rows(self, staged: StagedFiles) -> dict[str, Path | str]:
        if staged.mode != "append":
            return staged.files
        if is_folder(staged.entity):
            if staged.format.part_name and (taken := next(filter(self.store.stat, staged.files), None)):
                raise RunError(f"there is a part {taken} already", "Give each run its own `format.part_name`.")
            return staged.files
        [(path, new)] = staged.files.items()
        if not (old := self.store.stat(path)) or not old.size:
            return staged.files
        from workbench.connectors.files.writing.appending import append

        return {path: append(self.store, old, Path(new), staged.format)} if staged.rows else {}

    def _is_given(self, entity: str) -> bool:
        return is_given(entity) and self.store.local("") is not None

    def _relative(self, entity: str) -> str:
        """An absolute path is accepted if it lies in the folder."""
        root = self.store.local("")
        return entity.removeprefix(f"{root}".rstrip("/") + "/") if root else entity

    @contextmanager
    def explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            raise RunError(problem.diagnostic.message, problem.diagnostic.fix) from None
        except OSError as error:
            cause = (
                f"{error.strerror}: {error.filename}" if error.strerror and error.filename else error.strerror or error
            )
            raise RunError(redact(f"cannot {verb} the files of {self.name}: {cause}")) from None


def _note_path(name: str) -> str:
    return inside(name if name.startswith(".") else f"{_NOTES}/{name}")
