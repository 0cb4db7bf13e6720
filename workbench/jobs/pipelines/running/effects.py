"""A kill can leave a step's effect unrecorded. So the step records a doubt first, which a resume settles."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic, suggest
from workbench.base.cancellation import Cancellation
from workbench.base.errors import DefinitionError, InDoubt, RunError, WorkbenchError
from workbench.plugin.commits import CommitState, ReportsCommits, commit_session, recorded_commit
from workbench.project import OpenProject
from workbench.runtime.history import History, RunRecord, Status, StepRecord
from workbench.runtime.history.records import now

if TYPE_CHECKING:
    from workbench.jobs.pipelines.running.task import Task
    from workbench.plugin.connector import Session

DOUBT = "doubt"  # This key of a step's memo holds the evidence of whether the step took effect.


def in_doubt(task: Task, **evidence: Any) -> AbstractContextManager[None]:
    """Surrounds work that nothing can undo. The history keeps the doubt until the step's record is next saved."""

    def record(state: CommitState | None) -> None:
        if state is CommitState.IN_DOUBT:
            task.remember(**{DOUBT: evidence})
            task.run.execution.history.flush()
        else:
            task.record.memo.pop(DOUBT, None)

    return recorded_commit(record, failures=BaseException)


def commit(task: Task, session: Session, connection: str, counts: dict[str, int]) -> None:
    """Commits a step's transaction, and records what a resume needs to ask the server how the commit has ended."""
    evidence: dict[str, Any] = {"counts": counts}
    if isinstance(session, ReportsCommits) and (id := session.transaction_id()):
        root = task.run.execution.history.store.relative(task.frame.root)
        place = {"root": root, "context": task.run.record.context, "connection": task.text(connection)}
        evidence |= {"transaction": id, **place}
    with suppress(InDoubt), in_doubt(task, **evidence):
        commit_session(session)
    refuse_doubted(task)


def refuse_doubted(task: Task) -> None:
    """No retry may repeat what could have happened."""
    if DOUBT in task.record.memo:
        raise RunError("the connection was lost during the commit", "Resume the run, to settle whether it was made.")


def settle(history: History, run: RunRecord, done: Collection[str], again: Collection[str]) -> list[str]:
    """Marks the steps in doubt as succeeded or as due, by the evidence or the user's word. Returns any warnings."""
    doubted = {name: (owner, step) for name, owner, step in history.steps_below(run.id) if DOUBT in step.memo}
    for name in (*done, *again):
        if name not in doubted or (name in done and name in again):
            message = f"'{name}' is named twice" if name in doubted else f"the outcome of '{name}' is not in doubt"
            raise DefinitionError(Diagnostic(message, suggest(name, doubted, "steps in doubt")))
    told = dict.fromkeys(done, True) | dict.fromkeys(again, False)
    found = {name: told[name] if name in told else _took_effect(history, step) for name, (_, step) in doubted.items()}
    if unknown := [name for name, outcome in found.items() if outcome is None]:
        raise DefinitionError(*(_unknown(run, name) for name in unknown))
    for name, (owner, step) in doubted.items():
        evidence = step.memo.pop(DOUBT)
        if found[name]:
            step.counts = evidence.get("counts", {})
            step.status, step.error, step.changed, step.finished = Status.SUCCESS, None, True, now()
        history.log(owner, step.name, "note", "it had taken effect" if found[name] else "it is to run again")
        history.save_step(owner, step)
    unfinished = [name for name in found if not found[name] and name not in told and "process" in doubted[name][1].memo]
    return [f"the program of '{name}' was cut short, and runs again from its start" for name in unfinished]


def _took_effect(history: History, step: StepRecord) -> bool | None:
    match step.memo[DOUBT]:
        case {"transaction": int(id), "root": root, "context": context, "connection": connection}:
            with suppress(WorkbenchError), OpenProject(history.root / root) as workspace:
                database = workspace.runtime(context).connectors.database(connection)
                with database.session(Cancellation()) as session:
                    return session.has_committed(id) if isinstance(session, ReportsCommits) else None
        case {"success": success, "gives": gives} as evidence:
            if "code" in evidence and evidence["code"] not in success:
                return False
            if "code" in evidence and not gives:
                return True
            # It was cut short at an unknown point, or its outputs went with the run.
            return False if evidence.get("repeatable") else None
    return None


def _unknown(run: RunRecord, step: str) -> Diagnostic:
    fix = f"Look whether it did its work, then use `workbench resume {run.id} --done {step}` or `--again {step}`."
    return Diagnostic("the run stopped before the outcome of this step was known", fix, operator=step)
