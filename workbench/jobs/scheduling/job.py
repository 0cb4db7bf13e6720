"""This module makes one run of a schedule or a feed, and reports how it went."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from types import SimpleNamespace
from typing import Any, Literal

from planner.diagnostics import Problem
from planner.templates import TemplateSyntax
from workbench.base import secrets
from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError, WorkbenchError
from workbench.base.events import Event, Message
from workbench.jobs import running
from workbench.jobs.flow_runs import RunRequest
from workbench.project import OpenProject
from workbench.runtime.history import RunRecord, Status, new_run, recording
from workbench.runtime.history.recording import message_of, status_of

OVERLAPPED = "the run before was still going"
TIMES_SYNTAX = TemplateSyntax(r"SYS\.SCHEDULED_(?:TIME|DATE)")


@dataclass(frozen=True)
class ScheduledJob:
    kind: Literal["schedule", "feed"]
    name: str
    time: datetime  # The job was due at this time.

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


@dataclass
class JobReport:
    status: str
    run: str | None = None
    error: str | None = None
    drift: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # These tell of reports that could not be sent.


def run_job(workspace: OpenProject, job: ScheduledJob, cancellation: Cancellation) -> JobReport:
    drift: list[str] = []

    def listen(event: Event) -> None:
        if isinstance(event, Message) and event.kind == "drift":
            drift.append(secrets.redact(f"{'/'.join(event.path)}: {event.text}"))

    try:
        if job.kind == "feed":
            from workbench.jobs.feeds import run_once

            result = run_once(workspace, job.name, scheduled=True, listener=listen, cancellation=cancellation)
        else:
            result = _run_schedule(workspace, job, listen, cancellation)
    except Exception as error:
        run = recorded_run(workspace, job) or record_unrun(workspace, job, status_of(error), message_of(error))
        return JobReport(status_of(error), run, message_of(error), drift)
    return JobReport(result.status, result.id, drift=drift)


def recorded_run(workspace: OpenProject, job: ScheduledJob) -> str | None:
    """Returns the id of the run that a job has begun, if the history has one and can be read."""
    with suppress(WorkbenchError):
        runs = workspace.history.due_at(job.time)
        return next((run.id for run in runs if str(job) in (run.comment, f"{run.kind} {run.name}")), None)
    return None


def record_unrun(workspace: OpenProject, job: ScheduledJob, status: Status, reason: str) -> str | None:
    """Records a due time at which nothing could start, and returns that run's id. Either way it is reported."""
    run = new_run("feed", job.name, comment=str(job), scheduled=job.time, options={"unrun": True})
    try:
        return _record_unrun(workspace, job, run, status, reason)
    except WorkbenchError as error:
        if not error.is_reported:
            workspace.reporter.failed(RunError(reason), job.kind, job.name, run.context, scheduled=job.time.isoformat())
        return None


def _record_unrun(workspace: OpenProject, job: ScheduledJob, run: RunRecord, status: Status, reason: str) -> str:
    if job.kind == "schedule" and (schedule := workspace.settings.schedules.get(job.name)):
        run.name, run.context = schedule.run, schedule.context
        run.kind = "flow" if schedule.run.partition("@")[0] in workspace.names("flow") else "pipeline"
    with recording(workspace.history, run, Cancellation()):
        run.status, run.error = status, reason
    return run.id


def _run_schedule(
    workspace: OpenProject, job: ScheduledJob, listener: Callable[[Event], None], cancellation: Cancellation
) -> Any:
    if (schedule := workspace.settings.schedules.get(job.name)) is None:
        raise Problem(f"the {job} has been removed")
    local = job.time.astimezone(schedule.zone)
    times = {"SYS.SCHEDULED_TIME": local.isoformat(), "SYS.SCHEDULED_DATE": local.date().isoformat()}
    parameters = {
        name: secrets.expand(TIMES_SYNTAX.fill(text, lambda time: times[time.name]), workspace.root, name)
        for name, text in schedule.parameters.items()
    }
    with ExitStack() as stack:
        lock = workspace.history.lock(str(job))  # A scheduler that was killed may have left a run going.
        if schedule.overlap == "skip" and schedule.missed != "all" and not lock.acquire():
            return SimpleNamespace(status=Status.SKIPPED, id=record_unrun(workspace, job, Status.SKIPPED, OVERLAPPED))
        if schedule.overlap != "allow":
            stack.enter_context(lock.held(cancellation))
        request = RunRequest(parameters, schedule.context, listener=listener, cancellation=cancellation)
        return running.run(workspace, schedule.run, replace(request, comment=str(job), scheduled=job.time))
