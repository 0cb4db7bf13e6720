"""This module keeps a run's waits for locks from holding up other programs, and from waiting on them for long.

A server queues new readers behind an ALTER TABLE that waits for an old one. So the statement waits only briefly, lets
them through, and tries again.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from planner.sql.expressions.render import to_sql
from planner.writes.sql import Tree
from planner.writes.statements import Writes
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.base.events import Message
from workbench.plugin.connector import DatabaseError, Session
from workbench.runtime.writing.staging import StagedLoad
from workbench.runtime.writing.value_checks import has_code

_FIRST_WAIT, _LONGEST_WAIT = 0.1, 0.5  # These are seconds.


class SourceIsBusy(RunError):
    """The run has written nothing, and starts again with a plan that reads the rows and sends them back."""

    def __init__(self) -> None:
        super().__init__("another transaction holds rows of the source, so they are read out and sent back")


@contextmanager
def giving_way_to_writers(session: Session, writes: Writes) -> Iterator[None]:
    """Surrounds a copy that would wait for the source's open transactions, as a plain read does not."""
    if limit := writes.limit_row_waits():
        session.execute(to_sql(limit, writes.dialect))
    try:
        yield
    except DatabaseError as error:
        raise SourceIsBusy() if has_code(error, writes.lock_timeout_codes) else error from None
    finally:
        with suppress(RunError):  # The connection may be gone.
            if reset := writes.reset_row_waits():
                session.execute(to_sql(reset, writes.dialect))


def run_giving_way(staging: StagedLoad, statement: Tree, cancellation: Cancellation) -> None:
    target, writes, wait = staging.target, staging.writes, _FIRST_WAIT
    while True:
        before, after, undo = (map(writes.command, texts) for texts in writes.wait_briefly(wait))
        try:
            staging.run([*before, statement, *after])
            return
        except DatabaseError as error:
            if not has_code(error, writes.lock_timeout_codes):
                raise
        staging.run(undo)
        if wait == _FIRST_WAIT:
            text = f"the definition of '{target.load.entity}' must change, which waits until its readers have finished"
            target.listener(Message(target.path, text))
        cancellation.sleep(4 * wait)
        wait = min(2 * wait, _LONGEST_WAIT)


def lock_out_readers(stagings: Sequence[StagedLoad], cancellation: Cancellation) -> None:
    """Locks all the tables that are to be altered in one attempt, where ALTER TABLE keeps its lock until the commit."""
    paths = [staging.target.load.table.path for staging in stagings if not staging.target.load.table.is_foreign]
    if paths and (statements := stagings[0].writes.lock_for_altering(paths)):
        *patient, exclusive = statements
        stagings[0].run(patient)
        run_giving_way(stagings[0], exclusive, cancellation)
