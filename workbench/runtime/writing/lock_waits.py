"""Changes a table's definition without holding up its readers.

A server queues new readers behind a change that waits for an old one. So the change waits only briefly, lets them
through, and tries again.
"""

from collections.abc import Sequence

from planner.writes import tables
from planner.writes.sql import Tree
from workbench.base.cancellation import Cancellation
from workbench.base.events import Message
from workbench.plugin.connector import DatabaseError
from workbench.runtime.writing.staging import StagedLoad

_TIMED_OUT = ("55P03", "1205")
_FIRST_WAIT, _LONGEST_WAIT = 0.1, 0.5  # in seconds


def run_giving_way(staging: StagedLoad, statement: Tree, cancellation: Cancellation) -> None:
    target, wait = staging.target, _FIRST_WAIT
    while True:
        before, after, undo = tables.waiting_briefly(wait, staging.dialect)
        try:
            staging.run([*before, statement, *after])
            return
        except DatabaseError as error:
            if error.code not in _TIMED_OUT:
                raise
        staging.run(undo)
        if wait == _FIRST_WAIT:
            text = f"the definition of '{target.load.entity}' must change, which waits until its readers have finished"
            target.listener(Message(target.path, text))
        cancellation.sleep(4 * wait)
        wait = min(2 * wait, _LONGEST_WAIT)


def lock_out_readers(stagings: Sequence[StagedLoad], cancellation: Cancellation) -> None:
    """Where a change keeps its lock until the commit, takes the locks of all the tables to change in one attempt."""
    paths = [staging.target.load.table.path for staging in stagings if not staging.target.load.table.is_foreign]
    if paths and (statements := tables.lock_for_altering(paths, stagings[0].dialect)):
        *patient, exclusive = statements
        stagings[0].run(patient)
        run_giving_way(stagings[0], exclusive, cancellation)
