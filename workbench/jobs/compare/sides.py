"""This module opens one side of a comparison. Its rows are an ordinary flow's, and stay in their database."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from sqlglot import exp

from planner.columns.column import Column
from planner.comparison.pairs import ColumnPair
from planner.comparison.queries import SideQueries
from planner.comparison.ranges import Checksum, Checksums, Region, Split
from planner.dialects.duckdb import DUCKDB
from planner.facts import Table
from planner.flow import Flow
from planner.plan import Plan
from planner.relations import Scan, nodes
from planner.sql.checksums import Checksums as Forms
from planner.sql.dialect import Refusal
from planner.sql.expressions.render import to_sql
from workbench.base.cancellation import Cancellation
from workbench.plugin.connector import Reader
from workbench.runtime.execution.runtime import Options, Runtime

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.plugin.embedded.session import DuckDbSession


@dataclass
class Side:
    """One table's rows in one snapshot, in a place that can compute their checksums."""

    reader: Reader
    queries: SideQueries
    estimated_rows: float
    is_remote: bool = True
    moved: int = 0

    def span(self) -> list[int]:
        return [int(value) for value in self.reader.fetch(self.queries.span())[0] if value is not None]

    def count(self) -> int:
        return int(self.reader.fetch(self.queries.count())[0][0])

    def checksums(self, region: Region, split: Split) -> Checksums:
        found = self.reader.fetch(self.queries.checksums(region, split))
        self.moved += len(found) * self.is_remote
        return {part and int(part): Checksum(int(rows), int(total)) for part, rows, total in found if rows}

    def texts(self, region: Region, most: int | None) -> pa.RecordBatchReader:
        return self.reader.read(self.queries.texts(region, most), self.queries.fetched)


@dataclass(frozen=True)
class PlannedSide:
    runtime: Runtime
    options: Options
    plan: Plan
    columns: Sequence[Column]  # These have the names that users know, in the order of the last stage's columns.

    @classmethod
    def of(cls, runtime: Runtime, options: Options, flow: Flow, cancellation: Cancellation) -> PlannedSide:
        return cls(runtime, options, *runtime.plan_rows(flow, options, [*flow.operators][-1], cancellation))

    @property
    def scans(self) -> list[Scan]:
        return [node for stage in self.plan.stages for node in nodes(stage.relation) if isinstance(node, Scan)]

    @property
    def table(self) -> Table:
        return self.scans[0].table if self.scans else Table((), ())

    @contextmanager
    def opened(
        self, columns: Sequence[tuple[Column, ColumnPair]], key: Sequence[ColumnPair], cancellation: Cancellation
    ) -> Iterator[Side]:
        """Files, and a database that cannot hash these columns, are read once into the embedded DuckDB."""
        stage = self.plan.stages[-1]
        names = {column: own.name for column, own in zip(self.columns, stage.columns, strict=True)}
        named = [(names[column], column, pair) for column, pair in columns]
        if stage.place.connection and (queries := self._in_database(named, key)):
            database = self.runtime.connectors.database(stage.place.connection)
            with database.reader(cancellation, [to_sql(stage.query, stage.place.dialect)]) as reader:
                for scan in self.scans:
                    reader.verify(scan)
                yield Side(reader, queries, self.table.rows or 0)
            return
        with embedded_session(self.options, cancellation) as session:
            with self.runtime.rows(self.plan, self.options, cancellation) as batches:
                rows = session.load_temporary("side", stage.columns, batches)
            queries = SideQueries(exp.select("*").from_("side"), named, key, cast(Forms, DUCKDB.checksums))
            has_moved = any(each.place.connection for each in self.plan.stages)
            yield Side(session, queries, rows, is_remote=False, moved=rows * has_moved)

    def _in_database(
        self, named: Sequence[tuple[str, Column, ColumnPair]], key: Sequence[ColumnPair]
    ) -> SideQueries | None:
        stage, *others = self.plan.stages
        if not others and (forms := stage.place.dialect.checksums):
            with suppress(Refusal):
                (queries := SideQueries(stage.query, named, key, forms)).texts(Region())
                return queries
        return None


@contextmanager
def embedded_session(options: Options, cancellation: Cancellation) -> Iterator[DuckDbSession]:
    from workbench.plugin.embedded import connect_embedded
    from workbench.plugin.embedded.session import DuckDbSession

    with closing(DuckDbSession(connect_embedded(options.engine.memory))) as session:
        session.cancellation = cancellation
        yield session
