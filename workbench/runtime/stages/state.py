"""This module holds what the stages of a running plan share: their rows, their measures and the first failure."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import TYPE_CHECKING

from sqlglot import exp

from planner.plan import Place, Stage
from planner.relations import Scan
from planner.settings import EngineSettings, SparkSettings
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled
from workbench.base.events import Finished, Listener, Path, Progress, Started, ignore
from workbench.base.scratch import temporary_folder
from workbench.base.threads import in_background
from workbench.plugin.cluster import DistributedFiles
from workbench.runtime.results import Measure

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from workbench.plugin.registry import Connectors
    from workbench.runtime.stages.spool import Spool


@dataclass(frozen=True)
class Engines:
    """The connections and engines that stages run on."""

    connectors: Connectors
    duckdb: Callable[[], duckdb.DuckDBPyConnection]  # It returns a new cursor on the embedded database.
    settings: EngineSettings
    root: FilePath  # The user's Python files are below this folder.
    checks_sources: bool = True  # A sample skips the check of types, which reads a whole table.

    @property
    def spark(self) -> SparkSettings:
        return self.settings.spark

    def is_in_a_store(self, connection: str) -> bool:
        """Returns whether the connection holds files that a cluster's executors can reach."""
        connector = self.connectors[connection]
        return isinstance(connector, DistributedFiles) and connector.is_reachable_by_executors()


class ExecutionState:
    def __init__(
        self,
        engines: Engines,
        rows_of: Callable[[Stage], AbstractContextManager[pa.RecordBatchReader]],
        listener: Listener,
        path: Path,
    ) -> None:
        self.engines = engines
        self.cancellation = Cancellation()  # It is not the caller's, since a stage that fails stops the others.
        self.resources = ExitStack()
        self.measures: dict[str, Measure] = {}
        self.moved: dict[object, int] = {}  # This counts the rows of each transfer.
        self.failure: BaseException | None = None
        self._rows_of, self._listener, self._path = rows_of, listener, path
        self._lock = threading.Lock()
        self._spools: dict[Stage | Scan, Future[Spool]] = {}
        self._folder: FilePath | None = None

    def start(self, stage: Stage) -> Future[Spool]:
        with self._lock:
            if stage not in self._spools:
                self._spools[stage] = in_background(self._guarded, self._compute, stage)
            return self._spools[stage]

    def start_reading(self, name: str, scan: Scan) -> Future[Spool]:
        """Starts to read a scan's files whole, in parallel with the other inputs of its stage."""
        with self._lock:
            if scan not in self._spools:
                self._spools[scan] = in_background(self._guarded, self._read, name, scan)
            return self._spools[scan]

    def is_reading(self, scan: Scan) -> bool:
        return scan in self._spools

    def spool(self, stage: Stage) -> Spool:
        return self.start(stage).result()

    def take(self, source: Stage, place: Place) -> Spool:
        """Returns a stage's rows for use in `place`, and counts them as moved if they come from elsewhere."""
        spool = self.spool(source)
        if source.place != place:
            self.moved[source, place] = spool.rows
        return spool

    def wait_for_stages(self) -> list[Future[Spool]]:
        """Waits for every stage that has been started."""
        wait(futures := list(self._spools.values()))
        return futures

    def query(self, stage: Stage) -> exp.Query:
        """Returns the stage's SQL, with the keys that are sent to it."""
        if not stage.keys:
            return stage.query
        from workbench.runtime.stages.keys import with_keys

        return with_keys(stage, self.spool)

    def scratch(self, name: str) -> FilePath:
        with self._lock:
            if self._folder is None:
                self._folder = self.resources.enter_context(temporary_folder())
            return self._folder / name

    @contextmanager
    def reported(self, stage: Stage) -> Iterator[Callable[[int], None]]:
        """Tells the listener of a stage, and measures it. The block reports its rows as they come."""
        path, started, rows = (*self._path, stage.name), time.perf_counter(), 0

        def count(more: int) -> None:
            nonlocal rows
            self._listener(Progress(path, rows := rows + more))

        if self._listener is not ignore:
            operators = tuple(stage.operators)
            self._listener(Started(path, "stage", str(stage.place), operators, stage.sql, stage.estimated_rows))
        try:
            yield count
        except BaseException as error:
            is_canceled = isinstance(error, Canceled | KeyboardInterrupt)
            self._listener(Finished(path, "CANCELED" if is_canceled else "ERROR", rows))
            raise
        self.measures[stage.name] = Measure(rows, time.perf_counter() - started)
        self._listener(Finished(path, "SUCCESS", rows))

    def _compute(self, stage: Stage) -> Spool:
        with self._rows_of(stage) as batches:
            from workbench.runtime.stages.spool import Spool

            return Spool(batches, stage.columns, lambda: self.scratch(f"{stage.name}.parquet"))

    def _read(self, name: str, scan: Scan) -> Spool:
        from workbench.runtime.stages.on_duckdb import read_whole

        return read_whole(name, scan, self)

    def _guarded(self, work: Callable[..., Spool], *arguments: object) -> Spool:
        try:
            return work(*arguments)
        except BaseException as error:
            if not isinstance(error, Canceled):
                self.failure = self.failure or error
            self.cancellation.cancel()
            raise
