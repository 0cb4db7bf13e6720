"""What the planner must be told about the world. It asks; the workbench fetches the answers and plans again."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Generic, Literal, TypeVar, cast

from planner.columns.column import Column, NativeType
from planner.diagnostics import Diagnostic, Problem
from planner.sql.dialect import Dialect
from planner.types import DataType

Answer = TypeVar("Answer")


class Guarantee(StrEnum):
    """What a failed run may leave changed on one connection."""

    TRANSACTION = "transaction"  # All targets and the ledger change together, or none does.
    TABLE = "table"  # Each target changes wholly or not at all, and the ledger commits with one target.
    NONE = "none"  # A target may keep some of the rows.


@dataclass(frozen=True, slots=True)
class SinkCapabilities:
    modes: frozenset[str]  # A target may use these load modes.
    guarantee: Guarantee


TRANSACTIONAL = SinkCapabilities(frozenset(("append", "overwrite", "merge", "scd2")), Guarantee.TRANSACTION)


@dataclass(frozen=True, slots=True)
class System:
    """What a connection leads to."""

    kind: Literal["database", "files", "tables", "rest"]
    identity: str  # equal for two connections to one database as one user; holds no secret
    dialect: Dialect | None = None  # of a database
    sink: SinkCapabilities | None = None  # A database's dialect declares this instead. Others are read-only without it.


@dataclass(frozen=True, slots=True)
class Entity:
    """A table, a query in the database's own SQL, a pattern of files or a REST path."""

    connection: str
    name: str | None = None
    query: str | None = None
    reading: Hashable = None  # for files and REST: a planner.formats.Reading

    def __str__(self) -> str:
        return f"{self.connection}: {self.name or 'query'}"


@dataclass(frozen=True, slots=True)
class TableColumn:
    name: str
    type: DataType
    nullable: bool = True
    native: NativeType | None = None
    has_default: bool = False
    generated: bool = False  # the database computes it and takes no value
    distinct: float | None = None  # estimated number of values
    inferred: bool = False  # its values are read from text, which may spell them in any way
    from_json: bool = False  # its type cannot tell all that the JSON did, such as an absent key from a null
    is_identity: bool = False  # it is `generated` only in that the database numbers the rows

    def scanned(self) -> Column:
        return Column(self.name, self.type, self.nullable, self.native)


@dataclass(frozen=True, slots=True)
class ForeignKey:
    path: tuple[str, ...]  # of the child table
    columns: tuple[str, ...]  # in the child
    referenced: tuple[str, ...]
    root: tuple[str, ...] = ()  # of the partitioned table, where the child is one of its partitions


@dataclass(frozen=True, slots=True)
class Table:
    path: tuple[str, ...]  # the exact, unquoted parts of its name; none for a query or files
    columns: tuple[TableColumn, ...]
    rows: float | None = None  # estimated, from statistics
    size: int | None = None  # estimated, in bytes
    primary_key: tuple[str, ...] = ()
    unique_keys: tuple[tuple[str, ...], ...] = ()
    referenced_by: tuple[ForeignKey, ...] = ()
    transactional: bool = True
    is_view: bool = False
    is_foreign: bool = False  # its rows are on another server
    ancestors: tuple[tuple[str, ...], ...] = ()  # the paths of the tables whose rows include its own, as a partition's


class Question(Generic[Answer]):
    """Base of the frozen requests that are the keys of `Facts`."""


@dataclass(frozen=True)
class SystemOf(Question[System]):
    connection: str


@dataclass(frozen=True)
class TableOf(Question[Table | None]):
    """None where the entity does not exist."""

    entity: Entity


@dataclass(frozen=True)
class EntitiesOf(Question[tuple[str, ...]]):
    connection: str


@dataclass(frozen=True)
class RowsOf(Question[float | None]):
    """The database's estimate for a query, which is not run."""

    connection: str
    sql: str


@dataclass(frozen=True)
class SparkColumnsOf(Question[tuple[TableColumn, ...]]):
    """The columns that Spark's analyzer gives a query over tables of these names and columns."""

    query: str
    tables: tuple[tuple[str, tuple[TableColumn, ...]], ...]


class Missing(Exception):
    """Planning cannot go on until these questions are answered."""

    def __init__(self, *questions: Question[Any]) -> None:
        super().__init__(questions)
        self.questions = questions


@dataclass
class Facts:
    """Answers so far. A question that could not be answered holds the diagnostic that says why."""

    answers: dict[Question[Any], Any] = field(default_factory=dict)
    fetch: Callable[[Sequence[Question[Any]]], None] | None = None  # With it, planning waits instead of starting again.

    def __getitem__(self, question: Question[Answer]) -> Answer:
        self.require(question)
        answer = self.answers[question]
        if isinstance(answer, Diagnostic) and answer.file:  # the fault is in another file, which the message keeps
            raise Problem(str(replace(answer, fix=None)), answer.fix)
        if isinstance(answer, Diagnostic):
            raise Problem(answer.message, answer.fix, field=answer.field, choices=answer.choices)
        return cast(Answer, answer)

    def require(self, *questions: Question[Any]) -> None:
        """Asks for several facts at once, so that they are fetched side by side."""
        if unanswered := [question for question in questions if question not in self.answers]:
            if self.fetch is None:
                raise Missing(*unanswered)
            self.fetch(unanswered)
