"""This module writes a run into the history as the run goes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic, Problem
from workbench.base.errors import Canceled, DefinitionError, WorkbenchError
from workbench.base.events import Event, Finished, Listener, Message, Path, Started
from workbench.base.secrets import redact
from workbench.runtime.history.records import COUNTS, RunRecord, Status, StepRecord, now
from workbench.runtime.history.store import History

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
def recording(history: History, run: RunRecord) -> Iterator[RunRecord]:
    """Records a new run, or takes an earlier one up again. It succeeds unless the block raises or sets a status."""
    with ExitStack() as stack:
        if run.parent is None:
            history.mark_interrupted()  # This also removes the lock files of the interrupted runs.
            if not (lock := history.lock(run.id)).acquire():
                raise DefinitionError(Diagnostic(f"run {run.id} is still running"))
            stack.callback(lock.release)
        if run.started:
            history.log(run.id, "", "note", ": ".join(filter(None, (f"taken up again after {run.status}", run.error))))
        run.status, run.started, run.finished, run.error = Status.RUNNING, run.started or now(), None, None
        history.save_run(run)
        try:
            yield run
        except BaseException as error:
            run.error = message_of(error)
            if run.status is Status.RUNNING:
                run.status = status_of(error)
            if isinstance(error, WorkbenchError) and error.result is None:
                error.result = run
            raise
        finally:
            run.status, run.finished = Status.SUCCESS if run.status is Status.RUNNING else run.status, now()
            history.save_run(run)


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
