"""Stages that run on Spark, and on a cluster the reads and loads that its executors do for them."""

from __future__ import annotations

from collections import Counter
from contextlib import ExitStack
from typing import TYPE_CHECKING, cast

from sqlglot import exp

from planner.expressions.render import to_sql
from planner.placement.partitions import partitioned
from planner.plan import ON_SPARK, Plan, Stage
from planner.relations import Opaque, Write
from workbench.execution.blame import within
from workbench.execution.on_databases import OnDatabases
from workbench.execution.spark.frames import explained
from workbench.execution.spark.session import session, warm_up
from workbench.execution.work import Work

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.execution.spark.cluster import ClusterJob
    from workbench.execution.spark.job import Job
    from workbench.execution.spark.tasks import Address, Read

_SERVERS = ("postgres", "mysql")  # which executors can reach
_LIGHT_ROWS = 20_000_000


class OnSpark:
    def __init__(self, plan: Plan, work: Work, databases: OnDatabases) -> None:
        self._work, self._databases, self._settings = work, databases, work.engines.spark
        uses = Counter(source for stage in plan.stages for source in (*stage.inputs, *stage.key_sources))
        self.read_by_executors = {
            source
            for stage in plan.stages
            if stage.place == ON_SPARK and self._settings.is_cluster
            for source in stage.inputs
            if source.place.engine.name in _SERVERS and uses[source] == 1 and not source.inputs
        }
        self._is_heavy = max(map(_most_rows, plan.stages)) > _LIGHT_ROWS
        if any(stage.place == ON_SPARK and not stage.if_small for stage in plan.stages):
            self._warm_up()

    def rows(self, stage: Stage, resources: ExitStack) -> pa.RecordBatchReader:
        from workbench.arrow import conform

        return conform(self._job(stage, resources).rows(self._sql(stage), stage.query_columns), stage.query_columns)

    def can_load(self, root: Write, stage: Stage) -> bool:
        is_on_cluster = stage.place == ON_SPARK and self._settings.is_cluster and not stage.finish
        return is_on_cluster and root.load.engine is not None and root.load.engine.name in _SERVERS

    def load(self, root: Write, stage: Stage, lasting: ExitStack) -> exp.Query:
        """Has the executors fill a staging table beside the target, which `lasting` drops. Gives its rows' query."""
        from workbench.execution.spark.staging import loaded_rows, staging_table
        from workbench.execution.spark.tasks import Load

        assert root.load.engine is not None
        columns = [column.renamed(f"c{at}") for at, column in enumerate(stage.columns)]
        database = self._work.engines.connectors.database(root.load.connection)
        with self._work.reported(stage) as count, within(stage), ExitStack() as resources:
            table = lasting.enter_context(staging_table(database, root.load.engine, columns))
            task = Load(self._address(root.load.connection), table, columns)
            attempts = cast("ClusterJob", self._job(stage, resources)).load(self._sql(stage), task)
            count(sum(attempts.values()))
        return loaded_rows(table, columns, attempts)

    def _warm_up(self) -> None:
        if not self._settings.is_remote:
            warm_up(self._settings, self._is_heavy)

    def _sql(self, stage: Stage) -> str:
        return stage.sql if isinstance(stage.finish, Opaque) else to_sql(self._work.query(stage), ON_SPARK.engine)

    def _job(self, stage: Stage, resources: ExitStack) -> Job:
        """With all that the stage's query reads in place."""
        from workbench.execution.spark.cluster import ClusterJob
        from workbench.execution.spark.job import Job

        self._warm_up()
        work = self._work
        files = {name: work.start_reading(name, scan).result() for name, scan in stage.attachments.items()}
        views = [(source.table, source, source.columns) for source in stage.inputs]
        if isinstance(stage.finish, Opaque):
            views = list(zip(stage.finish.names, stage.inputs, (p.columns for p in stage.finish.parts), strict=True))
        spools = {source: work.take(source, ON_SPARK) for source in set(stage.inputs) - self.read_by_executors}
        with explained():
            spark = resources.enter_context(session(self._settings, work.cancellation))
        folder = work.scratch(stage.name)
        job = ClusterJob(spark, folder, resources) if self._settings.is_cluster else Job(spark, folder)
        for name, spool in files.items():
            job.give(name, spool, spool.columns)
            work.moved[stage, name] = spool.rows
        for name, source, columns in views:
            if source in spools:
                job.give(name, spools[source], columns)
                continue
            with work.reported(source) as count, within(source):
                count(cast(ClusterJob, job).fetch(name, self._read(source), columns))
            work.moved[source, ON_SPARK] = work.measures[source.name].rows
        return job

    def _read(self, stage: Stage) -> Read:
        from workbench.execution.spark.tasks import Read

        queries = partitioned(stage, self._work.query(stage), self._settings.partition_size)
        texts = [to_sql(query, stage.place.engine) for query in queries]
        address = self._address(cast(str, stage.place.connection))
        return Read(address, texts, stage.columns, self._databases.export_snapshot(stage.place))

    def _address(self, connection: str) -> Address:
        from workbench.execution.spark.tasks import Address

        return Address(connection, self._work.engines.connectors.settings[connection], self._work.engines.root)


def _most_rows(stage: Stage) -> float:
    return max(stage.estimated_rows or 0, *(scan.table.rows or 0 for scan in stage.attachments.values()), 0)
