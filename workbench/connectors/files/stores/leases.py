"""This module keeps locks in a remote store, so that runs on different machines wait for each other."""

import random
import secrets
import threading
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from typing import NamedTuple

from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, RunError
from workbench.connectors.files.stores.base import HIDDEN
from workbench.connectors.files.stores.remote import RemoteStore

_RENEWAL, _EXPIRY, _POLL_SECONDS = 10.0, 60.0, 0.25  # These are seconds.


class HeldLock(NamedTuple):
    version: str
    content: str


class LockingStore(RemoteStore):
    """A lock is written only on a condition, and renewed while it is held. It expires when the renewals stop."""

    def __init__(self) -> None:
        self._lost_locks: set[str] = set()

    @abstractmethod
    def _read_lock(self, path: str) -> HeldLock | None: ...

    @abstractmethod
    def _write_lock(self, path: str, content: str, replacing: str | None) -> str:
        """Returns the new version. Raises FileExistsError or FileNotFoundError if the lock is not as expected."""

    def _renew_lock(self, path: str, content: str, version: str) -> str:
        return self._write_lock(path, content, version)

    @abstractmethod
    def _remove_lock(self, path: str, version: str) -> None: ...

    @contextmanager
    def exclusive(
        self, name: str, owner: str, cancellation: Cancellation, on_wait: Callable[[], object]
    ) -> Iterator[None]:
        path, released = f"{HIDDEN}/{name}", threading.Event()
        version = self._take_lock(path, owner, cancellation, on_wait)

        def renew() -> None:
            nonlocal version
            while not released.wait(_RENEWAL):
                try:
                    version = self._renew_lock(path, _content(owner), version)
                except (OSError, RunError):
                    self._lost_locks.add(path)
                    return

        renewer = threading.Thread(target=copy_context().run, args=(renew,), name="lock renewal", daemon=True)
        renewer.start()
        try:
            yield
        finally:
            released.set()
            renewer.join()
            if path not in self._lost_locks:
                with suppress(OSError, Canceled):  # A lock that stays behind expires.
                    self._remove_lock(path, version)
            self._lost_locks.discard(path)

    def _check_locks(self) -> None:
        """Every change to the store calls this first."""
        if self._lost_locks:
            raise OSError("the lock on the folder could not be renewed, so another run may be writing there")

    def _take_lock(self, path: str, owner: str, cancellation: Cancellation, on_wait: Callable[[], object]) -> str:
        """Takes the lock from the owner's own dead run at once, and from another's once it is no longer renewed."""
        seen, since, replacing = None, 0.0, None
        while True:
            try:
                return self._write_lock(path, _content(owner), replacing)
            except (FileExistsError, FileNotFoundError) as error:
                if replacing is None and isinstance(error, FileNotFoundError):  # The folder itself cannot be made.
                    raise
            held, replacing = self._read_lock(path), None
            if held and (held.content.startswith(f"{owner} ") or (held == seen and time.monotonic() - since > _EXPIRY)):
                replacing = held.version
                continue
            if held and held != seen:
                if seen is None:
                    on_wait()
                seen, since = held, time.monotonic()
            cancellation.sleep(_POLL_SECONDS * random.random())  # Two runs that collide then drift apart.


def _content(owner: str) -> str:
    """The random part gives each renewal a version of its own."""
    return f"{owner} {secrets.token_hex(8)}"
