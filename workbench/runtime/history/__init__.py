"""This package records what ran, when and with what outcome, and keeps what a resume needs."""

from workbench.runtime.history.history import History
from workbench.runtime.history.recording import HistoryListener, new_run, record_result, recording
from workbench.runtime.history.records import LogLine, RunRecord, Status, StepRecord

__all__ = [
    "History",
    "HistoryListener",
    "LogLine",
    "RunRecord",
    "Status",
    "StepRecord",
    "new_run",
    "record_result",
    "recording",
]
