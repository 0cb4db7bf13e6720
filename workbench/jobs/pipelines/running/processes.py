"""Running a program for a step: its output goes to the log, and a cancel stops it with all that it started."""

from __future__ import annotations

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.base.errors import RunError
from workbench.jobs.pipelines.running.effects import DOUBT, in_doubt

if TYPE_CHECKING:
    import psutil

    from workbench.jobs.pipelines.running.task import Task

MAX_OUTPUT = 1_000_000  # bytes of each stream that are logged, and that are kept from its end
GRACE_SECONDS = 3  # between asking processes to end and killing them
_MARK = "WORKBENCH_PROCESS"


class Exit(NamedTuple):
    code: int
    stdout: str
    stderr: str


def run_process(
    task: Task, arguments: Sequence[str], folder: Path, environment: Mapping[str, str], **evidence: Any
) -> Exit:
    """`evidence` is what a resume needs, beside the exit code, to tell whether the step is done."""
    if left := task.record.memo.pop("process", None):  # by a run that was killed
        _stop_tree(left)
    task.record.memo["process"] = mark = os.urandom(16).hex()
    with in_doubt(task, **evidence):
        ended = _run(task, arguments, folder, environment, mark)
        task.remember(**{DOUBT: evidence | {"code": ended.code}})
    return ended


def _run(task: Task, arguments: Sequence[str], folder: Path, environment: Mapping[str, str], mark: str) -> Exit:
    try:
        process = subprocess.Popen(
            arguments,
            cwd=folder,
            env={**os.environ, **environment, _MARK: mark},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        cause = f"{error.strerror}: {error.filename}" if isinstance(error, OSError) else error
        raise RunError(f"cannot start {arguments[0]}: {cause}") from None
    with process:
        try:
            with _dying_with_us(process.pid):
                streams = _follow(task, process)
        except BaseException:
            _stop_tree(mark, process.pid)
            raise
        finally:
            del task.record.memo["process"]
    return Exit(process.returncode, *(stream.decode(errors="replace") for stream in streams))


@contextmanager
def _dying_with_us(group: int) -> Iterator[None]:
    """Or it could finish unseen after this process was killed, and a resume would do its work twice."""
    command = ["/bin/sh", "-c", 'read _ || kill -s TERM -- "-$0"', str(group)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True) as guard:
        try:
            yield
        finally:
            guard.kill()


class _Stream:
    def __init__(self, task: Task) -> None:
        self.task, self.tail, self._unlogged, self._logged = task, bytearray(), b"", 0

    def add(self, chunk: bytes) -> None:
        """Logs whole lines only, so that no secret is cut in two. An empty chunk ends the stream."""
        self.tail += chunk
        del self.tail[:-MAX_OUTPUT]
        if self._logged <= MAX_OUTPUT:
            self._logged += len(chunk)
            lines, _, self._unlogged = (self._unlogged + (chunk or b"\n")).rpartition(b"\n")
            if lines:
                self.task.log(lines.decode(errors="replace"), "output")
            if self._logged > MAX_OUTPUT:
                self.task.log(f"output past {MAX_OUTPUT:,} bytes is not logged", "warning")


def _follow(task: Task, process: subprocess.Popen[bytes]) -> list[bytearray]:
    assert process.stdout and process.stderr
    streams = {pipe.fileno(): _Stream(task) for pipe in (process.stdout, process.stderr)}
    with selectors.DefaultSelector() as selector:
        for descriptor in streams:
            selector.register(descriptor, selectors.EVENT_READ)
        over = False
        while selector.get_map() and not over:
            task.cancellation.check()
            over = process.poll() is not None  # what it left in the background may keep the pipes open for ever
            for key, _ in selector.select(0 if over else 0.05):
                if chunk := os.read(key.fd, MAX_OUTPUT):
                    streams[key.fd].add(chunk)
                else:
                    selector.unregister(key.fd)
    while process.returncode is None:
        task.cancellation.check()
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
    for stream in streams.values():
        stream.add(b"")
    return [stream.tail for stream in streams.values()]


def _stop_tree(mark: str, pid: int | None = None) -> None:
    """By the mark in their environment, by descent and by process group: a child may have left any of these."""
    import psutil

    family = [each for each in psutil.process_iter() if each.pid == pid or _mark_of(each) == mark]
    leaders = {each.pid for each in family} | ({pid} if pid else set())
    for member in list(family):
        with suppress(psutil.Error):
            family += member.children(recursive=True)

    def is_alive(member: psutil.Process) -> bool:
        with suppress(psutil.Error):
            return member.is_running() and member.status() != psutil.STATUS_ZOMBIE
        return False

    for number in (signal.SIGTERM, signal.SIGKILL):
        for leader in leaders:
            with suppress(ProcessLookupError, PermissionError):  # most lead no group
                os.killpg(leader, number)
        for member in set(family):
            with suppress(psutil.Error, ProcessLookupError):
                if os.getpgid(member.pid) not in leaders:
                    member.send_signal(number)
        end = time.monotonic() + GRACE_SECONDS
        while any(map(is_alive, family)) and time.monotonic() < end:
            time.sleep(0.01)


def _mark_of(process: psutil.Process) -> str | None:
    import psutil

    with suppress(psutil.Error):
        return str(process.environ().get(_MARK))
    return None
