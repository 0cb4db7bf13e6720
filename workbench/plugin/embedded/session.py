"""This module holds one connection to DuckDB, either embedded or in a file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import duckdb

from planner.columns.column import Column
from planner.dialects.duckdb import DUCKDB
from planner.sql.dialect import Dialect
from planner.types import Kind
from workbench.base.errors import RunError
from workbench.plugin import embedded
from workbench.plugin.sql.session import Batches, Row, SqlSession

if TYPE_CHECKING:
    import pyarrow as pa

_CHANGES = ("INSERT", "UPDATE", "DELETE", "MERGE_INTO")
_CACHE_BYTES = 64 << 20
_INCOMING = "_workbench_incoming"


class DuckDbSession(SqlSession):
    driver_errors = (duckdb.Error,)

    def __init__(self, connection: duckdb.DuckDBPyConnection, dialect: Dialect = DUCKDB) -> None:
        super().__init__(dialect)
        self.connection: duckdb.DuckDBPyConnection = connection
        self.execute(embedded.SETTINGS)

    def _execute(self, sql: str) -> int:
        changed = 0
        for statement in self.connection.extract_statements(sql):
            result = self.connection.execute(statement)
            rows = result.fetchall()
            if statement.type.name in _CHANGES:
                changed += rows[0][0] if result.description[0][0] == "Count" else len(rows)
        return changed

    def _fetch(self, sql: str, values: Sequence[Any]) -> tuple[list[str], list[Row]]:
        result = self.connection.execute(sql, values or None)
        return [column[0] for column in result.description or ()], result.fetchall()

    def _batches(self, sql: str, columns: Sequence[Column]) -> Batches:
        return self._in_flat_memory(embedded.batches(self.connection, sql, columns))

    def _load(self, table: Sequence[str], columns: Sequence[Column], batches: Iterator[pa.RecordBatch]) -> None:
        import pyarrow as pa

        from workbench.plugin.arrow import arrow_schema

        failures: list[BaseException] = []

        def watched() -> Iterator[pa.RecordBatch]:
            try:
                yield from self._in_flat_memory(batches)
            except Exception as error:  # DuckDB would pass on only the error's text.
                failures.append(error)
                raise

        rows = pa.RecordBatchReader.from_batches(arrow_schema(columns), watched())
        values = (
            f"to_months(#{n})" if c.type.kind is Kind.MONTH_INTERVAL else f"#{n}" for n, c in enumerate(columns, 1)
        )
        # A bare stream is registered, because a reader would go through pyarrow.dataset, which imports pandas.
        self.connection.register(_INCOMING, rows.__arrow_c_stream__())
        try:
            # Without this limit, each thread reads far ahead.
            self.connection.execute(f"SET operator_memory_limit = '{_CACHE_BYTES}B'")
            target = f"{self.quote(*table)} ({self.listed(columns)})"
            self.connection.execute(f"INSERT INTO {target} SELECT {', '.join(values)} FROM {_INCOMING}")
        except duckdb.Error:
            if failures:
                raise failures[0] from None
            raise
        finally:
            with suppress(duckdb.Error):
                self.connection.unregister(_INCOMING)
                self.connection.execute("RESET operator_memory_limit")

    def _in_flat_memory(self, batches: Iterator[pa.RecordBatch]) -> Batches:
        """Passes batches on, and frees the file's cached blocks, which DuckDB would keep up to most of the memory."""
        passed = 0
        for batch in batches:
            yield batch
            if (passed := passed + batch.get_total_buffer_size()) > _CACHE_BYTES:
                passed = 0
                self._drop_cached_blocks()

    def _drop_cached_blocks(self) -> None:
        """Lowers the memory limit for an instant, unless a join or a sort may ask for much."""
        with suppress(duckdb.Error), self.connection.cursor() as other:
            used = dict(other.execute("SELECT tag, memory_usage_bytes FROM duckdb_memory()").fetchall())
            if used.pop("BASE_TABLE") > _CACHE_BYTES > used["HASH_TABLE"] + used["ORDER_BY"]:
                other.execute(f"SET memory_limit = '{sum(used.values()) + _CACHE_BYTES}B'; RESET memory_limit")

    def _commit(self) -> None:
        # This raises in a failed transaction, whose COMMIT would quietly roll back.
        self.connection.execute("SELECT 1")
        self.connection.commit()

    def _rollback(self) -> None:
        with suppress(duckdb.TransactionException):  # No transaction may be open.
            self.connection.rollback()

    def _failure(self, error: duckdb.Error) -> RunError:
        return embedded.failure(error)

    def _interrupt(self) -> None:
        self.connection.interrupt()
