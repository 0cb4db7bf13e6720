"""This module caches samples of sources in the embedded DuckDB, so that an edit need not read a source again."""

from __future__ import annotations

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from uuid import uuid4

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

_MOST_SAMPLES = 64


@dataclass(frozen=True, eq=False)
class Sample:
    table: str  # Its columns c0, c1, ... are all of the source's, in order.
    rows: int
    is_complete: bool  # It holds every row that meets its conditions.


@dataclass(frozen=True)
class SampleRequest:
    source: Hashable
    conditions: frozenset[str]
    keys: frozenset[Hashable]


class Samples:
    def __init__(self, cursor: Callable[[], duckdb.DuckDBPyConnection]) -> None:
        self._cursor = cursor
        self._known: OrderedDict[SampleRequest, Sample] = OrderedDict()
        self._lock = threading.Lock()

    def covering(self, wanted: SampleRequest) -> Sample | None:
        """Returns the sample of this very request, or a complete sample of a wider request."""
        with self._lock:
            for request, sample in reversed(self._known.items()):
                if request == wanted or (sample.is_complete and _is_wider(request, wanted)):
                    self._known.move_to_end(request)
                    return sample
        return None

    def similar(self, wanted: SampleRequest) -> list[Sample]:
        """Returns the samples under other conditions, the latest first. One may hold enough rows that meet these."""
        with self._lock:
            known = reversed(self._known.items())
            return [
                sample for request, sample in known if (request.source, request.keys) == (wanted.source, wanted.keys)
            ]

    def keep(self, request: SampleRequest, rows: pa.Table, is_complete: bool) -> Sample:
        sample = Sample(f"sample_{uuid4().hex}", len(rows), is_complete)
        duck = self._cursor()
        duck.register("fetched", _Stream(rows.rename_columns([f"c{at}" for at in range(rows.num_columns)])))
        duck.execute(f"CREATE TABLE {sample.table} AS FROM fetched").unregister("fetched")
        weakref.finalize(sample, _drop, duck, sample.table).atexit = False  # The table lasts while a preview uses it.
        with self._lock:
            self._known[request] = sample
            while len(self._known) > _MOST_SAMPLES:
                self._known.popitem(last=False)
        return sample


@dataclass(frozen=True)
class _Stream:
    """A table as an Arrow stream. Given the table itself, DuckDB would import pyarrow's datasets and pandas."""

    rows: pa.Table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.rows.__arrow_c_stream__()


def _is_wider(request: SampleRequest, wanted: SampleRequest) -> bool:
    return request.source == wanted.source and request.conditions <= wanted.conditions and request.keys <= wanted.keys


def _drop(duck: duckdb.DuckDBPyConnection, table: str) -> None:
    import duckdb

    with suppress(duckdb.ConnectionException), duck:  # A closed database has dropped the table already.
        duck.execute(f"DROP TABLE {table}")
