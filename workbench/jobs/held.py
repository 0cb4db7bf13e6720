"""This module shows what a held run would do, and commits or rejects the run."""

from collections.abc import Callable
from typing import Any, Literal

from planner.diagnostics import Diagnostic
from planner.targets.lock_requests import LockRequest
from planner.writes.load import LedgerEntry
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError, RunError, WorkbenchError
from workbench.base.events import Listener, ignore
from workbench.base.layout import STATE_FOLDER
from workbench.plugin.commits import CommitState
from workbench.project import OpenProject
from workbench.runtime.history import HistoryListener, RunRecord, Status
from workbench.runtime.history.records import COUNTS, now
from workbench.runtime.writing.held_runs import HeldRunStore
from workbench.runtime.writing.ledger import Ledger
from workbench.runtime.writing.locking import TargetLocks
from workbench.runtime.writing.options import WriteOptions
from workbench.runtime.writing.review import HeldReview
from workbench.runtime.writing.writer import Writer

_COMMITS = "held runs"  # This stream of the ledger makes a commit happen only once.


def reviews(workspace: OpenProject, run_id: str) -> dict[str, list[HeldReview]]:
    """Returns the reviews of this run, or of the flows of this pipeline's run, by the id of each held run."""
    return {
        run.id: [target.review for target in _spool(workspace, run).read().targets if target.review]
        for run in _held(workspace, workspace.history.run(run_id))
    }


def commit(
    workspace: OpenProject, run_id: str, listener: Listener = ignore, cancellation: Cancellation | None = None
) -> Any:
    """Commits a run. Returns the flow's RunRecord, or the result of its pipeline, which goes on to its next hold."""
    stop = cancellation or Cancellation()
    run = workspace.history.run(run_id)
    with workspace.reporter.refusals("commit", run.id, run.context):
        return _end(workspace, run_id, lambda run: _commit(workspace, run, listener, stop), "commit", listener, stop)


def reject(workspace: OpenProject, run_id: str, listener: Listener = ignore) -> Any:
    try:
        return _end(workspace, run_id, lambda run: _reject(workspace, run), "reject", listener, Cancellation())
    except RunError as error:
        if error.result is None:
            raise
        return error.result  # A pipeline fails at a rejected step, as was asked.


def _end(
    workspace: OpenProject,
    run_id: str,
    end: Callable[[RunRecord], None],
    ending: Literal["commit", "reject"],
    listener: Listener,
    stop: Cancellation,
) -> Any:
    """A run stays HELD until it has ended, so one that is refused or killed meanwhile can be tried again."""
    history = workspace.history
    outermost = history.outermost(history.run(run_id))
    if not (lock := history.lock(outermost.id)).acquire():
        raise DefinitionError(Diagnostic(f"run {outermost.id} is being worked on by another process"))
    try:
        record = history.run(run_id)
        held = _held(workspace, record)
        if not held and not (record.kind == "pipeline" and record.status is Status.HELD):
            raise DefinitionError(Diagnostic(f"run {record.id} is not held: its status is {record.status}"))
        for run in held:
            history.observer.started(run)
            end(run)
            run.finished, run.error = now(), None
            history.save_run(run)
            HeldRunStore(workspace.state_dir, run.id).discard()
            history.observer.ended(run)
    finally:
        lock.release()
    if outermost.kind == "flow":
        return held[0]
    from workbench.jobs.pipelines import resume

    return resume(
        workspace,
        outermost.id,
        listener=listener,
        cancellation=stop,
        ending=ending if record.id == outermost.id else None,
    )


def _held(workspace: OpenProject, run: RunRecord) -> list[RunRecord]:
    if run.kind == "flow":
        return [run] if run.status is Status.HELD else []
    return [held for child in workspace.history.children(run.id) for held in _held(workspace, child)]


def _spool(workspace: OpenProject, run: RunRecord) -> HeldRunStore:
    """Returns a held run's rows. They stay in the folder in which the run was made, even if the state is shared."""
    if not (spool := HeldRunStore(workspace.state_dir, run.id)).exists:
        message = f"the rows that run {run.id} holds are not in this {STATE_FOLDER}/ folder"
        raise DefinitionError(Diagnostic(message, "Commit it where it was run, or reject it and run it again."))
    return spool


def _committed(workspace: OpenProject, run: RunRecord) -> set[str]:
    """Returns the connections that an earlier commit has written before it was killed or failed."""
    connectors = workspace.runtime(run.context).connectors
    loads = [target.load for target in _spool(workspace, run).read().targets if not target.load.is_ledger]
    ledgers = {load.connection: Ledger(connectors[load.connection], load.entity) for load in loads}
    return {name for name, ledger in ledgers.items() if run.id in ledger.read(_COMMITS, [run.id])}


def _commit(workspace: OpenProject, run: RunRecord, listener: Listener, cancellation: Cancellation) -> None:
    spool, done = _spool(workspace, run), _committed(workspace, run)
    manifest, connectors = spool.read(), workspace.runtime(run.context).connectors
    listener, options = HistoryListener(workspace.history, run, listener), WriteOptions(manifest.entries)
    with (
        TargetLocks(connectors, workspace.state, cancellation, listener, (run.name,)) as locks,
        Writer(locks, run.id, options=options) as writer,
    ):
        loads = [target.load for target in manifest.targets if not target.load.is_ledger]
        locks.take([LockRequest(load.connection, load.entity) for load in loads])
        writer.keeps_rejects = False
        for target in manifest.targets:
            if target.load.connection not in done:
                load = target.load.with_entries([LedgerEntry(_COMMITS, run.id, CommitState.COMMITTED.value)])
                writer.stage_load(target.operator, load, spool.rows(target), target.review)
        counts = writer.publish()
    run.status = Status.SUCCESS
    run.counts = {name: sum(getattr(each, name) for each in counts.values()) for name in COUNTS}


def _reject(workspace: OpenProject, run: RunRecord) -> None:
    try:
        done = _committed(workspace, run)
    except WorkbenchError:  # Rows on another machine, or a target that cannot be reached, do not prevent this.
        done = set()
    if done:
        message = f"run {run.id} has been committed to {', '.join(sorted(done))} already"
        raise DefinitionError(Diagnostic(message, f"Finish that with `workbench commit {run.id}`."))
    run.status = Status.REJECTED
