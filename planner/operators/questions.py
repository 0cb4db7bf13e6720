"""This module defines what operators ask of the workbench, beyond the tables and systems of `planner.facts`."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from planner.facts import Question
from planner.fingerprint import fingerprint
from planner.relations import Relation

if TYPE_CHECKING:
    from planner.flow import Flow  # noqa: F401 (ruff does not look inside Question["Flow"])


@dataclass(frozen=True)
class FlowNamed(Question["Flow"]):
    name: str


@dataclass(frozen=True)
class RowsIn(Question[tuple[tuple[Any, ...], ...]]):
    """The rows of a relation, which is run for them."""

    relation: Relation = field(compare=False)
    key: Hashable  # The same relation has the same key in another pass, where its columns have other ids.

    @classmethod
    def of(cls, relation: Relation) -> RowsIn:
        return cls(relation, fingerprint(relation))


@dataclass(frozen=True)
class CodeIn(Question[bytes | None]):
    """The code in a file of the workspace, which is read and not run. The answer is None if there is no file."""

    path: str


@dataclass(frozen=True)
class WritersOf(Question[tuple[str, ...]]):
    """The names of the workspace's flows, once for each of their targets that may write this entity."""

    connection: str
    entity: str


@dataclass(frozen=True)
class LogicOf(Question[dict[str, str]]):
    """A ledger's records of the logic that a source's rows were loaded by, for each target."""

    connection: str
    stream: str
    table: str = ""  # This lake table holds the ledger.
