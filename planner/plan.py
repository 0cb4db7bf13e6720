"""A plan: stages of SQL, each in one place, and the transfers between them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sqlglot import exp

from planner.columns.column import Column
from planner.engines import DUCKDB, SPARK, Engine
from planner.relations import Relation, Scan


@dataclass(frozen=True, slots=True)
class Place:
    """A database, or one of the two engines that belong to no connection."""

    engine: Engine = field(compare=False)
    identity: str
    connection: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.engine} ({self.connection})" if self.connection else str(self.engine)


ON_DUCKDB = Place(DUCKDB, "duckdb")
ON_SPARK = Place(SPARK, "spark")


@dataclass(frozen=True, eq=False)
class Stage:
    name: str  # also the table under which later stages see its rows
    place: Place
    relation: Relation
    query: exp.Query
    sql: str
    columns: tuple[Column, ...]  # under the names that the query gives them
    operators: tuple[str, ...]
    inputs: tuple["Stage", ...] = ()  # stages whose rows are sent here
    key_sources: tuple["Stage", ...] = ()  # stages whose join keys are sent here
    attachments: Mapping[str, Scan] = field(default_factory=dict)  # files and REST sources, by their name in the SQL
    estimated_rows: float | None = None


@dataclass(frozen=True, slots=True)
class Reason:
    """Why an operator runs where it does."""

    operator: str
    reason: str
    rewrite: str | None = None


@dataclass(frozen=True, eq=False)
class Plan:
    stages: tuple[Stage, ...]  # each after its inputs
    results: tuple[tuple[Relation, Stage], ...]  # each root (a Write, an Assertion, a preview) and the stage it takes
    reasons: tuple[Reason, ...]
    pushdown: Literal["full", "partial", "none"]

    @property
    def places(self) -> dict[str, Place]:
        """Where each operator ends up."""
        return {operator: stage.place for stage in self.stages for operator in stage.operators}
