"""The scheduler starts each schedule and feed when it is due. `tick` takes the time, so a test can be the clock."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Protocol

from workbench.base.cancellation import Cancellation
from workbench.jobs.scheduling.job import OVERLAPPED, JobReport, ScheduledJob, record_unrun
from workbench.jobs.scheduling.notifying import notify
from workbench.jobs.scheduling.process import JobProcess
from workbench.jobs.scheduling.timetable import LATENESS, Timetable, validate_schedules
from workbench.project import OpenProject
from workbench.project.schedules import Notify, Schedule
from workbench.runtime.history import Status
from workbench.runtime.history.recording import message_of
from workbench.runtime.history.records import now

LOOK_EVERY = timedelta(seconds=2)  # Settings, started feeds and the system clock may change in between.
FEED_PAUSE = timedelta(minutes=1)  # A feed rests this long after a run that did not move its next time.
KILL_AFTER_SECONDS = 20  # A canceled run is killed if it has not ended by then.


class Running(Protocol):
    report: JobReport | None

    def stop(self, at_once: bool = False) -> None: ...


class Scheduler:
    def __init__(
        self,
        workspace: OpenProject,
        log: Callable[[str], None],
        jobs: int = 8,
        launch: Callable[[Path, ScheduledJob, Callable[[], object]], Running] = JobProcess,
    ) -> None:
        self._workspace, self._log, self._max_jobs, self._launch = workspace, log, jobs, launch
        self._timetable = Timetable(workspace.history)
        self._running: dict[ScheduledJob, Running] = {}
        self._waiting: set[str] = set()  # These schedules are late only because they had to wait.
        self._feeds_tried: dict[str, tuple[datetime, datetime]] = {}  # Each has its due time and its start.
        self._logged_errors: dict[str, str] = {}
        self._notifiers: list[threading.Thread] = []
        self._settings_seen = b""
        self._wake = threading.Event()

    def serve(self, stop: Cancellation, grace: timedelta = timedelta(seconds=5)) -> None:
        """Runs until `stop`. A second scheduler of the workspace stands by, and takes over when the first is gone."""
        standing_by = partial(self._log, "another scheduler is running here; standing by")
        with self._workspace.history.lock("scheduler").held(stop, standing_by, pause=1):
            try:
                self._timetable = Timetable(self._workspace.history)
                self._log(f"scheduler started in {self._workspace.root}")
                with stop.interrupting(self._wake.set):
                    while not stop.requested:
                        self._wake.wait(min(self.tick(now()) - now(), LOOK_EVERY).total_seconds())
                        self._wake.clear()
            finally:
                self.finish(grace)
        self._log("scheduler stopped")

    def tick(self, at: datetime) -> datetime:
        """Starts what is due, and returns the time at which to look again."""
        self._collect()
        self._guarded("workbench.yaml", self._read_settings)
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
        for notifier in self._notifiers:
            notifier.join()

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
        self._log(f"{job}: started")
        try:
            self._running[job] = self._launch(self._workspace.root, job, self._wake.set)
        except OSError as error:
            reason = f"its process could not start: {error}"
            self._ended(job, JobReport(Status.ERROR, record_unrun(self._workspace, job, Status.ERROR, reason), reason))

    def _pass_over(self, job: ScheduledJob, reason: str) -> None:
        self._timetable.take(job.name, job.time)
        self._ended(job, JobReport(Status.SKIPPED, record_unrun(self._workspace, job, Status.SKIPPED, reason), reason))

    def _collect(self) -> int:
        """Reports the runs that have ended, and returns how many are still going."""
        for job, running in list(self._running.items()):
            if running.report:
                del self._running[job]
                # The process could not report its run's id, which a resume needs.
                if running.report.status == Status.INTERRUPTED:
                    self._guarded("history", partial(self._find_run, job, running.report))
                self._ended(job, running.report)
        return len(self._running)

    def _find_run(self, job: ScheduledJob, report: JobReport) -> None:
        # The run still counts as running while another reader of the history is marking it.
        killed = (
            run for each in (Status.RUNNING, Status.INTERRUPTED) for run in self._workspace.history.runs(status=each)
        )
        report.run = next((run.id for run in killed if (run.comment, run.scheduled) == (str(job), job.time)), None)

    def _ended(self, job: ScheduledJob, report: JobReport) -> None:
        outcome = f"{job}: {report.status}" + (f" (run {report.run})" if report.run else "")
        self._log("; ".join(filter(None, (outcome, report.error, *report.drift))))

        def tell(settings: Notify) -> None:
            for reason in notify(settings, self._workspace.root, job, report):
                self._log(f"{job}: {reason}")

        if settings := self._workspace.settings.notify:
            (notifier := threading.Thread(target=tell, args=(settings,))).start()
            self._notifiers = [*filter(threading.Thread.is_alive, self._notifiers), notifier]

    def _read_settings(self) -> None:
        """Reloads changed settings. A file that is saved half-finished leaves the schedules as they were."""
        if (content := self._workspace.settings_document.path.read_bytes()) != self._settings_seen:
            self._settings_seen = content
            OpenProject(self._workspace.root).settings  # noqa: B018  raises if it is wrong
            self._workspace.reload()
            for problem in validate_schedules(self._workspace):
                self._log(str(problem))

    def _guarded(self, what: str, work: Callable[[], datetime | None]) -> datetime | None:
        """Does some work so that its failure stops nothing else. The same failure is logged only once."""
        try:
            found = work()
        except Exception as error:
            if self._logged_errors.get(what) != (message := message_of(error)):
                self._logged_errors[what] = message
                self._log(f"{what}: {message}")
            return None
        self._logged_errors.pop(what, None)
        return found
