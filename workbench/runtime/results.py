"""This module declares the results of running, measuring and previewing a flow."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from planner.columns.column import Column
from planner.plan import Plan

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


@dataclass(frozen=True, slots=True)
class Counts:
    """The numbers of rows that a load wrote to one target."""

    rows: int = 0  # This many rows reached the target.
    inserts: int = 0
    updates: int = 0
    deletes: int = 0
    errors: int = 0


@dataclass(frozen=True, slots=True)
class Measure:
    rows: int
    seconds: float


@dataclass
class FlowResult:
    id: str
    plan: Plan
    status: str = "SUCCESS"
    rows_moved: int = 0  # This many rows moved between systems.
    targets: dict[str, Counts] = field(default_factory=dict)
    measures: dict[str, Measure] = field(default_factory=dict)  # The key is the stage's name.
    notes: list[str] = field(default_factory=list)  # These tell of drift, and of columns that were left out.
    seconds: float = 0.0

    @property
    def rows_written(self) -> int:
        return sum(counts.rows for counts in self.targets.values())


@dataclass(frozen=True)
class RowSet:
    columns: tuple[Column, ...]
    table: pa.Table

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*(column.to_pylist() for column in self.table.columns), strict=True))

    def to_pandas(self) -> pd.DataFrame:
        from workbench.plugin.arrow import to_frame

        return to_frame(self.table)


@dataclass(frozen=True)
class Preview(RowSet):
    sampled: bool  # Some source has more rows than were read.


@dataclass(frozen=True)
class QueryResult(RowSet):
    rows_moved: int  # This many rows left their databases.
    truncated: bool = False  # The query has more rows than were asked for.
    rows_written: int | None = None  # The rows went to a file, and `table` has none.
