"""This module runs a step's program. Its output goes to the log, and a cancel stops it with all that it started."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.base.errors import RunError
from workbench.base.processes import DETACHED, MARK, command_line, stop_tree, stopped_with_us
from workbench.base.threads import in_background, result_of
from workbench.jobs.pipelines.running.effects import DOUBT, in_doubt

if TYPE_CHECKING:
    from workbench.jobs.pipelines.running.task import Task

MAX_OUTPUT = 1_000_000  # Of each stream, this many bytes are logged from its start and kept from its end.


class Exit(NamedTuple):
    code: int
    stdout: str
    stderr: str


def run_process(
    task: Task, arguments: Sequence[str], folder: Path, environment: Mapping[str, str], **evidence: Any
) -> Exit:
    """Runs a program. `evidence` is what a resume needs, beside the exit code, to tell whether the step is done."""
    arguments = command_line(arguments, folder)
    if left := task.record.memo.pop("process", None):  # A run that was killed may have left its program going.
        stop_tree(left)
    task.record.memo["process"] = mark = os.urandom(16).hex()
    with in_doubt(task, **evidence):
        stdout, stderr = _Output(task), _Output(task)
        try:
            streams = {"stdin": subprocess.DEVNULL, "stdout": stdout.pipe, "stderr": stderr.pipe}
            code = _run(task, arguments, mark, cwd=folder, env={**os.environ, **environment, MARK: mark}, **streams)
        finally:
            del task.record.memo["process"]
            texts = stdout.finish(), stderr.finish()
        task.remember(**{DOUBT: evidence | {"code": code}})
    return Exit(code, *texts)


def _run(task: Task, arguments: Sequence[str], mark: str, **options: Any) -> int:
    try:
        process = subprocess.Popen(arguments, **options, **DETACHED)
    except (OSError, ValueError) as error:
        cause = f"{error.strerror}: {error.filename or arguments[0]}" if isinstance(error, OSError) else error
        raise RunError(f"cannot start {arguments[0]}: {cause}") from None
    with process:
        try:
            # A program that outlived a killed run could finish unseen, and a resume would do its work twice.
            with stopped_with_us(process.pid, mark):
                return result_of(in_background(process.wait), task.cancellation)
        except BaseException:
            stop_tree(mark, process.pid)
            raise


class _Output:
    """One output stream of a program, which a thread reads and logs."""

    def __init__(self, task: Task) -> None:
        self._task, self._tail, self._unlogged, self._logged = task, bytearray(), b"", 0
        # What the program leaves in the background may keep the pipe open for ever, so a token marks the end.
        self._end = os.urandom(16).hex().encode()
        source, self.pipe = os.pipe()
        self._reading = in_background(self._read, source)

    def finish(self) -> str:
        """Returns the end of what the program wrote. The program must have ended."""
        with suppress(OSError):  # The reader has failed, and its result says why.
            os.write(self.pipe, self._end)
        os.close(self.pipe)
        self._reading.result()
        return self._tail.decode(errors="replace")

    def _read(self, source: int) -> None:
        pending = end = b""
        try:
            while not end and (chunk := os.read(source, 1 << 16)):
                pending, end, _ = (pending + chunk).partition(self._end)
                # The bytes that could be the start of the token wait for the next chunk.
                sure = len(pending) if end else max(pending.rfind(b"\n") + 1, len(pending) - len(self._end))
                self._tail += pending[:sure]
                del self._tail[:-MAX_OUTPUT]
                self._log(pending[:sure])
                pending = pending[sure:]
            self._log(b"\n")
        finally:
            os.close(source)

    def _log(self, chunk: bytes) -> None:
        """Logs whole lines only, so that no secret is cut in two."""
        if self._logged <= MAX_OUTPUT:
            self._logged += len(chunk)
            lines, _, self._unlogged = (self._unlogged + chunk).rpartition(b"\n")
            if lines:
                self._task.log(lines.decode(errors="replace"), "output")
            if self._logged > MAX_OUTPUT:
                self._task.log(f"output past {MAX_OUTPUT:,} bytes is not logged", "warning")
