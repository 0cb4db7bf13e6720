"""A job in a process of its own, so that no crash of it can touch the scheduler."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from workbench.jobs.scheduling.job import Job, Report, perform
from workbench.project import Workspace
from workbench.runtime.history import Status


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


def _main(root: str, kind: Any, name: str, time: str, report: str) -> None:
    from workbench.cli.frame import cancel_on_signals

    with cancel_on_signals() as cancellation, Workspace(root) as workspace:
        outcome = perform(workspace, Job(kind, name, datetime.fromisoformat(time)), cancellation)
        with os.fdopen(int(report), "w") as file:
            json.dump(asdict(outcome), file)


if __name__ == "__main__":
    _main(*sys.argv[1:])
