"""Stages that run on the embedded DuckDB, which also reads every file, so that all engines see the same rows."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, cast
from uuid import uuid4

from sqlglot import exp

from planner.dialects.names import identifier
from planner.engines import DUCKDB
from planner.expressions.render import to_sql
from planner.plan import Stage
from planner.relations import Scan
from workbench.connectors.base import Attachable
from workbench.connectors.duckdb import stream
from workbench.execution.blame import blaming
from workbench.execution.spool import Spool
from workbench.execution.work import Work

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa


def rows(stage: Stage, work: Work, resources: ExitStack) -> pa.RecordBatchReader:
    duck = resources.enter_context(work.engines.duckdb())
    for name, scan in stage.attachments.items():
        if work.is_reading(scan):
            _register(duck, name, work.start_reading(name, scan).result())
        else:
            _attach(duck, name, scan, work)
    for source in stage.inputs:
        _register(duck, source.table, work.take(source, stage.place))
    return stream(duck, to_sql(work.query(stage), DUCKDB), stage.query_columns, work.cancellation)


def read_whole(name: str, scan: Scan, work: Work) -> Spool:
    with work.engines.duckdb() as duck, blaming(scan.operator):
        _attach(duck, name, scan, work)
        columns = (exp.Column(this=identifier(column.name)) for column in scan.columns)
        sql = to_sql(exp.select(*columns).from_(exp.Table(this=identifier(name))), DUCKDB)
        batches = stream(duck, sql, scan.columns, work.cancellation)
        return Spool(batches, scan.columns, lambda: work.scratch(f"{uuid4().hex}.parquet"))


def _register(duck: duckdb.DuckDBPyConnection, name: str, spool: Spool) -> None:
    duck.register(name, spool if spool.is_in_memory else duck.read_parquet(str(spool.parquet())))


def _attach(duck: duckdb.DuckDBPyConnection, name: str, scan: Scan, work: Work) -> None:
    with blaming(scan.operator):
        cast(Attachable, work.engines.connectors[scan.entity.connection]).attach(duck, name, scan, work.cancellation)
