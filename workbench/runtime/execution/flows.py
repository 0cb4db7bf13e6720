"""This module answers the planner's questions about the workspace's other flows."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from planner.operators.questions import WritersOf
from planner.operators.target import TargetOperator
from planner.sql.identifiers import split_name
from workbench.base.errors import DefinitionError

if TYPE_CHECKING:
    from planner.flow import Flow


class FlowCatalog(Protocol):
    def flow(self, name: str) -> Flow: ...

    def names(self, kind: Literal["flow"]) -> list[str]: ...

    def file(self, path: str) -> Path: ...


def writers_of(question: WritersOf, flows: FlowCatalog) -> tuple[str, ...]:
    def table(entity: str) -> str:
        """Returns the table's name without its schema, since a flow may name it either way."""
        return (entity, *split_name(entity))[-1].casefold()

    found = []
    for name in flows.names("flow"):
        with suppress(DefinitionError):  # A flow that cannot be read writes nothing.
            targets = (each for each in flows.flow(name).operators.values() if isinstance(each, TargetOperator))
            own = (each for each in targets if each.connection == question.connection)
            found += [name for each in own if table(each.entity) == table(question.entity)]
    return tuple(found)
