"""This module starts programs and stops process trees, on POSIX systems and on Windows."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.base.errors import RunError

MARK = "WORKBENCH_PROCESS"  # This variable has one value in a program and in all that the program starts.
GRACE_SECONDS = 3  # Processes that are asked to end have this long before they are killed.

# With these arguments of Popen, a program does not get the terminal's Ctrl+C, which is for its parent to pass on.
DETACHED: dict[str, Any]
if sys.platform == "win32":
    DETACHED, _STOP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}, signal.CTRL_BREAK_EVENT
else:
    DETACHED, _STOP = {"start_new_session": True}, signal.SIGTERM


def ask_to_stop(process: subprocess.Popen[bytes]) -> None:
    """Sends a detached process the signal that lets it clean up."""
    with suppress(OSError):  # Windows cannot send it without a console.
        process.send_signal(_STOP)


def describe_exit(code: int) -> str:
    return f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"


def posix_shell() -> str:
    """Returns the shell for scripts. `cmd.exe` is no substitute, because it reads the values of variables as code."""
    if shell := shutil.which("sh") if sys.platform == "win32" else "/bin/sh":
        return shell
    fix = "Put the `sh` of Git for Windows on PATH, or write the command as a list, without `shell`."
    raise RunError("a shell script needs a POSIX shell, and there is no `sh` on PATH", fix)


def command_line(arguments: Sequence[str], folder: Path) -> list[str]:
    """Returns the arguments for Popen that start a program in `folder`, and hand it each argument unchanged."""
    program, *rest = arguments
    if sys.platform == "win32":  # Windows would look for the program from our own folder, and only as an .exe.
        program = str(folder / program) if re.search(r"[/\\]", program) else program
        program = shutil.which(program) or program
        is_batch = program.lower().rstrip(". ").endswith((".bat", ".cmd"))
        if is_batch and (sign := re.search(r'["%!^&|<>\r\n]', "".join(rest))):
            message = f"{Path(program).name} is a batch file, which would read the {sign[0]!r} in an argument as code"
            raise RunError(message, "Pass that value under `env`.")
    return [program, *rest]


@contextmanager
def stopped_with_us(pid: int, mark: str) -> Iterator[None]:
    """Has a watchdog stop a detached program if this process is killed within the block, which closes their pipe."""
    if sys.platform == "win32":
        stop = f"import_module({__name__!r}).stop_tree({mark!r}, {pid})"
        command = [
            sys.executable,
            "-Pc",
            f"import sys; from importlib import import_module; sys.stdin.read(1) or {stop}",
        ]
    else:  # A shell starts far sooner than Python does.
        command = [posix_shell(), "-c", 'read _ || kill -s TERM -- "-$0"', str(pid)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, **DETACHED) as watchdog:
        try:
            yield
        finally:
            watchdog.communicate(b"\n")


def stop_tree(mark: str, pid: int | None = None) -> None:
    """Stops a program and all that it started.

    They are found by their mark, by descent and by process group, because a child may have left any of these.
    """
    import psutil

    def is_marked(process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            return process.pid == pid or process.environ().get(MARK) == mark
        return False

    def is_alive(process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    family = set(filter(is_marked, psutil.process_iter()))
    leaders = {member.pid for member in family} | ({pid} if pid else set())
    for member in list(family):
        with suppress(psutil.Error):
            family.update(member.children(recursive=True))
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        for member in family | {other for other in psutil.process_iter() if _group_of(other.pid) in leaders}:
            family.add(member)
            with suppress(psutil.Error):
                stop(member)
        end = time.monotonic() + GRACE_SECONDS
        while any(map(is_alive, family)) and time.monotonic() < end:
            time.sleep(0.01)


def _group_of(pid: int) -> int | None:
    if sys.platform != "win32":
        with suppress(OSError):
            return os.getpgid(pid)
    return None
