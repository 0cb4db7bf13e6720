"""Each job runs in a process of its own, so that its crash cannot touch the scheduler."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from workbench.base.log import LOGGER
from workbench.base.processes import DETACHED, ask_to_stop, describe_exit
from workbench.base.scratch import scratch_folder
from workbench.base.signals import cancel_on_signals
from workbench.jobs.scheduling.job import JobReport, ScheduledJob, run_job
from workbench.project import OpenProject
from workbench.runtime.history import Status


class JobProcess:
    """The process of one job. It calls `ended` from another thread once `report` is set."""

    def __init__(self, root: Path, job: ScheduledJob, ended: Callable[[], object]) -> None:
        self.report: JobReport | None = None
        self._file = scratch_folder() / f"report-{os.urandom(8).hex()}.json"
        arguments = [root, job.kind, job.name, job.time.isoformat(), self._file]
        command = [sys.executable, "-P", "-m", __name__, *map(str, arguments)]
        self._process = subprocess.Popen(command, cwd=root, stdin=subprocess.DEVNULL, **DETACHED)
        threading.Thread(target=self._wait, args=(ended,), daemon=True).start()

    def stop(self, at_once: bool = False) -> None:
        if at_once:
            self._process.kill()
        else:
            ask_to_stop(self._process)

    def _wait(self, ended: Callable[[], object]) -> None:
        code = self._process.wait()
        try:
            self.report = JobReport(**json.loads(self._file.read_bytes()))
        except (OSError, ValueError):
            self.report = JobReport(Status.INTERRUPTED, error=f"its process {describe_exit(code)}")
        self._file.unlink(missing_ok=True)
        ended()


def _main(root: str, kind: Any, name: str, time: str, report: str) -> None:
    LOGGER.addHandler(warnings := BufferingHandler(sys.maxsize))  # The scheduler logs them, in its own format.
    with cancel_on_signals() as cancellation, OpenProject(root) as workspace:
        outcome = run_job(workspace, ScheduledJob(kind, name, datetime.fromisoformat(time)), cancellation)
        outcome.warnings = [record.getMessage() for record in warnings.buffer]
        with suppress(FileNotFoundError):  # The scheduler was killed, and its folder has been cleared.
            Path(report).write_text(json.dumps(asdict(outcome)), "utf-8")


if __name__ == "__main__":
    _main(*sys.argv[1:])
