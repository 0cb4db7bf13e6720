"""Stages that run on the embedded DuckDB, which also reads every file, so that all engines see the same rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING
from uuid import uuid4

from sqlglot import exp

from planner.dialects.duckdb import DUCKDB
from planner.plan import Stage
from planner.relations import Scan
from planner.sql.expressions.render import to_sql
from planner.sql.queries.names import identifier
from workbench.plugin.connector import DatabaseError, Source
from workbench.plugin.embedded import stream
from workbench.runtime.execution.error_context import blaming
from workbench.runtime.execution.spool import Spool
from workbench.runtime.execution.work import Work

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

_OF_VALUES = ("ConversionException", "OutOfRangeException")


def rows(stage: Stage, work: Work, resources: ExitStack) -> pa.RecordBatchReader:
    duck = resources.enter_context(work.engines.duckdb())
    for name, scan in stage.attachments.items():
        if work.is_reading(scan):
            _register(duck, name, work.start_reading(name, scan).result())
        else:
            _attach(duck, name, scan, work)
    for source in stage.inputs:
        _register(duck, source.table, work.take(source, stage.place))
    batches = stream(duck, to_sql(work.query(stage), DUCKDB), stage.query_columns, work.cancellation)
    return _naming_damage(batches, stage.attachments.values(), work)


def read_whole(name: str, scan: Scan, work: Work) -> Spool:
    with work.engines.duckdb() as duck, blaming(scan.operator):
        _attach(duck, name, scan, work)
        columns = (exp.Column(this=identifier(column.name)) for column in scan.columns)
        sql = to_sql(exp.select(*columns).from_(exp.Table(this=identifier(name))), DUCKDB)
        batches = _naming_damage(stream(duck, sql, scan.columns, work.cancellation), [scan], work)
        return Spool(batches, scan.columns, lambda: work.scratch(f"{uuid4().hex}.parquet"))


def _naming_damage(batches: pa.RecordBatchReader, scans: Iterable[Scan], work: Work) -> pa.RecordBatchReader:
    """Looking for it reads whole files, so it is skipped where DuckDB blames a value."""
    import pyarrow as pa

    def watched() -> Iterator[pa.RecordBatch]:
        try:
            yield from batches
        except DatabaseError as error:
            for scan in scans if error.code not in _OF_VALUES else ():
                with blaming(scan.operator):
                    _connector(scan, work).check_pages(scan, work.cancellation)
            raise

    return pa.RecordBatchReader.from_batches(batches.schema, watched())


def _register(duck: duckdb.DuckDBPyConnection, name: str, spool: Spool) -> None:
    duck.register(name, spool if spool.is_in_memory else duck.read_parquet(str(spool.parquet())))


def _attach(duck: duckdb.DuckDBPyConnection, name: str, scan: Scan, work: Work) -> None:
    with blaming(scan.operator):
        _connector(scan, work).attach(duck, name, scan, work.cancellation)


def _connector(scan: Scan, work: Work) -> Source:
    return work.engines.connectors.source(scan.entity.connection)
