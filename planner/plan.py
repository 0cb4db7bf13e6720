"""A plan: stages of SQL, each in one place, and the transfers between them."""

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

MOST_KEYS = 200_000  # in a list that is sent to a database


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
    position: int  # of the column in `source`
    slot: KeySlot
    allowance: int  # how many times the usual cap its list may be


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    place: Place
    relation: Relation
    query: exp.Query
    columns: tuple[Column, ...]  # under the names that the query gives them
    operators: list[str]
    inputs: tuple["Stage", ...] = ()  # stages whose rows it reads
    keys: tuple[SentKeys, ...] = ()
    attachments: Mapping[str, Scan] = field(default_factory=dict)  # files and REST sources, by their name in the SQL
    estimated_rows: float | None = None
    finish: Python | Opaque | None = None  # what is done beyond the query
    if_small: "Stage | None" = None  # the same on DuckDB, where only an estimate speaks for Spark

    @property
    def table(self) -> str:
        """The name under which later stages see its rows."""
        return f"_workbench_{self.name}"

    @property
    def query_columns(self) -> tuple[Column, ...]:
        """They differ from the stage's where a Python function comes after the query."""
        return self.relation.columns if isinstance(self.finish, Python) else self.columns

    @property
    def key_sources(self) -> tuple["Stage", ...]:
        return tuple(dict.fromkeys(sent.source for sent in self.keys))

    @cached_property
    def sql(self) -> str:
        """For people to read."""
        if isinstance(self.finish, Opaque):
            return self.finish.query
        return to_sql(self.query, self.place.dialect, pretty=True)


@dataclass(frozen=True, slots=True)
class Reason:
    """Why an operator runs where it does."""

    operator: str
    reason: str
    rewrite: str | None = None  # a spelling that would be pushed down
    is_held_back: bool = False  # something kept it from running where its input is


@dataclass(frozen=True, eq=False)
class Plan:
    stages: tuple[Stage, ...]  # each after its inputs
    results: tuple[tuple[Relation, Stage], ...]  # each root (a Write, an Assertion, a preview) and the stage it takes
    reasons: tuple[Reason, ...]
    pushdown: Literal["full", "partial", "none"]
    in_place: frozenset[Relation] = frozenset()  # the writes whose stage runs in their target's database

    @property
    def places(self) -> dict[str, Place]:
        """Where each operator ends up."""
        return {operator: stage.place for stage in self.stages for operator in stage.operators}

    def as_run(self, proved_small: Container[Stage]) -> "Plan":
        """With those stages on DuckDB."""
        ran: dict[Stage, Stage] = {}
        for stage in self.stages:
            own = stage.if_small if stage.if_small and stage in proved_small else stage
            keys = tuple(replace(sent, source=ran[sent.source]) for sent in own.keys)
            ran[stage] = replace(own, inputs=tuple(ran[source] for source in own.inputs), keys=keys)
        results = tuple((root, ran[stage]) for root, stage in self.results)
        return replace(self, stages=tuple(ran.values()), results=results)
