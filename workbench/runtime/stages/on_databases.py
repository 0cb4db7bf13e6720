"""This module runs stages in a database. All stages that read no temporary table there share one snapshot."""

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
from workbench.plugin.connector import PendingQuery, Reader, Session, TunesQueries
from workbench.runtime.stages.error_context import operator_errors, stage_errors
from workbench.runtime.stages.keys import without_keys
from workbench.runtime.stages.state import ExecutionState

if TYPE_CHECKING:
    import pyarrow as pa


class DatabaseStages:
    def __init__(self, plan: Plan, state: ExecutionState, session_of: Callable[[str], Session] | None) -> None:
        """`session_of` returns the writer's sessions. The writer sees only the temporary tables made in those."""
        self._state, self._session_of = state, session_of or self._own_session
        # A connection does one thing at a time.
        self._locks = {stage.place: threading.RLock() for stage in plan.stages}
        self._readers: dict[Place, Reader] = {}
        self._closers: dict[Place, ExitStack] = {}
        self._sessions: dict[Place, Session] = {}
        self._in_temporary_tables: set[tuple[Stage, Place]] = set()
        self._plan = plan
        self._materialized = {
            source for stage in plan.stages for source in stage.inputs if stays_in_database(source, stage)
        }

    def rows(self, stage: Stage, resources: ExitStack) -> pa.RecordBatchReader:
        sql = to_sql(
            self._from_temporary_table(stage) if stage in self._materialized else self.query(stage), stage.place.dialect
        )
        resources.enter_context(self._locks[stage.place])
        return self._reader_of(stage).read(sql, stage.columns)

    @contextmanager
    def relay(self, stage: Stage) -> Iterator[PendingQuery]:
        """Yields the stage as a query that has yet to run, whose rows a loader may pass on without decoding them."""
        sql = to_sql(self.query(stage), stage.place.dialect)
        with self._state.reported(stage) as count, self._locks[stage.place]:
            with stage_errors(stage):
                reader = self._reader_of(stage)
            yield PendingQuery(reader, sql, stage.columns, count)

    def query(self, stage: Stage) -> exp.Query:
        """Copies the stage's inputs into temporary tables of its database, and returns its SQL."""
        for source in stage.inputs:
            self._materialize(source, stage.place)
        query, database = self._state.query(stage), self._state.engines.connectors[stage.place.connection or ""]
        if stage.inputs or not isinstance(database, TunesQueries):  # Another session cannot see temporary tables.
            return query
        return database.tuned(query, [scan.table for scan in nodes(stage.relation) if isinstance(scan, Scan)])

    def export_snapshot(self, place: Place) -> str | None:
        """Returns a name under which other connections can read this run's snapshot, if the database can share it."""
        if not isinstance(database := self._state.engines.connectors[place.connection or ""], SharesSnapshots):
            return None
        with self._locks[place]:
            return database.export_snapshot(cast(Session, self._reader(place)))

    def release_readers(self, plan: Plan) -> None:
        """Closes the readers that are done, since an open snapshot can hold back a vacuum or a writer."""
        waiting = [stage for _, result in plan.results for stage in (result, *result.inputs)]
        for place in self._closers.keys() - {
            stage.place for stage in waiting if stage.name not in self._state.measures
        }:
            self._release(place)

    def _release(self, place: Place) -> None:
        del self._readers[place]
        self._closers.pop(place).close()

    def _from_temporary_table(self, stage: Stage) -> exp.Query:
        self._materialize(stage, stage.place)
        return exp.select("*").from_(exp.Table(this=identifier(stage.table)))

    def _materialize(self, source: Stage, place: Place) -> None:
        query = self.query(source) if source.place == place else None
        spool = None if query else self._state.take(source, place)
        with self._locks[place], stage_errors(source):
            if (source, place) in self._in_temporary_tables:
                return
            session = self._session(place)
            if spool:
                session.load_temporary(source.table, source.columns, spool.read())
            elif query:
                with self._state.reported(source) as count:
                    self.verify(source, session)
                    count(session.create_temporary_as(source.table, to_sql(query, place.dialect)))
            self._in_temporary_tables.add((source, place))

    def _reader_of(self, stage: Stage) -> Reader:
        """Returns the stage's reader. Temporary tables belong to the session, so a stage that reads one runs there."""
        reader = (
            self._session(stage.place) if stage.inputs or stage in self._materialized else self._reader(stage.place)
        )
        self.verify(stage, reader)
        return reader

    def verify(self, stage: Stage, reader: Reader) -> None:
        for scan in nodes(stage.relation) if self._state.engines.checks_sources else ():
            if isinstance(scan, Scan):
                with operator_errors(scan.operator):
                    reader.verify(scan)

    def _reader(self, place: Place) -> Reader:
        if place not in self._readers:
            database = self._state.engines.connectors.database(cast(str, place.connection))
            queries = [to_sql(without_keys(stage), place.dialect) for stage in self._snapshot_stages(place)]
            self._closers[place] = self._state.resources.enter_context(ExitStack())
            self._readers[place] = self._closers[place].enter_context(
                database.reader(self._state.cancellation, queries)
            )
        return self._readers[place]

    def _snapshot_stages(self, place: Place) -> list[Stage]:
        """Returns the stages that the reader has yet to run. The writer's own queries are not among them."""
        in_place = {stage for root, stage in self._plan.results if root in self._plan.in_place}
        stages = (stage for stage in self._plan.stages if stage.place == place and not stage.inputs)
        return [
            stage
            for stage in stages
            if stage not in self._materialized | in_place and stage.name not in self._state.measures
        ]

    def _session(self, place: Place) -> Session:
        if place in self._readers and not self._snapshot_stages(place):
            # Otherwise the session could queue behind a rewrite that waits for the reader's locks.
            self._release(place)
        if place not in self._sessions:
            self._sessions[place] = self._session_of(cast(str, place.connection))
        return self._sessions[place]

    def _own_session(self, connection: str) -> Session:
        database = self._state.engines.connectors.database(connection)
        return self._state.resources.enter_context(database.session(self._state.cancellation))


def stays_in_database(source: Stage, reader: Stage) -> bool:
    """Returns whether a stage's rows reach another stage without leaving their database."""
    return reader.place.connection is not None and source.place == reader.place
