"""This module writes the log on standard error: as lines with their time and run, or as JSON objects."""

import io
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from datetime import UTC, datetime
from typing import Any, TextIO

from workbench.base.log import LOGGER
from workbench.base.secrets import redact
from workbench.cli.output import MessageStream, tell

_run: list[str | None] = [None]  # This is the outermost run that the command has begun last.


@contextmanager
def logging_as(format: str) -> Iterator[None]:
    """Shows warnings. As JSON, it also shows the start and end of each run, and turns all messages into objects."""
    with ExitStack() as stack:
        stack.callback(LOGGER.setLevel, LOGGER.level)
        stack.callback(setattr, LOGGER, "propagate", LOGGER.propagate)
        LOGGER.setLevel(logging.DEBUG)
        LOGGER.propagate = False  # A library may give the root logger a handler, which would repeat each line.
        LOGGER.addHandler(_HANDLER)
        stack.callback(LOGGER.removeHandler, _HANDLER)
        _run[0] = None
        if format == "json":
            stack.enter_context(redirect_stderr(_JsonLines(sys.stderr)))
            stack.enter_context(showing_runs())
        yield


@contextmanager
def showing_runs(is_brief: bool = False) -> Iterator[None]:
    """Shows the start and end of each run, and what the scheduler does.

    With `is_brief`, a run that fails before it has done anything has no such lines, so that its error stands alone.
    """
    before = _HANDLER.shown_from, _HANDLER.is_brief
    _HANDLER.shown_from, _HANDLER.is_brief = logging.INFO, is_brief and not isinstance(sys.stderr, _JsonLines)
    try:
        yield
    finally:
        (_HANDLER.shown_from, _HANDLER.is_brief), _HANDLER.unshown_start = before, ""


def write_line(text: str, level: str = "info", **fields: Any) -> None:
    """Writes a line of the log. It is of the current run, unless `fields` has `run`."""
    if isinstance(sys.stderr, _JsonLines):
        sys.stderr.write_message(text, level, **fields)
        return
    earlier, _HANDLER.unshown_start = _HANDLER.unshown_start, ""
    tell("\n".join(filter(None, (earlier, _stamped(text, fields.get("run", _run[0]))))))


def _stamped(text: str, run: str | None) -> str:
    time = datetime.now().astimezone().isoformat(timespec="seconds")
    start = f"{time} [{run}]" if run else time
    return "\n".join(f"{start} {line}" for line in redact(text).split("\n"))


class _Handler(logging.Handler):
    shown_from = logging.WARNING
    is_brief = False
    unshown_start = ""  # This line waits for the run's next one.

    def emit(self, record: logging.LogRecord) -> None:
        run, fields = getattr(record, "run", None), getattr(record, "fields", {})
        if fields.get("status") == "RUNNING":
            _run[0] = run
        if record.levelno < self.shown_from:
            return
        text, level = record.getMessage(), record.levelname.lower()
        if self.is_brief and fields.get("status") == "RUNNING" and not self.unshown_start:
            self.unshown_start = _stamped(text, run)
        elif self.unshown_start and fields.get("status") in ("INVALID", "ERROR"):
            self.unshown_start = ""
        elif isinstance(sys.stderr, _JsonLines) or self.shown_from < logging.WARNING:
            write_line(f"warning: {text}" if level == "warning" else text, level, run=run, **fields)
        else:
            tell(text, level)


class _JsonLines(io.TextIOBase, MessageStream):
    """Stands in for standard error, so that what a library or a user's Python prints there becomes JSON too."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._unfinished = stream, ""

    def write_message(self, text: str, level: str = "info", **fields: Any) -> None:
        start = {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), "run": _run[0], "level": level}
        texts = {"message": text.removeprefix(f"{level}: ")} | fields
        line = start | {
            key: redact(value) if isinstance(value, str) and key != "run" else value for key, value in texts.items()
        }
        with suppress(OSError):  # A full disk under the log is no reason to stop a run.
            self._stream.write(f"{json.dumps(line)}\n")
            self._stream.flush()

    def write(self, text: str) -> int:
        lines, _, self._unfinished = (self._unfinished + text).rpartition("\n")
        if lines:
            self.write_message(lines)
        return len(text)

    def fileno(self) -> int:
        return self._stream.fileno()


_HANDLER = _Handler()
