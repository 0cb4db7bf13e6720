"""This module gives each table one name, however flows spell it and through whichever connection they reach it."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from planner.diagnostics import Problem
from planner.facts import Entity, Question, TableOf
from planner.incremental.origin import Origin, OriginOf
from planner.sql.dialect import Dialect
from planner.sql.identifiers import spell_name, split_name
from planner.table_uses import TableUse
from workbench.plugin.discovery import PLUGINS
from workbench.project.connections import Connections

Ask = Callable[[Question[Any]], Any]  # It answers None where a server cannot be asked.


@dataclass(frozen=True, order=True)
class TableName:
    """A table, a view or files. Two names are equal if they are of the same one."""

    key: tuple[str, str]
    connection: str = field(compare=False)
    entity: str = field(compare=False)
    is_path: bool = field(default=False, compare=False)  # It may be a pattern or a folder.

    def __str__(self) -> str:
        return f"{self.connection}.{self.entity}"

    def overlaps(self, written: TableName) -> bool:
        """Tells whether reading this may read what is written there, as a pattern or a folder reads its files."""
        if not (self.is_path and written.is_path) or self.key[0] != written.key[0]:
            return self == written
        read, parts = self.key[1].split("/"), written.key[1].split("/")
        if "**" in read:
            read = read[: read.index("**")]
        return all(name == pattern or fnmatchcase(name, pattern) for name, pattern in zip(parts, read, strict=False))


class TableNames:
    """It asks a server only about spellings that may be of one table: with a schema, or on several connections."""

    def __init__(self, connections: Connections, uses: Iterable[TableUse], ask: Ask) -> None:
        self._connections, self._ask = connections, ask
        self._writers: dict[str, list[TableUse]] = defaultdict(list)  # The key is a table's own name.
        self._names: dict[tuple[str, str], TableName] = {}
        self._spellings: dict[TableName, TableName] = {}
        self._origins: dict[str, Origin | None] = {}
        written = [use for use in uses if use.writes]
        self._folders = {use.connection for use in written if not dialect_of(connections, use.connection)}
        for use in written:
            self._writers[(use.entity, *split_name(use.entity))[-1].casefold()].append(use)
        for use in written:  # A table is shown as the flow that writes it spells it.
            self.of(use.connection, use.entity)

    def of(self, connection: str, entity: str) -> TableName:
        if (connection, entity) not in self._names:
            dialect = dialect_of(self._connections, connection)
            name = self._table(connection, entity, dialect) if dialect else self._path(connection, entity)
            self._names[connection, entity] = self._spellings.setdefault(name, name)
        return self._names[connection, entity]

    def _table(self, connection: str, entity: str, dialect: type[Dialect]) -> TableName:
        *qualifiers, table = split_name(entity) or (entity,)
        alike = [use for use in self._writers.get(table.casefold(), ()) if use.connection != connection]
        home = min([connection, *(use.connection for use in alike if self._are_one(connection, use.connection))])
        schema = qualifiers[-1] if qualifiers else self._found_in(connection, table)
        schema = schema or (self._default_schema(connection, dialect) if home != connection else "")
        is_default = not schema or schema.casefold() == self._default_schema(home, dialect).casefold()
        spelt = spell_name((table,) if is_default else (schema, table))
        return TableName((home, spelt.casefold()), home, spelt)

    def _found_in(self, connection: str, table: str) -> str:
        """Returns the schema in which a server finds a bare name, if flows write that name only with a schema."""
        own = [use for use in self._writers.get(table.casefold(), ()) if use.connection == connection]
        if not own or any(len(split_name(use.entity)) == 1 for use in own):
            return ""
        found = self._ask(TableOf(Entity(connection, spell_name((table,)))))
        return found.path[-2] if found and len(found.path) > 1 else ""

    def _are_one(self, connection: str, other: str) -> bool:
        if self._connections.type_of(connection) != self._connections.type_of(other):
            return False
        first, second = self._origin(connection), self._origin(other)
        return bool(first and second and first.database == second.database and first.is_on_the_server_of(second))

    def _default_schema(self, connection: str, dialect: type[Dialect]) -> str:
        origin = self._origin(connection)
        return (origin and origin.schema) or dialect.default_schema

    def _path(self, connection: str, entity: str) -> TableName:
        """Two connections may lead to one folder, or one into the other's."""
        types = map(self._connections.type_of, self._folders)
        origin = self._origin(connection) if self._connections.type_of(connection) in types else None
        system, _, folder = origin.database.partition(":") if origin else (connection, "", "")
        return TableName((system, posixpath.normpath(f"{folder}/{entity}")), connection, entity, is_path=True)

    def _origin(self, connection: str) -> Origin | None:
        if connection not in self._origins:
            self._origins[connection] = self._ask(OriginOf(connection))
        return self._origins[connection]


def dialect_of(connections: Connections, connection: str) -> type[Dialect] | None:
    with suppress(Problem):  # The flows that use the connection report what is wrong with it.
        return PLUGINS[connections.type_of(connection)].dialect
    return None
