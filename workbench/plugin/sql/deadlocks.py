"""This module notices a deadlock that no server can see, because one of its links lies in this program.

A run's reader holds a table, another program's TRUNCATE or ALTER TABLE waits for it, and the run's second connection
queues behind that statement. The reader then waits for the second connection, for ever.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from workbench.plugin.sql.session import SqlSession

REASON = "another program waits to truncate or alter a table that this run needs twice, so the run has given way"


@dataclass(frozen=True, eq=False)
class OpenReader:
    session: SqlSession
    queries: Sequence[str]


_READERS: ContextVar[list[OpenReader] | None] = ContextVar("open readers", default=None)


@contextmanager
def one_run() -> Iterator[None]:
    """The sessions that are used within the block may wait for each other."""
    token = _READERS.set([])
    try:
        yield
    finally:
        _READERS.reset(token)


def readers_of_this_run() -> list[OpenReader]:
    readers = _READERS.get()
    return [] if readers is None else readers


@contextmanager
def reading(session: SqlSession, queries: Sequence[str]) -> Iterator[None]:
    (readers := readers_of_this_run()).append(reader := OpenReader(session, queries))
    try:
        yield
    finally:
        readers.remove(reader)
