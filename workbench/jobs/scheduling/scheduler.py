"""The scheduler starts each schedule and feed when it is due. `tick` takes the time, so a test can be the clock."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from workbench.base.cancellation import Cancellation
from workbench.base.locks import Lock
from workbench.base.log import log, warn
from workbench.jobs.scheduling.job import OVERLAPPED, JobReport, ScheduledJob, record_unrun, recorded_run
from workbench.jobs.scheduling.process import JobProcess
from workbench.jobs.scheduling.timetable import LATENESS, Timetable, validate_schedules
from workbench.project import OpenProject
from workbench.project.schedules import Schedule
from workbench.runtime.history import Status
from workbench.runtime.history.recording import message_of
from workbench.runtime.history.records import now

LOOK_EVERY = timedelta(seconds=2)  # Settings, started feeds and the system clock may change in between.
FEED_PAUSE = timedelta(minutes=1)  # A feed rests this long after a run that did not move its next time.
KILL_AFTER_SECONDS = 20  # A canceled run is killed if it has not ended by then.
STANDBY_SECONDS = 1.0  # A scheduler that stands by tries to take the lead this often.
SWEEP_EVERY = timedelta(seconds=30)  # The leader looks this often for runs that have died, on any machine.

Result = TypeVar("Result")


class Running(Protocol):
    report: JobReport | None

    def stop(self, at_once: bool = False) -> None: ...


class Scheduler:
    def __init__(
        self,
        workspace: OpenProject,
        jobs: int = 8,
        launch: Callable[[Path, ScheduledJob, Callable[[], object]], Running] = JobProcess,
    ) -> None:
        self._workspace, self._max_jobs, self._launch = workspace, jobs, launch
        self._timetable = Timetable(workspace.history)
        self._running: dict[ScheduledJob, Running] = {}
        self._waiting: set[str] = set()  # These schedules are late only because they had to wait.
        self._feeds_tried: dict[str, tuple[datetime, datetime]] = {}  # Each has its due time and its start.
        self._logged_errors: dict[str, str] = {}
        self._lock: Lock | None = None  # The leader holds this.
        self._is_deposed = threading.Event()
        self._stands_by = False
        self._swept: datetime | None = None
        self._settings_seen = b""
        self._wake = threading.Event()

    def serve(self, stop: Cancellation, grace: timedelta = timedelta(seconds=5)) -> None:
        """Runs until `stop`. One scheduler of a workspace leads. The others stand by, until the leader is gone."""
        with self._workspace.reporter.in_background(), ExitStack() as ending:
            ending.callback(self._step_down)
            ending.callback(self.finish, grace)
            with stop.interrupting(self._wake.set):
                while not stop.requested:
                    if self._guarded("state", self._lead):
                        self._wake.wait(min(self.tick(now()) - now(), LOOK_EVERY).total_seconds())
                    else:
                        self._collect()
                        self._guarded("workbench.yaml", self._read_settings)
                        self._wake.wait(STANDBY_SECONDS)
                    self._wake.clear()
        log("scheduler stopped")

    def tick(self, at: datetime) -> datetime:
        """Starts what is due, and returns the time at which to look again."""
        self._collect()
        self._guarded("workbench.yaml", self._read_settings)
        if self._timetable.history is not self._workspace.history:  # `state` was changed, so the lead must be won anew.
            return at
        if not self._swept or abs(at - self._swept) >= SWEEP_EVERY:
            self._swept = at
            self._guarded("state", self._workspace.history.mark_interrupted)
        times = [at + LOOK_EVERY, self._guarded("feeds", lambda: self._start_due_feeds(at))]
        for name, schedule in self._workspace.settings.schedules.items():
            times.append(self._guarded(f"schedule {name}", partial(self._start_if_due, name, schedule, at)))
        return min(filter(None, times))

    def finish(self, grace: timedelta) -> None:
        """Lets the runs end by themselves for a while, then cancels them."""
        for seconds, at_once in ((grace.total_seconds(), False), (KILL_AFTER_SECONDS, True), (1, True)):
            end = time.monotonic() + seconds
            while self._collect() and time.monotonic() < end:
                time.sleep(0.05)
            for running in self._running.values():
                running.stop(at_once)

    def _start_if_due(self, name: str, schedule: Schedule, at: datetime) -> datetime | None:
        if due := self._timetable.due(name, schedule, at):
            job, busy = ScheduledJob("schedule", name, due), self._is_running("schedule", name)
            waits = schedule.overlap == "wait" or schedule.missed == "all"
            if not schedule.enabled:
                self._timetable.take(name, at)
            elif at - due > LATENESS and schedule.missed == "skip" and name not in self._waiting:
                self._pass_over(job, "it was missed while no scheduler ran")
            elif busy and schedule.overlap == "skip" and not waits:
                self._pass_over(job, OVERLAPPED)
            elif (busy and waits) or len(self._running) >= self._max_jobs:
                self._waiting.add(name)
            else:
                self._waiting.discard(name)
                self._timetable.take(name, due)
                self._start(job)
        return next(self._timetable.upcoming(name, schedule, at + timedelta(microseconds=1)), None)

    def _start_due_feeds(self, at: datetime) -> datetime | None:
        if not self._workspace.names("feed"):
            return None
        from workbench.jobs.feeds import due_times

        times = due_times(self._workspace)
        for name, due in sorted(times.items(), key=lambda item: item[1]):
            tried, since = self._feeds_tried.get(name, (None, at))
            resting = tried == due and at - since < FEED_PAUSE
            if due <= at and not resting and not self._is_running("feed", name) and len(self._running) < self._max_jobs:
                self._feeds_tried[name] = due, at
                self._start(ScheduledJob("feed", name, due))
        return min((due for due in times.values() if due > at), default=None)

    def _is_running(self, kind: str, name: str) -> bool:
        return any((job.kind, job.name) == (kind, name) for job in self._running)

    def _start(self, job: ScheduledJob) -> None:
        log(f"{job}: started")
        try:
            self._running[job] = self._launch(self._workspace.root, job, self._wake.set)
        except OSError as error:
            reason = f"its process could not start: {error}"
            _log_end(job, JobReport(Status.ERROR, record_unrun(self._workspace, job, Status.ERROR, reason), reason))

    def _pass_over(self, job: ScheduledJob, reason: str) -> None:
        self._timetable.take(job.name, job.time)
        _log_end(job, JobReport(Status.SKIPPED, record_unrun(self._workspace, job, Status.SKIPPED, reason), reason))

    def _collect(self) -> int:
        """Logs the runs that have ended, and returns how many are still going."""
        for job, running in list(self._running.items()):
            if report := running.report:
                del self._running[job]
                if report.status == Status.INTERRUPTED:  # The process could not report its run's id, or tell anybody.
                    report.run = recorded_run(self._workspace, job) or record_unrun(
                        self._workspace, job, Status.INTERRUPTED, str(report.error)
                    )
                _log_end(job, report)
        return len(self._running)

    def _lead(self) -> bool:
        """Returns whether this scheduler leads, and takes the lead if nobody has it."""
        history = self._workspace.history
        if self._lock and (self._is_deposed.is_set() or self._timetable.history is not history):
            self._step_down()
            log("this scheduler has lost the lead")
        if not self._lock:
            lock, self._is_deposed = history.lock("scheduler"), threading.Event()
            lock.on_loss = self._is_deposed.set
            if not lock.acquire():
                if not self._stands_by:
                    log("another scheduler is running; standing by")
                self._stands_by = True
                return False
            try:
                self._timetable = Timetable(history)  # The last leader may have started runs since it was read.
            except BaseException:
                lock.release()
                raise
            self._lock, self._stands_by = lock, False
            self._waiting.clear()
            log(f"scheduler started in {self._workspace.root}")
        return True

    def _step_down(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None

    def _read_settings(self) -> None:
        """Reloads changed settings. A file that is saved half-finished leaves the schedules as they were."""
        if (content := self._workspace.settings_document.path.read_bytes()) != self._settings_seen:
            self._settings_seen = content
            changed = OpenProject(self._workspace.root)
            changed.settings, changed.state  # noqa: B018  raises if it is wrong
            self._workspace.reload()
            for problem in validate_schedules(self._workspace):
                warn(str(problem))

    def _guarded(self, what: str, work: Callable[[], Result]) -> Result | None:
        """Does some work so that its failure stops nothing else. The same failure is logged and reported only once."""
        try:
            found = work()
        except Exception as error:
            if self._logged_errors.get(what) != (message := message_of(error)):
                log(f"{what}: {message}", level=logging.ERROR)
                if what not in self._logged_errors and message not in self._logged_errors.values():
                    self._workspace.reporter.failed(error, "scheduler", what)
                self._logged_errors[what] = message
            return None
        self._logged_errors.pop(what, None)
        return found


def _log_end(job: ScheduledJob, report: JobReport) -> None:
    is_failure = Status(report.status).failed or report.status == Status.INTERRUPTED
    text = "; ".join(filter(None, (f"{job}: {report.status}", report.error, *report.drift)))
    log(text, report.run, logging.ERROR if is_failure else logging.INFO, status=report.status)
    for warning in report.warnings:
        warn(f"{job}: {warning}", report.run)
