"""This module says what a database's catalog must answer for `migrate`, whose DDL comes from the dialect's `ddl`."""

from collections.abc import Collection
from typing import Any, Protocol, runtime_checkable

from planner.facts import Table
from planner.sql.identifiers import Path
from planner.structure.model import TableStructure, TakenNames


class StructureCatalog(Protocol):
    """A module with these functions will do. Each takes one of the connector's sessions, and only reads."""

    def describe(self, session: Any, table: Table) -> TableStructure | None:
        """Returns a table's structure without reading its rows, or None for what only poses as a table."""

    def fitted(self, session: Any, table: TableStructure) -> TableStructure:
        """Gives the columns whose rows tell more than their type the `fitted` type that other databases should see."""

    def taken_names(self, session: Any, schema: Path) -> TakenNames | None:
        """Returns the names in a schema, or None if it is missing. An empty path is the schema of bare names."""

    def other_objects(self, session: Any, schemas: Collection[Path]) -> list[str]:
        """Returns what the schemas hold besides tables and views, such as `function last_day`."""


@runtime_checkable
class HasStructure(Protocol):
    @property
    def structure(self) -> StructureCatalog: ...
