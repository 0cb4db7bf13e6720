"""This module defines the lasting identity of a source's database, and an incremental source's questions about it."""

from collections.abc import Mapping
from dataclasses import dataclass

from planner.facts import Answer, Entity, Question


class StateQuestion(Question[Answer]):
    """The base of an incremental source's questions about its own system, and about its targets' ledgers."""


@dataclass(frozen=True)
class Origin:
    """A database's identity that holds no secret, does not depend on the user, and outlasts a restart."""

    database: str  # This is a database's name, the path of a file or folder, or an API's address.
    schema: str = ""  # A table that names no schema is in this one.
    server: str = ""  # A server shares this with its physical replicas, and with any other copy of its files.
    address: str = ""
    instance: str = ""  # No other server has this, but a restart may change it.

    def is_on_the_server_of(self, other: "Origin") -> bool:
        return self.server == other.server and (self.address == other.address or self.instance == other.instance)


@dataclass(frozen=True)
class OriginOf(StateQuestion[Origin]):
    connection: str


@dataclass(frozen=True)
class LastIdOf(StateQuestion[int | None]):
    """The last number that a column's sequence has given. It is None if there is none, or it cannot be seen."""

    connection: str
    path: tuple[str, ...]
    column: str


@dataclass(frozen=True)
class StorageOf(StateQuestion[str]):
    """A text that changes when a table is truncated, rewritten or made anew. It is empty where it cannot be seen."""

    connection: str
    path: tuple[str, ...]


@dataclass(frozen=True)
class FilesOf(StateQuestion[Mapping[str, str]]):
    """The paths of the files that an entity stands for, each with a text that changes when the file is written."""

    entity: Entity
