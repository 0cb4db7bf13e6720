"""The runs that write one target take turns, each from before it reads until it has committed.

A run takes all of its locks at once, in an order that is the same for every run, so none waits for another that waits
for it. A server's lock is held by the very session that writes, so a run that loses the lock can no longer commit.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self, cast

from planner.sql.dialect import Dialect
from planner.sql.expressions.render import to_sql
from planner.sql.identifiers import split_name
from planner.targets.lock_requests import LockRequest
from planner.writes.sql import Tree, name_digest
from planner.writes.statements import NamedLocks, Relationship, has_named_locks
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.events import Listener, Message, Path
from workbench.base.locks import FileLock
from workbench.base.state_store import StateStore
from workbench.plugin.connector import Connector, Database, Session
from workbench.plugin.sink import Writable
from workbench.plugin.sql.database_file import DatabaseFileConnector

if TYPE_CHECKING:
    from workbench.plugin.registry import Connectors


@dataclass(frozen=True)
class _Lock:
    place: tuple[str, ...]  # This is equal for all runs that write there, whatever their connections are called.
    take: Callable[[], None]
    is_shared: bool = False


class TargetLocks:
    """One run's locks on its targets, which last until the block is left."""

    def __init__(
        self, connectors: Connectors, state: StateStore, cancellation: Cancellation, listener: Listener, path: Path
    ) -> None:
        self.connectors, self.state, self.cancellation = connectors, state, cancellation
        self.listener, self.path = listener, path
        self._resources = ExitStack()
        self._sessions: dict[str, Session] = {}  # The keys are the systems' identities.
        self._are_taken = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._resources.__exit__(*error)

    def take(self, requests: Sequence[LockRequest]) -> None:
        """Waits for every target of the run. A second call does nothing."""
        if self._are_taken or not requests:
            return
        self._are_taken = True
        needed: dict[tuple[str, ...], _Lock] = {}
        wanted = [each for request in dict.fromkeys(requests) for each in self._locks_for(request)]
        for each in sorted(wanted, key=lambda each: (each.place, each.is_shared)):
            if needed.setdefault(each.place, each) is each:
                each.take()

    def session(self, database: Database, resources: ExitStack) -> Session:
        """Returns the session to write with. One that holds no lock is closed with `resources`."""
        if not has_named_locks(database.system().dialect):
            return resources.enter_context(database.session(self.cancellation))
        if (identity := database.system().identity) not in self._sessions:
            self._sessions[identity] = self._resources.enter_context(database.session(self.cancellation))
        return self._sessions[identity]

    def _locks_for(self, request: LockRequest) -> list[_Lock]:
        connector = self.connectors[request.connection]
        system, table = connector.system(), split_name(request.entity) or ("",)
        if (dialect := system.dialect) and dialect.writes and (locks := dialect.writes.named_locks):
            return self._on_server(cast(Database, connector), dialect, locks, table)
        if not isinstance(connector, Database | Writable):  # Planning will say that it cannot be a target.
            return []
        name = table[-1] if system.dialect else posixpath.normpath(request.entity)
        place = (system.identity, name.casefold())
        return [_Lock(place, partial(self._lock_file, request, connector, name))]

    def _on_server(self, database: Database, dialect: Dialect, locks: NamedLocks, table: Sequence[str]) -> list[_Lock]:
        session = self.session(database, self._resources)

        def fetch(query: Tree) -> list[Any]:
            return session.fetch(to_sql(query, dialect))

        def lock(path: Sequence[str], shared: bool) -> None:
            if fetch(locks.lock(path, wait=False, shared=shared)):
                self._say_waiting(path[-1])
                if fetch(locks.lock(path, shared=shared)):
                    message = f"the server ended the wait for another run that writes '{path[-1]}'"
                    raise RunError(message, "Run it again.")

        needed, written = [], [tuple(table)]
        for each in written:  # The list grows by the tables of each view.
            for server, *path, relationship in fetch(locks.find_related(each)):
                is_shared = relationship == Relationship.PARENT
                needed.append(_Lock((server, *map(str.casefold, path)), partial(lock, path, is_shared), is_shared))
                bases = [tuple(path)] if relationship == Relationship.BASE else []
                bases += locks.view_bases(path, fetch) if relationship == Relationship.ITSELF else []
                written += (base for base in bases if base not in written)
        return needed

    def _lock_file(self, request: LockRequest, connector: Connector, name: str) -> None:
        """The file lies beside the target where that is on this machine, so that other workspaces find it too."""
        sink = connector.sink(request.entity) if isinstance(connector, Writable) else None
        folder = sink.lock_folder if sink else None
        if isinstance(connector, DatabaseFileConnector):
            folder, name = connector.path.parent, f"{connector.path.name} {name}"
        key = name_digest([name] if folder else [connector.system().identity, name]).hex()
        lock = FileLock(folder / f".workbench-turn-{key}") if folder else self.state.lock(f"turn-{key}")
        say = partial(self._say_waiting, request.entity)
        try:
            (folder := folder or self.state.folder).mkdir(parents=True, exist_ok=True)
            self._resources.enter_context(lock.held(self.cancellation, say))
        except OSError as error:
            message = f"cannot write to the files of {request.connection}: {error.strerror}: {folder}"
            raise RunError(message) from None
        if sink:
            self._resources.enter_context(sink.lease(name_digest([name]).hex(), self.cancellation, say))

    def _say_waiting(self, entity: str) -> None:
        self.listener(Message(self.path, f"another run is using '{entity}', so this one waits for its turn"))
