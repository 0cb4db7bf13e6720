"""This module is the one way to answer "did it commit?" after a crash or a lost connection.

A commit that changes a ledger is its own evidence, since the ledger changes with the rows. Any other commit runs
inside `recorded_commit`, which keeps its state where the next attempt looks: in a flow's receipt or in a step's
history. A commit that cannot tell its outcome raises InDoubt, and its state then stays in doubt.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from workbench.base.errors import InDoubt, WorkbenchError

if TYPE_CHECKING:
    from workbench.plugin.connector import Session


class CommitState(StrEnum):
    IN_DOUBT = "committing"
    COMMITTED = "committed"


@runtime_checkable
class ReportsCommits(Protocol):
    """A session whose server can later say how a transaction has ended."""

    def transaction_id(self) -> int | None:
        """Returns the id of the open transaction, or None if it has written nothing."""

    def has_committed(self, transaction_id: int) -> bool | None:
        """Returns None if the server does not know."""


@contextmanager
def recorded_commit(
    record: Callable[[CommitState | None], object], failures: type[BaseException] = WorkbenchError
) -> Iterator[None]:
    """Records the doubt first, so that a kill leaves it behind. One of `failures` clears it, unless it is InDoubt."""
    record(CommitState.IN_DOUBT)
    try:
        yield
    except failures as error:
        if not isinstance(error, InDoubt):
            record(None)
        raise
    record(CommitState.COMMITTED)


def commit_session(session: Session) -> None:
    """Commits on a server. A commit that was refused raises its error, and one that got no answer raises InDoubt."""
    from workbench.plugin.connector import DatabaseError  # It loads the planner, which many pipelines never need.

    try:
        session.commit()
    except DatabaseError:
        try:
            session.ping()
        except DatabaseError:
            raise InDoubt("the connection was lost during the commit") from None
        raise
