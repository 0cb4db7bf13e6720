"""Stages that run in a connection's database. All that read none of its temporary tables share one snapshot."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, cast

from sqlglot import exp

from planner.plan import Place, Plan, Stage
from planner.relations import Scan, nodes
from planner.sql.expressions.render import to_sql
from planner.sql.queries.names import identifier
from workbench.plugin.cluster import SharesSnapshots
from workbench.plugin.connector import Reader, Relay, Session
from workbench.runtime.execution.error_context import blaming, within
from workbench.runtime.execution.keys import without_keys
from workbench.runtime.execution.work import Work

if TYPE_CHECKING:
    import pyarrow as pa


class OnDatabases:
    def __init__(self, plan: Plan, work: Work, session_of: Callable[[str], Session] | None) -> None:
        """`session_of` gives the writer's sessions, in which the temporary tables must be for it to see them."""
        self._work, self._session_of = work, session_of or self._own_session
        self._turns = {stage.place: threading.RLock() for stage in plan.stages}  # a connection does one thing at a time
        self._readers: dict[Place, Reader] = {}
        self._closers: dict[Place, ExitStack] = {}
        self._sessions: dict[Place, Session] = {}
        self._delivered: set[tuple[Stage, Place]] = set()
        self._plan = plan
        self._kept = {source for stage in plan.stages for source in stage.inputs if stays(source, stage)}

    def rows(self, stage: Stage, resources: ExitStack) -> pa.RecordBatchReader:
        sql = to_sql(self._whole(stage) if stage in self._kept else self.query(stage), stage.place.dialect)
        resources.enter_context(self._turns[stage.place])
        return self._reader_of(stage).read(sql, stage.columns)

    @contextmanager
    def relay(self, stage: Stage) -> Iterator[Relay]:
        """The stage as a query that has yet to run, whose rows a loader may pass on without decoding them."""
        sql = to_sql(self.query(stage), stage.place.dialect)
        with self._work.reported(stage) as count, self._turns[stage.place]:
            with within(stage):
                reader = self._reader_of(stage)
            yield Relay(reader, sql, stage.columns, count)

    def query(self, stage: Stage) -> exp.Query:
        """The stage's SQL, once its inputs are temporary tables of its database."""
        for source in stage.inputs:
            self._deliver(source, stage.place)
        return self._work.query(stage)

    def export_snapshot(self, place: Place) -> str | None:
        """Returns a name under which other connections can read this run's snapshot, if the database can share it."""
        if not isinstance(database := self._work.engines.connectors[place.connection or ""], SharesSnapshots):
            return None
        with self._turns[place]:
            return database.export_snapshot(cast(Session, self._reader(place)))

    def release_readers(self, plan: Plan) -> None:
        """Those that have served. An open snapshot holds back a vacuum, and in SQLite every writer."""
        waiting = [stage for _, result in plan.results for stage in (result, *result.inputs)]
        for place in self._closers.keys() - {stage.place for stage in waiting if stage.name not in self._work.measures}:
            self._release(place)

    def _release(self, place: Place) -> None:
        del self._readers[place]
        self._closers.pop(place).close()

    def _whole(self, stage: Stage) -> exp.Query:
        self._deliver(stage, stage.place)
        return exp.select("*").from_(exp.Table(this=identifier(stage.table)))

    def _deliver(self, source: Stage, place: Place) -> None:
        query = self.query(source) if source.place == place else None
        spool = None if query else self._work.take(source, place)
        with self._turns[place], within(source):
            if (source, place) in self._delivered:
                return
            session = self._session(place)
            if spool:
                session.receive(source.table, source.columns, spool.read())
            elif query:
                with self._work.reported(source) as count:
                    self.verify(source, session)
                    count(session.keep(source.table, to_sql(query, place.dialect)))
            self._delivered.add((source, place))

    def _reader_of(self, stage: Stage) -> Reader:
        """Temporary tables are the session's, so a stage that reads one runs there."""
        reader = self._session(stage.place) if stage.inputs or stage in self._kept else self._reader(stage.place)
        self.verify(stage, reader)
        return reader

    def verify(self, stage: Stage, reader: Reader) -> None:
        for scan in nodes(stage.relation) if self._work.engines.checks_sources else ():
            if isinstance(scan, Scan):
                with blaming(scan.operator):
                    reader.verify(scan)

    def _reader(self, place: Place) -> Reader:
        if place not in self._readers:
            database = self._work.engines.connectors.database(cast(str, place.connection))
            queries = [to_sql(without_keys(stage), place.dialect) for stage in self._snapshot_stages(place)]
            self._closers[place] = self._work.resources.enter_context(ExitStack())
            self._readers[place] = self._closers[place].enter_context(database.reader(self._work.cancellation, queries))
        return self._readers[place]

    def _snapshot_stages(self, place: Place) -> list[Stage]:
        """Returns the stages that the reader has yet to run. The writer's own queries are not among them."""
        in_place = {stage for root, stage in self._plan.results if root in self._plan.in_place}
        stages = (stage for stage in self._plan.stages if stage.place == place and not stage.inputs)
        return [
            stage for stage in stages if stage not in self._kept | in_place and stage.name not in self._work.measures
        ]

    def _session(self, place: Place) -> Session:
        if place in self._readers and not self._snapshot_stages(place):
            self._release(place)  # or the session could queue behind a rewrite that waits for the reader's locks
        if place not in self._sessions:
            self._sessions[place] = self._session_of(cast(str, place.connection))
        return self._sessions[place]

    def _own_session(self, connection: str) -> Session:
        database = self._work.engines.connectors.database(connection)
        return self._work.resources.enter_context(database.session(self._work.cancellation))


def stays(source: Stage, reader: Stage) -> bool:
    """Whether a stage's rows reach another without leaving their database."""
    return reader.place.connection is not None and source.place == reader.place
