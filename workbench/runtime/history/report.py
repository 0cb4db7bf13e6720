"""This module gathers all that the history has of one run."""

from typing import Any

from workbench.runtime.history.history import History
from workbench.runtime.history.records import RunRecord


def run_document(history: History, run: RunRecord) -> dict[str, Any]:
    """Returns the run's record, its steps or stages by name, its log, and the same for each run that it started."""
    logs = [vars(line) | {"time": line.time.isoformat()} for line in history.logs(run.id)]
    return run.as_json() | {
        "steps": {step.name: step.as_json() for step in history.steps(run.id)},
        "logs": logs,
        "children": [run_document(history, child) for child in history.children(run.id)],
    }
