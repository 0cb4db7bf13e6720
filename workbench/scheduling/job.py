"""One scheduled run, in a process of its own, so that no crash of it can touch the scheduler."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Literal

from planner.diagnostics import Problem
from workbench import secrets
from workbench.cancellation import Cancellation
from workbench.errors import WorkbenchError
from workbench.events import Event, Message
from workbench.history import Status, new_run, recording
from workbench.history.recording import message_of, status_of
from workbench.workspace import Workspace


@dataclass(frozen=True)
class Job:
    kind: Literal["schedule", "feed"]
    name: str
    time: datetime  # at which it was due

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


@dataclass
class Report:
    status: str
    run: str | None = None
    error: str | None = None
    drift: list[str] = field(default_factory=list)


class Process:
    """Calls `ended` from another thread when its report is there."""

    def __init__(self, root: Path, job: Job, ended: Callable[[], object]) -> None:
        self.report: Report | None = None
        self._file = TemporaryFile()  # noqa: SIM115  without a name, so that no kill can leave it behind
        arguments = [root, job.kind, job.name, job.time.isoformat(), self._file.fileno()]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *map(str, arguments)],
            cwd=root,
            pass_fds=[self._file.fileno()],
            stdin=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C is for the scheduler to pass on
        )
        threading.Thread(target=self._wait, args=(ended,), daemon=True).start()

    def stop(self, at_once: bool = False) -> None:
        self._process.send_signal(signal.SIGKILL if at_once else signal.SIGTERM)

    def _wait(self, ended: Callable[[], object]) -> None:
        code = self._process.wait()
        with self._file:
            self._file.seek(0)
            try:
                self.report = Report(**json.loads(self._file.read()))
            except ValueError:
                how = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
                self.report = Report(Status.INTERRUPTED, error=f"its process {how}")
        ended()


def perform(workspace: Workspace, job: Job, cancellation: Cancellation) -> Report:
    drift: list[str] = []

    def listen(event: Event) -> None:
        if isinstance(event, Message) and event.kind == "drift":
            drift.append(secrets.redact(f"{'/'.join(event.path)}: {event.text}"))

    try:
        if job.kind == "feed":
            from workbench.feeds import run_once

            result = run_once(workspace, job.name, scheduled=True, listener=listen, cancellation=cancellation)
        else:
            result = _run_schedule(workspace, job, listen, cancellation)
    except (WorkbenchError, Problem) as error:
        begun = getattr(error, "result", None)
        run = getattr(begun, "id", None) if begun else record_unrun(workspace, job, status_of(error), message_of(error))
        return Report(status_of(error), run, message_of(error), drift)
    return Report(result.status, result.id, drift=drift)


def record_unrun(workspace: Workspace, job: Job, status: Status, reason: str) -> str:
    """A time at which nothing could start leaves its trace in the history too."""
    run = new_run("feed", job.name, comment=str(job), scheduled=job.time)
    if job.kind == "schedule" and (schedule := workspace.settings.schedules.get(job.name)):
        run.name, run.context = schedule.run, schedule.context
        run.kind = "flow" if schedule.run.partition("@")[0] in workspace.names("flow") else "pipeline"
    with recording(workspace.history, run):
        run.status, run.error, run.options["unrun"] = status, reason, True
    return run.id


def _run_schedule(workspace: Workspace, job: Job, listener: Callable[[Event], None], cancellation: Cancellation) -> Any:
    if (schedule := workspace.settings.schedules.get(job.name)) is None:
        raise Problem(f"the {job} has been removed")
    local = job.time.astimezone(schedule.zone)
    parameters = {
        name: secrets.expand(text, workspace.root, name)
        .replace("${SYS.SCHEDULED_TIME}", local.isoformat())
        .replace("${SYS.SCHEDULED_DATE}", local.date().isoformat())
        for name, text in schedule.parameters.items()
    }
    with ExitStack() as stack:
        lock = workspace.history.lock(str(job))  # a scheduler that was killed may have left a run going
        while schedule.overlap != "allow" and not lock.acquire():
            if schedule.overlap == "skip" and schedule.missed != "all":
                return workspace.history.run(record_unrun(workspace, job, Status.SKIPPED, OVERLAPPED))
            cancellation.sleep(0.2)
        stack.callback(lock.release)
        call: dict[str, Any] = {"listener": listener, "cancellation": cancellation, "comment": str(job)}
        return workspace.run(schedule.run, parameters, schedule.context, scheduled=job.time, **call)


OVERLAPPED = "the run before was still going"


def _main(root: str, kind: Any, name: str, time: str, report: str) -> None:
    from workbench.cli.frame import cancel_on_signals

    with cancel_on_signals() as cancellation, Workspace(root) as workspace:
        outcome = perform(workspace, Job(kind, name, datetime.fromisoformat(time)), cancellation)
        with os.fdopen(int(report), "w") as file:
            json.dump(asdict(outcome), file)


if __name__ == "__main__":
    _main(*sys.argv[1:])
