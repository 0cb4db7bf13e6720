"""This module writes a run into the history as the run goes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic, Problem
from workbench.base.cancellation import Cancellation, current_cancellation
from workbench.base.errors import Canceled, DefinitionError, WorkbenchError
from workbench.base.events import Event, Finished, Listener, Message, Path, Started
from workbench.base.secrets import redact
from workbench.runtime.history.history import History
from workbench.runtime.history.records import COUNTS, RunRecord, Status, StepRecord, now

if TYPE_CHECKING:
    from workbench.runtime.results import FlowResult


def new_id() -> str:
    return os.urandom(6).hex()


def new_run(kind: str, name: str, **details: Any) -> RunRecord:
    return RunRecord(id=new_id(), kind=kind, name=name, **details)


def status_of(error: BaseException) -> Status:
    if isinstance(error, Canceled | KeyboardInterrupt):
        return Status.CANCELED
    return Status.INVALID if isinstance(error, DefinitionError | Problem) else Status.ERROR


def message_of(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "canceled"
    return redact(str(error) if isinstance(error, WorkbenchError | Problem) else f"{type(error).__name__}: {error}")


@contextmanager
def recording(history: History, run: RunRecord, cancellation: Cancellation | None = None) -> Iterator[RunRecord]:
    """Records a new run, or takes an earlier one up again. It succeeds unless the block raises or sets a status.

    If the run loses its lock on a server, others take it for dead, so `cancellation` then stops it.
    """
    with ExitStack() as reporting, ExitStack() as locking:
        if run.parent is None:
            locking.enter_context(_alive(history, run, cancellation or current_cancellation()))
        if run.started:
            history.log(run.id, "", "note", ": ".join(filter(None, (f"taken up again after {run.status}", run.error))))
        run.status, run.started, run.finished, run.error = Status.RUNNING, run.started or now(), None, None
        history.save_run(run)
        history.observer.started(run)
        reporting.callback(history.observer.ended, run)
        try:
            yield run
        except BaseException as error:
            _note_failure(run, error, status_of(error) if run.status is Status.RUNNING else run.status)
            raise
        finally:
            run.status, run.finished = Status.SUCCESS if run.status is Status.RUNNING else run.status, now()
            try:
                history.save_run(run)
            except WorkbenchError as error:
                _note_failure(run, error, Status.ERROR)
                raise


@contextmanager
def _alive(history: History, run: RunRecord, cancellation: Cancellation) -> Iterator[None]:
    """Holds the lock by which others tell that an outermost run lives."""
    history.mark_interrupted()  # This also removes the lock files of the interrupted runs.
    lock = history.lock(run.id)
    lock.on_loss = cancellation.cancel
    if not lock.acquire():
        raise DefinitionError(Diagnostic(f"run {run.id} is still running"))
    try:
        if run.started and (stored := history.find(run.id)) and stored.finished != run.finished:
            raise DefinitionError(Diagnostic(f"run {run.id} has just been resumed by another process"))
        yield
    finally:
        lock.release()


def _note_failure(run: RunRecord, error: BaseException, status: Status) -> None:
    run.status, run.error = status, message_of(error)
    if isinstance(error, WorkbenchError):
        error.result, error.is_reported = error.result or run, run.parent is None


@dataclass
class HistoryListener:
    """A listener that records the stages, SQL and messages of a flow or feed, and then passes each event on."""

    history: History
    run: RunRecord
    listener: Listener
    depth: int = 1  # The run's own path has this many parts.
    _stages: dict[Path, StepRecord] = field(default_factory=dict)

    def __call__(self, event: Event) -> None:
        name = "/".join(event.path[self.depth :])
        match event:
            case Started() if name:
                self._stages[event.path] = stage = StepRecord(name=name, type=event.kind, started=now(), attempts=1)
                self.history.save_step(self.run.id, stage)
                if event.sql:
                    self.history.log(self.run.id, name, "sql", event.sql)
            case Finished() if event.path in self._stages:
                stage = self._stages.pop(event.path)
                stage.status, stage.finished, stage.error = Status(event.status), now(), event.error
                stage.counts = {"rows": event.rows or 0}
                self.history.save_step(self.run.id, stage)
            case Message():
                self.history.log(self.run.id, name, event.kind, event.text)
        self.listener(event)


def record_result(run: RunRecord, result: FlowResult) -> None:
    run.status = Status(result.status)
    run.counts = {name: sum(getattr(counts, name) for counts in result.targets.values()) for name in COUNTS}
