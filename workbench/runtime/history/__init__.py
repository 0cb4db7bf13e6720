"""What ran, when, with what outcome; and what a resume needs."""

from workbench.runtime.history.recording import journal, new_run, note_result, recording
from workbench.runtime.history.records import LogLine, RunRecord, Status, StepRecord
from workbench.runtime.history.store import History

__all__ = ["History", "LogLine", "RunRecord", "Status", "StepRecord", "journal", "new_run", "note_result", "recording"]
