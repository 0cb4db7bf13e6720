"""This module computes a plan's stages in parallel, each as soon as its inputs are ready."""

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
from workbench.runtime.stages.error_context import stage_errors
from workbench.runtime.stages.on_databases import DatabaseStages, stays_in_database
from workbench.runtime.stages.state import Engines, ExecutionState

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.runtime.spark.stages import SparkStages


_MOST_BYTES_READ_AHEAD = 100 << 20  # Larger files are left to the query, which filters as it reads.


class Executor:
    """A context that starts every stage which another reads. A final stage runs when its rows are asked for."""

    def __init__(
        self,
        plan: Plan,
        engines: Engines,
        cancellation: Cancellation,
        listener: Listener = ignore,
        path: Path = (),
        session_of: Callable[[str], Session] | None = None,
    ) -> None:
        self.state = ExecutionState(engines, self.rows, listener, path)
        self.databases = DatabaseStages(plan, self.state, session_of)
        self.spark: SparkStages | None = None
        self._plan, self._cancellation = plan, cancellation
        self._proved_small: set[Stage] = set()

    def __enter__(self) -> Self:
        if any(stage.place == ON_SPARK for stage in self._plan.stages):
            from workbench.runtime.spark.stages import SparkStages

            self.spark = SparkStages(self._plan, self.state, self.databases)
        self.state.resources.enter_context(self._cancellation.interrupting(self.state.cancellation.cancel))
        for stage in self._plan.stages:
            for source in self._sources(stage):
                self.state.start(source)
            for name, scan in stage.attachments.items():
                if self.spark and scan in self.spark.read_by_executors:
                    continue
                is_small = (scan.table.size or 0) <= _MOST_BYTES_READ_AHEAD
                waits_for_keys = stage.keys and scan.table.snapshot  # They may rule some of its files out.
                if stage.place == ON_SPARK or (stage.inputs and is_small and not waits_for_keys):
                    self.state.start_reading(name, scan)
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: object) -> None:
        with self.state.resources:
            if error is not None:
                self.state.cancellation.cancel()
            self.state.wait_for_stages()
        if isinstance(error, Canceled) and self.state.failure and not self._cancellation.requested:
            raise self.state.failure from None

    @property
    def as_run(self) -> Plan:
        return self._plan.as_run(self._proved_small) if self._proved_small else self._plan

    def place_of(self, stage: Stage) -> Place:
        """Returns the place where the stage actually ran."""
        return ON_DUCKDB if stage in self._proved_small else stage.place

    def wait(self) -> None:
        """Waits until every stage that another stage reads has been computed."""
        for future in self.state.wait_for_stages():
            future.result()
        self.databases.release_readers(self._plan)

    @contextmanager
    def rows(self, stage: Stage) -> Iterator[pa.RecordBatchReader]:
        """Yields the stage's rows as they are computed. They must be read within the block."""
        if stage.place == ON_DUCKDB and stage.inputs:
            self.state.engines.duckdb().close()  # DuckDB starts while the inputs are computed.
        for source in self._sources(stage):
            self.state.spool(source)
        if stage.if_small and self._input_bytes(stage) <= self.state.engines.settings.small_input:
            self._proved_small.add(stage)
            stage = stage.if_small
        with self.state.reported(stage) as count, ExitStack() as resources:
            with stage_errors(stage):
                batches = self._batches(stage, resources)
            import pyarrow as pa  # It is imported only now, while the database is at work.

            def counted() -> Iterator[pa.RecordBatch]:
                with stage_errors(stage):
                    for batch in batches:
                        self.state.cancellation.check()
                        count(len(batch))
                        yield batch

            yield pa.RecordBatchReader.from_batches(batches.schema, counted())

    def _sources(self, stage: Stage) -> list[Stage]:
        """Returns the stages whose rows reach this stage through this process."""
        elsewhere = self.spark.read_by_executors if self.spark else set()
        inputs = (source for source in stage.inputs if not stays_in_database(source, stage) and source not in elsewhere)
        return [*inputs, *stage.key_sources]

    def _input_bytes(self, stage: Stage) -> int:
        files = (self.state.start_reading(name, scan).result() for name, scan in stage.attachments.items())
        return sum(spool.bytes for spool in (*map(self.state.spool, stage.inputs), *files))

    def _batches(self, stage: Stage, resources: ExitStack) -> pa.RecordBatchReader:
        if stage.place.connection:
            return self.databases.rows(stage, resources)
        if self.spark and stage.place == ON_SPARK:
            batches = self.spark.rows(stage, resources)
        else:
            from workbench.runtime.stages import on_duckdb

            batches = on_duckdb.rows(stage, self.state, resources)
        if isinstance(stage.finish, Python):
            from workbench.plugin.arrow import conform
            from workbench.runtime.stages.python import applied

            return conform(applied(stage.finish, batches, self.state.engines.root), stage.columns)
        return batches
