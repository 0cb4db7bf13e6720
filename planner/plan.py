"""A plan consists of stages of SQL, each of which runs in one place, and of the transfers between them."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from sqlglot import exp

from planner.columns.column import Column
from planner.dialects.duckdb import DUCKDB
from planner.dialects.spark import SPARK
from planner.relations import Opaque, Python, Relation, Scan
from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.queries.builder import KeySlot

MOST_KEYS = 200_000  # A list that is sent to a database holds at most this many keys.


@dataclass(frozen=True, slots=True)
class Place:
    """A database, or one of the two engines that belong to no connection."""

    dialect: Dialect = field(compare=False)
    identity: str
    connection: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.dialect} ({self.connection})" if self.connection else str(self.dialect)


ON_DUCKDB = Place(DUCKDB, "duckdb")
ON_SPARK = Place(SPARK, "spark")


@dataclass(frozen=True, eq=False)
class SentKeys:
    """The values of an earlier stage's column, sent to this one so that it leaves out rows that cannot match."""

    source: "Stage"
    position: int  # This is the place of the column in `source`.
    slot: KeySlot
    allowance: int  # Its list may be this multiple of the usual cap.


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    place: Place
    relation: Relation
    query: exp.Query
    columns: tuple[Column, ...]  # They have the names that the query gives them.
    operators: list[str]
    inputs: tuple["Stage", ...] = ()  # It reads the rows of these stages.
    keys: tuple[SentKeys, ...] = ()
    # The SQL reads these files and REST sources under these names.
    attachments: Mapping[str, Scan] = field(default_factory=dict)
    estimated_rows: float | None = None
    finish: Python | Opaque | None = None  # This step follows the query, or takes its place.
    if_small: "Stage | None" = None  # If its inputs turn out to be small, this stage runs on DuckDB instead.

    @property
    def table(self) -> str:
        """Returns the name under which later stages see its rows."""
        return f"_workbench_{self.name}"

    @property
    def query_columns(self) -> tuple[Column, ...]:
        """Returns the query's columns, which differ from the stage's where a Python function follows the query."""
        return self.relation.columns if isinstance(self.finish, Python) else self.columns

    @property
    def key_sources(self) -> tuple["Stage", ...]:
        return tuple(dict.fromkeys(sent.source for sent in self.keys))

    @cached_property
    def sql(self) -> str:
        """Returns the SQL, laid out for people to read."""
        if isinstance(self.finish, Opaque):
            return self.finish.query
        return to_sql(self.query, self.place.dialect, pretty=True)


@dataclass(frozen=True, slots=True)
class Reason:
    """The explanation of why an operator runs where it does."""

    operator: str
    reason: str
    rewrite: str | None = None  # This spelling would be pushed down.
    is_held_back: bool = False  # Something kept it from running where its input is.


@dataclass(frozen=True, eq=False)
class Plan:
    stages: tuple[Stage, ...]  # Each stage comes after its inputs.
    # Each root, such as a Write, is paired with the stage whose rows it takes.
    results: tuple[tuple[Relation, Stage], ...]
    reasons: tuple[Reason, ...]
    pushdown: Literal["full", "partial", "none"]
    in_place: frozenset[Relation] = frozenset()  # The stages of these writes run in their targets' databases.

    @property
    def places(self) -> dict[str, Place]:
        """Returns the place where each operator ends up."""
        return {operator: stage.place for stage in self.stages for operator in stage.operators}

    def as_run(self, proved_small: Container[Stage]) -> "Plan":
        """Returns the plan with those stages on DuckDB."""
        ran: dict[Stage, Stage] = {}
        for stage in self.stages:
            own = stage.if_small if stage.if_small and stage in proved_small else stage
            keys = tuple(replace(sent, source=ran[sent.source]) for sent in own.keys)
            ran[stage] = replace(own, inputs=tuple(ran[source] for source in own.inputs), keys=keys)
        results = tuple((root, ran[stage]) for root, stage in self.results)
        return replace(self, stages=tuple(ran.values()), results=results)
