"""This module cuts the HTTP connections of a store's call that goes on after a cancel.

The call is not left behind on a thread, because its retries could change the store after the run has ended.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from workbench.base.cancellation import grace_after_cancel
from workbench.base.errors import Canceled
from workbench.base.sockets import shut_down
from workbench.connectors.files.stores import remote

_CURRENT: ContextVar["StoreCall | None"] = ContextVar("store call", default=None)


class StoreCall:
    """One operation of a store, which may send several requests from several threads."""

    def __init__(self) -> None:
        self.is_aborted = False
        self.connections: set[Any] = set()

    def join(self, *_: object) -> None:
        """Makes the next request of this thread a part of the call."""
        _CURRENT.set(self)
        raise_if_aborted()

    def abort(self) -> None:
        self.is_aborted = True
        for connection in list(self.connections):
            if connection.call is self and connection.line:  # The pool may have lent it to another call since.
                shut_down(connection.line.fileno())


@contextmanager
def abortable_call() -> Iterator[StoreCall]:
    token = _CURRENT.set(call := StoreCall())
    try:
        with grace_after_cancel(remote.PATIENCE_SECONDS, call.abort):
            yield call
    except Exception:
        raise_if_aborted()
        raise
    finally:
        _CURRENT.reset(token)


def raise_if_aborted(*_: object, **__: object) -> None:
    """A client calls this before each request, so that it does not retry an aborted one."""
    if (call := _CURRENT.get()) and call.is_aborted:
        raise Canceled from None


def make_abortable(pool: Any) -> None:
    """Makes a urllib3 pool, or a class of pools, record its connections in the current call."""
    if not issubclass(pool.ConnectionCls, _Tracked):
        pool.ConnectionCls = _tracked(pool.ConnectionCls)


class _Tracked:
    call: StoreCall | None = None
    line: Any = None  # The connection forgets its socket while a last reply is still being read from it.

    def connect(self: Any) -> None:
        super().connect()  # type: ignore[misc]
        self.line = self.sock

    def request(self: Any, *arguments: Any, **options: Any) -> Any:
        self.call = _CURRENT.get()
        if self.call:
            self.call.connections.add(self)
        raise_if_aborted()
        return super().request(*arguments, **options)  # type: ignore[misc]


@cache
def _tracked(connection: type) -> type:
    return type(connection.__name__, (_Tracked, connection), {})
