"""This module presents a folder of files as a source for the embedded DuckDB, and as a target."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from planner.diagnostics import Problem
from planner.facts import TRANSACTIONAL, Entity, System, Table
from planner.formats import FileFormat, Reading
from planner.relations import Scan
from workbench.base.cancellation import Cancellation, current_cancellation
from workbench.base.errors import RunError
from workbench.base.layout import state_folder
from workbench.base.scratch import temporary_folder
from workbench.base.secrets import redact
from workbench.base.threads import thread_pool
from workbench.connectors.files import distributed
from workbench.connectors.files.patterns import as_listed, find
from workbench.connectors.files.settings import FilesSettings
from workbench.connectors.files.snapshots import ContentVersions, FileSnapshots
from workbench.connectors.files.stores import open_store
from workbench.connectors.files.writing.commit_log import CommitLog
from workbench.connectors.files.writing.staging import is_part
from workbench.formats.inference.inferrer import InferredFile, SchemaInferrer
from workbench.formats.scanning.table import FileTable, check_damage
from workbench.plugin.cluster import Cluster, Task
from workbench.plugin.files import FileSnapshot, FileSummary, Item, Outcome, StoredFile, base_of, digest_of, inside
from workbench.plugin.given_files import is_given

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from workbench.connectors.files.writing.sink import FolderSink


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

    def sink(self, entity: str = "") -> FolderSink:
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
        for file in self.files_of(scan.entity):
            check_damage(self.infer(file, Reading.of(scan.entity)), cancellation)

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
