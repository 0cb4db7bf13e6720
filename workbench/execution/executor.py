"""Computes a plan's stages, each as soon as its inputs are ready and side by side with the others."""

from __future__ import annotations

import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, Self, cast

from sqlglot import exp

from planner.dialects.names import identifier
from planner.expressions.render import to_sql
from planner.plan import ON_DUCKDB, ON_SPARK, Place, Plan, Stage
from planner.relations import Opaque, Python, Scan, nodes
from planner.settings import SparkSettings
from workbench.cancellation import Cancellation
from workbench.connectors.base import Attachable, Reader, Relay, Session
from workbench.errors import Canceled
from workbench.events import Finished, Listener, Path, Progress, Started, ignore
from workbench.execution.blame import blaming, within
from workbench.execution.results import Measure
from workbench.execution.threads import in_background

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from workbench.connectors.registry import Connectors
    from workbench.execution.spool import Spool


@dataclass(frozen=True)
class Engines:
    """What stages run on."""

    connectors: Connectors
    duckdb: Callable[[], duckdb.DuckDBPyConnection]  # a new cursor on the embedded database
    spark: SparkSettings
    root: FilePath  # where the user's Python is
    checks_sources: bool = True  # a sample does without reading a whole table to check its types


class Executor:
    def __init__(
        self,
        plan: Plan,
        engines: Engines,
        cancellation: Cancellation,
        listener: Listener = ignore,
        path: Path = (),
        session_of: Callable[[str], Session] | None = None,
    ) -> None:
        self.measures: dict[str, Measure] = {}
        self.rows_moved = 0
        self._plan, self._engines, self._listener, self._path = plan, engines, listener, path
        self._outer, self._cancellation = cancellation, Cancellation()  # a failed stage stops the others
        self._session_of = session_of or self._own_session
        self._resources = ExitStack()
        self._lock = threading.RLock()
        self._spools: dict[Stage, Future[Spool]] = {}
        self._readers: dict[Place, Reader] = {}
        self._sessions: dict[Place, Session] = {}
        self._turns: defaultdict[Place, threading.RLock] = defaultdict(threading.RLock)  # a connection does one thing
        self._delivered: set[tuple[Stage, Place]] = set()
        self._failure: BaseException | None = None
        self._folder: FilePath | None = None
        self._kept = {
            source
            for stage in plan.stages
            for source in stage.inputs
            if stage.place.connection and source.place == stage.place
        }

    def __enter__(self) -> Self:
        self._resources.enter_context(self._outer.interrupting(self._cancellation.cancel))
        if any(stage.place == ON_SPARK for stage in self._plan.stages):
            from workbench.execution.spark.session import warm_up

            warm_up(self._engines.spark)
        for stage in self._plan.stages:
            for source in (*stage.inputs, *stage.key_sources):
                if source not in self._kept or source.place != stage.place:
                    self._start(source)
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: object) -> None:
        with self._resources:
            if error is not None:
                self._cancellation.cancel()
            wait(list(self._spools.values()))
        if isinstance(error, Canceled) and self._failure and not self._outer.requested:
            raise self._failure from None

    def wait(self) -> None:
        """Until the rows that other stages read are at hand."""
        for future in list(self._spools.values()):
            future.result()

    def query(self, stage: Stage) -> exp.Query:
        """The stage's SQL, once its inputs have reached its place and its keys are known."""
        if stage.place.connection:
            for source in stage.inputs:
                self._deliver(source, stage.place)
        if not stage.keys:
            return stage.query
        from workbench.execution.keys import with_keys

        return with_keys(stage, self._spool)

    def in_place(self, stage: Stage) -> exp.Query:
        """For a stage that the writer runs, inside the statement that writes its rows."""
        query = self.query(stage)
        with self._turn(stage.place), within(stage):
            self._verify(stage, self._session(stage.place))
        return query

    @contextmanager
    def rows(self, stage: Stage) -> Iterator[pa.RecordBatchReader]:
        """The stage's rows as they are computed. They must be read within the block."""
        import pyarrow as pa

        for source in (*stage.inputs, *stage.key_sources):
            if source not in self._kept:
                self._spool(source)
        with self.reported(stage) as count, ExitStack() as resources:
            with within(stage):
                batches = self._batches(stage, resources)

            def counted() -> Iterator[pa.RecordBatch]:
                with within(stage):
                    for batch in batches:
                        self._cancellation.check()
                        count(len(batch))
                        yield batch

            yield pa.RecordBatchReader.from_batches(batches.schema, counted())

    @contextmanager
    def relay(self, stage: Stage) -> Iterator[Relay]:
        """A database's stage as a query that has yet to run, whose rows a loader may pass on without decoding them."""
        sql = to_sql(self.query(stage), stage.place.engine)
        with self.reported(stage) as count, self._turn(stage.place):
            with within(stage):
                reader = self._reader_of(stage)
            yield Relay(reader, sql, stage.columns, count)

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

    def _start(self, stage: Stage) -> Future[Spool]:
        def compute() -> Spool:
            try:
                from workbench.execution.spool import Spool

                with self.rows(stage) as batches:
                    return Spool(batches, stage.columns, self._scratch(f"{stage.name}.parquet"))
            except BaseException as error:
                if not isinstance(error, Canceled):
                    self._failure = self._failure or error
                self._cancellation.cancel()
                raise

        with self._lock:
            if stage not in self._spools:
                self._spools[stage] = in_background(compute)
            return self._spools[stage]

    def _spool(self, stage: Stage) -> Spool:
        return self._start(stage).result()

    def _input(self, source: Stage, place: Place) -> Spool:
        spool = self._spool(source)
        with self._lock:
            if source.place != place and (source, place) not in self._delivered:
                self.rows_moved += spool.rows
            self._delivered.add((source, place))
        return spool

    def _deliver(self, source: Stage, place: Place) -> None:
        """Makes a stage's rows a temporary table of a database."""
        if (source, place) in self._delivered:
            return
        query = self.query(source) if source.place == place else None
        spool = None if query else self._spool(source)
        with self._turn(place), within(source):
            if (source, place) in self._delivered:
                return
            session = self._session(place)
            if query:
                with self.reported(source) as count:
                    self._verify(source, session)
                    count(session.keep(source.table, to_sql(query, place.engine)))
                self._delivered.add((source, place))
            elif spool:
                session.receive(source.table, source.columns, self._input(source, place).read())

    def _batches(self, stage: Stage, resources: ExitStack) -> pa.RecordBatchReader:
        from workbench.arrow import conform

        place = stage.place
        if stage in self._kept:
            self._deliver(stage, place)
            query: exp.Query = exp.select("*").from_(exp.Table(this=identifier(stage.table)))
        else:
            query = self.query(stage)
        sql = stage.sql if isinstance(stage.finish, Opaque) else to_sql(query, place.engine)
        if place.connection:
            resources.enter_context(self._turn(place))
            return self._reader_of(stage).read(sql, stage.columns)
        batches = (self._on_duckdb if place == ON_DUCKDB else self._on_spark)(stage, sql, resources)
        if isinstance(stage.finish, Python):
            from workbench.execution.python import applied

            return conform(applied(stage.finish, batches, self._engines.root), stage.columns)
        return batches

    def _on_duckdb(self, stage: Stage, sql: str, resources: ExitStack) -> pa.RecordBatchReader:
        from workbench.connectors.duckdb import stream

        duck = resources.enter_context(self._engines.duckdb())
        for name, scan in stage.attachments.items():
            self._attach(duck, name, scan)
        for source in stage.inputs:
            spool = self._input(source, stage.place)
            duck.register(source.table, spool if spool.is_in_memory else duck.read_parquet(str(spool.parquet())))
        columns = stage.relation.columns if stage.finish else stage.columns
        return stream(duck, sql, columns, self._cancellation)

    def _on_spark(self, stage: Stage, sql: str, resources: ExitStack) -> pa.RecordBatchReader:
        from workbench.arrow import conform
        from workbench.execution.spark.queries import run_query
        from workbench.execution.spool import parquet_batches

        spools = {source.table: self._input(source, stage.place) for source in stage.inputs}
        spools |= {name: self._read_files(stage, name, scan) for name, scan in stage.attachments.items()}
        inputs = {name: (spool, spool.columns) for name, spool in spools.items()}
        if isinstance(stage.finish, Opaque):
            parts = zip(stage.finish.names, stage.finish.parts, stage.inputs, strict=True)
            inputs = {name: (spools[source.table], part.columns) for name, part, source in parts}
        columns = stage.relation.columns if stage.finish else stage.columns
        files = run_query(sql, inputs, columns, self._scratch(stage.name), self._engines.spark, self._cancellation)
        return conform(parquet_batches(*files), columns)

    def _read_files(self, stage: Stage, name: str, scan: Scan) -> Spool:
        """DuckDB reads files for Spark too, so that every engine sees the same rows."""
        from workbench.connectors.duckdb import stream
        from workbench.execution.spool import Spool

        with self._engines.duckdb() as duck:
            self._attach(duck, name, scan)
            names = (exp.Column(this=identifier(column.name)) for column in scan.columns)
            sql = to_sql(exp.select(*names).from_(exp.Table(this=identifier(name))), ON_DUCKDB.engine)
            path = self._scratch(f"{stage.name}_{list(stage.attachments).index(name)}.parquet")
            spool = Spool(stream(duck, sql, scan.columns, self._cancellation), scan.columns, path)
        with self._lock:
            self.rows_moved += spool.rows
        return spool

    def _attach(self, duck: duckdb.DuckDBPyConnection, name: str, scan: Scan) -> None:
        with blaming(scan.operator):
            connector = cast(Attachable, self._engines.connectors[scan.entity.connection])
            connector.attach(duck, name, scan, self._cancellation)

    def _verify(self, stage: Stage, reader: Reader) -> None:
        for scan in nodes(stage.relation) if self._engines.checks_sources else ():
            if isinstance(scan, Scan):
                with blaming(scan.operator):
                    reader.verify(scan)

    def _turn(self, place: Place) -> threading.RLock:
        with self._lock:
            return self._turns[place]

    def _reader_of(self, stage: Stage) -> Reader:
        """Temporary tables are the session's, so a stage that reads one runs there."""
        reader = self._session(stage.place) if stage.inputs or stage in self._kept else self._reader(stage.place)
        self._verify(stage, reader)
        return reader

    def _reader(self, place: Place) -> Reader:
        if place not in self._readers:
            database = self._engines.connectors.database(cast(str, place.connection))
            self._readers[place] = self._resources.enter_context(database.reader(self._cancellation))
        return self._readers[place]

    def _session(self, place: Place) -> Session:
        if place not in self._sessions:
            self._sessions[place] = self._session_of(cast(str, place.connection))
        return self._sessions[place]

    def _own_session(self, connection: str) -> Session:
        return self._resources.enter_context(self._engines.connectors.database(connection).session(self._cancellation))

    def _scratch(self, name: str) -> FilePath:
        with self._lock:
            if self._folder is None:
                self._folder = FilePath(self._resources.enter_context(tempfile.TemporaryDirectory(prefix="workbench-")))
            return self._folder / name
