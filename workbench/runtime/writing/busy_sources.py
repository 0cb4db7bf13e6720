"""Keeps an incremental run from waiting for the open transactions of a source that shares its target's database."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from workbench.base.errors import RunError
from workbench.plugin.connector import DatabaseError, Session

_TIMED_OUT = "1205"


class SourceIsBusy(RunError):
    """The run has written nothing, and starts again with a plan that reads the rows and sends them back."""

    def __init__(self) -> None:
        super().__init__("another transaction holds rows of the source, so they are read out and sent back")


@contextmanager
def giving_way_to_writers(session: Session) -> Iterator[None]:
    """Surrounds a copy inside InnoDB, which waits for the source's open transactions. A plain read does not."""
    session.execute("SET innodb_lock_wait_timeout = 2")
    try:
        yield
    except DatabaseError as error:
        raise SourceIsBusy() if error.code == _TIMED_OUT else error from None
    finally:
        with suppress(RunError):  # The connection may be gone.
            session.execute("SET innodb_lock_wait_timeout = DEFAULT")
