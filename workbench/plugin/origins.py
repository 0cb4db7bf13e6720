"""This module holds the optional abilities that let an incremental source recognise its database and keep state."""

from pathlib import Path
from typing import Protocol, runtime_checkable

from planner.incremental.origin import Origin
from workbench.plugin.connector import Connector


@runtime_checkable
class HasOrigin(Protocol):
    def origin(self) -> Origin: ...


@runtime_checkable
class HasSequences(Protocol):
    def last_id(self, path: tuple[str, ...], column: str) -> int | None:
        """Returns the last number that the column's sequence has given, if it has one and the user may see it."""

    def storage_of(self, path: tuple[str, ...]) -> str:
        """Returns a text that changes when the table is truncated, rewritten or made anew, if the user may see that."""


@runtime_checkable
class PlacesOwnTables(Protocol):
    def place_for(self, table: str, comment: str) -> tuple[str, ...]:
        """Returns the path for one of the workbench's own tables, in a schema where the user may write.

        Outside the default schema the table is created with `comment`, by which it is found again.
        """


def origin_of(connector: Connector, root: Path) -> Origin:
    """Returns a connector's origin. A file in the workspace is known by its place there, as in another checkout."""
    if isinstance(connector, HasOrigin):
        return connector.origin()
    return Origin(connector.system().identity.replace(f":{root.resolve()}", ":.", 1))
