"""Computes a plan's stages, each as soon as its inputs are ready and side by side with the others."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Self

from planner.plan import ON_DUCKDB, ON_SPARK, Place, Plan, Stage
from planner.relations import Python
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled
from workbench.base.events import Listener, Path, ignore
from workbench.plugin.connector import Session
from workbench.runtime.execution.error_context import within
from workbench.runtime.execution.on_databases import OnDatabases, stays
from workbench.runtime.execution.work import Engines, Work

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.runtime.execution.on_spark import OnSpark


_MOST_BYTES_READ_AHEAD = 100 << 20  # larger files are better left to the query, which filters as it reads


class Executor:
    """Entering it starts every stage that another reads. The results' own stages run when their rows are asked for."""

    def __init__(
        self,
        plan: Plan,
        engines: Engines,
        cancellation: Cancellation,
        listener: Listener = ignore,
        path: Path = (),
        session_of: Callable[[str], Session] | None = None,
    ) -> None:
        self.work = Work(engines, self.rows, listener, path)
        self.databases = OnDatabases(plan, self.work, session_of)
        self.spark: OnSpark | None = None
        self._plan, self._cancellation = plan, cancellation
        self._proved_small: set[Stage] = set()

    def __enter__(self) -> Self:
        if any(stage.place == ON_SPARK for stage in self._plan.stages):
            from workbench.runtime.execution.on_spark import OnSpark

            self.spark = OnSpark(self._plan, self.work, self.databases)
        self.work.resources.enter_context(self._cancellation.interrupting(self.work.cancellation.cancel))
        for stage in self._plan.stages:
            for source in self._sources(stage):
                self.work.start(source)
            for name, scan in stage.attachments.items():
                if self.spark and scan in self.spark.read_by_executors:
                    continue
                if stage.place == ON_SPARK or (stage.inputs and (scan.table.size or 0) <= _MOST_BYTES_READ_AHEAD):
                    self.work.start_reading(name, scan)
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: object) -> None:
        with self.work.resources:
            if error is not None:
                self.work.cancellation.cancel()
            self.work.settle()
        if isinstance(error, Canceled) and self.work.failure and not self._cancellation.requested:
            raise self.work.failure from None

    @property
    def as_run(self) -> Plan:
        return self._plan.as_run(self._proved_small) if self._proved_small else self._plan

    def place_of(self, stage: Stage) -> Place:
        """Where it ran."""
        return ON_DUCKDB if stage in self._proved_small else stage.place

    def wait(self) -> None:
        """Until the rows that other stages read are at hand."""
        for future in self.work.settle():
            future.result()
        self.databases.release_readers(self._plan)

    @contextmanager
    def rows(self, stage: Stage) -> Iterator[pa.RecordBatchReader]:
        """The stage's rows as they are computed. They must be read within the block."""
        if stage.place == ON_DUCKDB and stage.inputs:
            self.work.engines.duckdb().close()  # DuckDB starts while the inputs are computed.
        for source in self._sources(stage):
            self.work.spool(source)
        if stage.if_small and self._input_bytes(stage) <= self.work.engines.settings.small_input:
            self._proved_small.add(stage)
            stage = stage.if_small
        with self.work.reported(stage) as count, ExitStack() as resources:
            with within(stage):
                batches = self._batches(stage, resources)
            import pyarrow as pa  # only now, while the database is at work

            def counted() -> Iterator[pa.RecordBatch]:
                with within(stage):
                    for batch in batches:
                        self.work.cancellation.check()
                        count(len(batch))
                        yield batch

            yield pa.RecordBatchReader.from_batches(batches.schema, counted())

    def _sources(self, stage: Stage) -> list[Stage]:
        """Those whose rows come through this process."""
        elsewhere = self.spark.read_by_executors if self.spark else set()
        inputs = (source for source in stage.inputs if not stays(source, stage) and source not in elsewhere)
        return [*inputs, *stage.key_sources]

    def _input_bytes(self, stage: Stage) -> int:
        files = (self.work.start_reading(name, scan).result() for name, scan in stage.attachments.items())
        return sum(spool.bytes for spool in (*map(self.work.spool, stage.inputs), *files))

    def _batches(self, stage: Stage, resources: ExitStack) -> pa.RecordBatchReader:
        if stage.place.connection:
            return self.databases.rows(stage, resources)
        if self.spark and stage.place == ON_SPARK:
            batches = self.spark.rows(stage, resources)
        else:
            from workbench.runtime.execution import on_duckdb

            batches = on_duckdb.rows(stage, self.work, resources)
        if isinstance(stage.finish, Python):
            from workbench.plugin.arrow import conform
            from workbench.runtime.execution.python import applied

            return conform(applied(stage.finish, batches, self.work.engines.root), stage.columns)
        return batches
