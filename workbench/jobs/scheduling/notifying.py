"""This module tells a webhook or a command of a scheduled run's failure, drift or success."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from planner.diagnostics import Problem
from workbench.base import secrets
from workbench.base.errors import RunError
from workbench.base.processes import command_line
from workbench.jobs.scheduling.job import JobReport, ScheduledJob
from workbench.project.schedules import Notify
from workbench.runtime.history import Status

TIMEOUT_SECONDS = 30
_RETRIES = 2


def notify(settings: Notify, root: Path, job: ScheduledJob, report: JobReport) -> Iterator[str]:
    """Sends the notifications, and yields the reason for each that failed."""
    failed = Status(report.status).failed or report.status == Status.INTERRUPTED
    happened = {"failure": failed, "drift": bool(report.drift), "success": report.status == Status.SUCCESS}
    for event in (event for event in settings.events if happened[event]):
        detail = "; ".join(report.drift) if event == "drift" else report.error or report.status
        about = {"event": event, "kind": job.kind, "name": job.name, "scheduled": job.time.isoformat()}
        document = json.dumps(about | asdict(report) | {"text": f"{job}: {detail}"})  # Chat services show `text`.
        for target, send in ((settings.webhook, _post), (settings.command, _pipe)):
            try:
                if target:
                    send(settings, root, document)
            except (RunError, Problem, OSError, subprocess.SubprocessError) as error:
                yield secrets.redact(f"could not tell of the {event}: {error}")


def _post(settings: Notify, root: Path, document: str) -> None:
    from workbench.plugin.http.client import Client

    url = secrets.expand(settings.webhook or "", root, is_secret=True)
    secrets.remember_webhook(url)
    headers = {name: secrets.expand(text, root, is_secret=True) for name, text in settings.headers.items()}
    headers = {"Content-Type": "application/json", **headers}
    with closing(Client()) as client:
        client.request("POST", url, headers=headers, body=document, retries=_RETRIES, timeout=TIMEOUT_SECONDS).check()


def _pipe(settings: Notify, root: Path, document: str) -> None:
    command = command_line(settings.command, root)
    subprocess.run(command, input=f"{document}\n".encode(), cwd=root, timeout=TIMEOUT_SECONDS, check=True)
