"""Feeds keep loading new files into a table, exporting new rows into files, or replicating a database's tables."""

from workbench.jobs.feeds.control import create, drop, due_times, reset, set_attributes, start, stop
from workbench.jobs.feeds.results import FeedResult, FeedStatus, FileStatus
from workbench.jobs.feeds.running import run_once, status, validate_feed

__all__ = [
    "FeedResult",
    "FeedStatus",
    "FileStatus",
    "create",
    "drop",
    "due_times",
    "reset",
    "run_once",
    "set_attributes",
    "start",
    "status",
    "stop",
    "validate_feed",
]
