"""This module declares what the history needs of the database that holds it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from workbench.base.state_store import StateStore

Rows = Sequence[tuple[Any, ...]]


class Statement(NamedTuple):
    """SQL that every store takes. A `?` stands for a value, and a table's name is in braces, as in `{runs}`."""

    sql: str
    values: Sequence[Any] = ()


class StateDatabase(StateStore, ABC):
    """A store that also has the tables `runs`, `steps`, `logs` and `state`. Several threads may use it at once."""

    @abstractmethod
    def fetch(self, sql: str, *values: Any) -> Rows: ...

    @abstractmethod
    def change(self, *statements: Statement) -> None:
        """Runs the statements in one transaction. They may run twice, if the answer to the first attempt is lost."""

    @abstractmethod
    def on_conflict(self, key: Sequence[str]) -> str:
        """Returns the words between an INSERT and the assignments for a row whose key is there already."""

    @abstractmethod
    def flush(self) -> None:
        """Makes all that was saved outlast a loss of power too."""

    @abstractmethod
    def close(self) -> None:
        """Closes the connection, which opens again on the next use."""

    def upsert(self, table: str, key: Sequence[str], row: Mapping[str, Any]) -> Statement:
        others = {name: value for name, value in row.items() if name not in key}
        insert = f"INSERT INTO {{{table}}} ({', '.join(row)}) VALUES ({markers(row)})"
        assignments = ", ".join(f"{name} = ?" for name in others)
        return Statement(f"{insert} {self.on_conflict(key)} {assignments}", (*row.values(), *others.values()))


def markers(values: Sequence[Any] | Mapping[str, Any]) -> str:
    return ", ".join("?" * len(values))


def storable(value: Any) -> Any:
    """Replaces what a server would refuse in a text: NUL, and the bytes of a file's name that are not UTF-8."""
    return value.encode(errors="replace").decode().replace("\0", "\ufffd") if isinstance(value, str) else value
