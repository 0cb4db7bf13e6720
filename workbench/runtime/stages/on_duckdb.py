"""This module runs stages on the embedded DuckDB. It also reads every file, so that all engines see the same rows."""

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
from workbench.runtime.stages.error_context import operator_errors
from workbench.runtime.stages.keys import pruned_by_keys
from workbench.runtime.stages.spool import Spool
from workbench.runtime.stages.state import ExecutionState

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

_VALUE_ERRORS = ("ConversionException", "OutOfRangeException")


def rows(stage: Stage, state: ExecutionState, resources: ExitStack) -> pa.RecordBatchReader:
    duck = resources.enter_context(state.engines.duckdb())
    scans = {name: pruned_by_keys(stage, scan, state.spool) for name, scan in stage.attachments.items()}
    for name, scan in scans.items():
        if state.is_reading(scan):
            state.start_reading(name, scan).result().register(duck, name)
        else:
            _attach(duck, name, scan, state)
    for source in stage.inputs:
        state.take(source, stage.place).register(duck, source.table)
    batches = stream(duck, to_sql(state.query(stage), DUCKDB), stage.query_columns, state.cancellation)
    return _naming_damaged_files(batches, scans.values(), state)


def read_whole(name: str, scan: Scan, state: ExecutionState) -> Spool:
    with state.engines.duckdb() as duck, operator_errors(scan.operator):
        _attach(duck, name, scan, state)
        columns = (exp.Column(this=identifier(column.name)) for column in scan.columns)
        sql = to_sql(exp.select(*columns).from_(exp.Table(this=identifier(name))), DUCKDB)
        batches = _naming_damaged_files(stream(duck, sql, scan.columns, state.cancellation), [scan], state)
        return Spool(batches, scan.columns, lambda: state.scratch(f"{uuid4().hex}.parquet"))


def _naming_damaged_files(
    batches: pa.RecordBatchReader, scans: Iterable[Scan], state: ExecutionState
) -> pa.RecordBatchReader:
    """Looks for a damaged file if the query fails. That reads whole files, so it is skipped for an error in a value."""
    import pyarrow as pa

    def watched() -> Iterator[pa.RecordBatch]:
        try:
            yield from batches
        except DatabaseError as error:
            for scan in scans if error.code not in _VALUE_ERRORS else ():
                with operator_errors(scan.operator):
                    _connector(scan, state).check_pages(scan, state.cancellation)
            raise

    return pa.RecordBatchReader.from_batches(batches.schema, watched())


def _attach(duck: duckdb.DuckDBPyConnection, name: str, scan: Scan, state: ExecutionState) -> None:
    with operator_errors(scan.operator):
        _connector(scan, state).attach(duck, name, scan, state.cancellation)


def _connector(scan: Scan, state: ExecutionState) -> Source:
    return state.engines.connectors.source(scan.entity.connection)
