"""The runs that write one target take turns, each from before it reads until it has committed.

A run takes all of its turns at once, in an order that is the same for every run, so none waits for another that waits
for it. A server's lock is held by the very session that writes, so a run that loses its turn can no longer commit.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path as FilePath
from typing import TYPE_CHECKING, Any, Self, cast

from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import split_name
from planner.writes import locks
from planner.writes.lock_requests import LockRequest
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.events import Listener, Message, Path
from workbench.base.locks import FileLock
from workbench.plugin.connector import Connector, Database, Session
from workbench.plugin.sql.database_file import DatabaseFileConnector

if TYPE_CHECKING:
    from workbench.connectors.files.connector import FilesConnector
    from workbench.plugin.registry import Connectors


@dataclass(frozen=True)
class _Turn:
    place: tuple[str, ...]  # the same for every run that writes there, whatever its connection is called
    take: Callable[[], None]
    is_shared: bool = False


class TargetLocks:
    """One run's turns. They last until it is left."""

    def __init__(
        self, connectors: Connectors, state_dir: FilePath, cancellation: Cancellation, listener: Listener, path: Path
    ) -> None:
        self.connectors, self.state_dir, self.cancellation = connectors, state_dir, cancellation
        self.listener, self.path = listener, path
        self._resources = ExitStack()
        self._sessions: dict[str, Session] = {}  # by the system's identity
        self._are_taken = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._resources.__exit__(*error)

    def take(self, claims: Sequence[LockRequest]) -> None:
        """Waits for every target of the run. A second call does nothing."""
        if self._are_taken or not claims:
            return
        self._are_taken = True
        turns: dict[tuple[str, ...], _Turn] = {}
        wanted = [turn for claim in dict.fromkeys(claims) for turn in self._turns_of(claim)]
        for turn in sorted(wanted, key=lambda turn: (turn.place, turn.is_shared)):
            if turns.setdefault(turn.place, turn) is turn:
                turn.take()

    def session(self, database: Database, resources: ExitStack) -> Session:
        """The session to write with. If it holds no turn, it is closed with `resources`."""
        if not locks.has_named_locks(database.system().dialect):
            return resources.enter_context(database.session(self.cancellation))
        if (identity := database.system().identity) not in self._sessions:
            self._sessions[identity] = self._resources.enter_context(database.session(self.cancellation))
        return self._sessions[identity]

    def _turns_of(self, claim: LockRequest) -> list[_Turn]:
        connector = self.connectors[claim.connection]
        system, table = connector.system(), split_name(claim.entity) or ("",)
        if system.dialect and locks.has_named_locks(system.dialect):
            return self._on_server(claim, cast(Database, connector), system.dialect, table)
        if system.kind == "rest":  # which is no target, as planning will say
            return []
        name = table[-1] if system.dialect else posixpath.normpath(claim.entity)
        place = (system.identity, name.casefold())
        return [_Turn(place, partial(self._lock_file, claim, connector, name))]

    def _on_server(self, claim: LockRequest, database: Database, dialect: Dialect, table: Sequence[str]) -> list[_Turn]:
        session = self.session(database, self._resources)

        def lock(path: Sequence[str], shared: bool) -> None:
            if session.fetch(to_sql(locks.lock_name(path, dialect, wait=False, shared=shared), dialect)):
                self._say_waiting(path[-1])
                if session.fetch(to_sql(locks.lock_name(path, dialect, shared=shared), dialect)):
                    message = f"the server ended the wait for another run that writes '{path[-1]}'"
                    raise RunError(message, "Run it again.")

        turns, written = [], [tuple(table)]
        for each in written:  # The list grows by the tables of each view.
            for server, *path, kinship in session.fetch(to_sql(locks.find_tables(each, dialect), dialect)):
                is_shared = kinship == locks.Kinship.PARENT
                turns.append(_Turn((server, *map(str.casefold, path)), partial(lock, path, is_shared), is_shared))
                bases = [tuple(path)] if kinship == locks.Kinship.BASE else []
                if kinship == locks.Kinship.ITSELF and (view := locks.find_view(path, dialect)):
                    bases = [base for (text,) in session.fetch(to_sql(view, dialect)) for base in locks.bases_in(text)]
                written += (base for base in bases if base not in written)
        return turns

    def _lock_file(self, claim: LockRequest, connector: Connector, name: str) -> None:
        """The file lies beside the target where that is on this machine, so that other workspaces find it too."""
        folder: FilePath | None = None
        if isinstance(connector, DatabaseFileConnector):
            folder, name = connector.path.parent, f"{connector.path.name} {name}"
        elif not isinstance(connector, Database):
            folder = cast("FilesConnector", connector).local(".")
        key = locks.digest([name] if folder else [connector.system().identity, name]).hex()
        file = (folder or self.state_dir) / f".workbench-turn-{key}"
        say = partial(self._say_waiting, claim.entity)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            self._resources.enter_context(FileLock(file).held(self.cancellation, say))
        except OSError as error:
            message = f"cannot write to the files of {claim.connection}: {error.strerror}: {file.parent}"
            raise RunError(message) from None
        if not isinstance(connector, Database):  # A remote store's lease keeps out other machines.
            lease = cast("FilesConnector", connector).lease(locks.digest([name]).hex(), self.cancellation, say)
            self._resources.enter_context(lease)

    def _say_waiting(self, entity: str) -> None:
        self.listener(Message(self.path, f"another run is using '{entity}', so this one waits for its turn"))
