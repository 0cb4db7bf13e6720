"""Runs of a flow in processes of their own, to be killed, starved of disk or raced; and a line that breaks."""

import math
import multiprocessing
import os
import resource
import shutil
import subprocess
import sys
import time
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from tests.support.lines import Line
from tests.support.servers import PostgresServer
from workbench import Workspace
from workbench.base.errors import WorkbenchError
from workbench.base.events import Started

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [__name__, "workbench.runtime.execution.runtime", "workbench.jobs.held", "pyarrow.parquet"]
)


def _work(pipe, root, parameters, commits):
    from workbench.jobs import held

    def listen(event):
        if isinstance(event, Started) and event.kind == "target":
            pipe.send("writing")

    try:
        with Workspace(root) as workspace:
            if commits:
                held.commit(workspace, commits, listen)
            else:
                workspace.run("load", parameters=parameters, listener=listen)
        pipe.send("done")
    except WorkbenchError as error:
        pipe.send(f"failed: {error}")


class Run:
    """Of the flow `load`, or with `commits` the commit of that held run."""

    def __init__(self, project, parameters=None, commits=None):
        self.pipe, theirs = _PROCESSES.Pipe()
        self.process = _PROCESSES.Process(target=_work, args=(theirs, project.root, parameters, commits))
        self.process.start()
        theirs.close()

    def outcome(self):
        while (message := self.pipe.recv()) == "writing":
            pass
        self.process.join()
        return message

    def seconds_of_writing(self):
        assert (first := self.pipe.recv()) == "writing", first
        start = time.monotonic()
        assert (last := self.pipe.recv()) == "done", last
        seconds = time.monotonic() - start
        self.process.join()
        return seconds

    def kill_after(self, seconds):
        """Counted from when it starts to write."""
        assert (first := self.pipe.recv()) == "writing", first
        time.sleep(seconds)
        self.process.kill()
        self.process.join()


_OWN_MOUNTS = ("unshare", "--map-current-user", "--keep-caps", "--mount", "sh", "-ec")


@cache
def can_mount(**user):
    """Whether a process may have a small file system of its own. Elsewhere a limit on each file stands in."""
    command = [*_OWN_MOUNTS, 'mount -t tmpfs none "$0"', gettempdir()]
    return (
        bool(shutil.which("unshare")) and subprocess.run(command, capture_output=True, cwd="/", **user).returncode == 0
    )


def run_on_a_full_disk(project, folder, room):
    """The command's result, with only `room` bytes free in the folder."""
    command = [Path(sys.executable).with_name("workbench"), "-C", project.root, "run", "load"]
    sizes = [path.stat().st_size + 4096 for path in folder.rglob("*")]
    if not can_mount():
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (max(sizes) + room,) * 2)
        return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
    script = f"""cp -a "$0/." "$1"; mount -t tmpfs -o size={sum(sizes) + room} none "$0"; cp -a "$1/." "$0"
        stash=$1; shift; "$@" || status=$?; rm -r "$stash"; cp -a "$0" "$stash"; exit $status"""
    with TemporaryDirectory() as stash:
        done = subprocess.run([*_OWN_MOUNTS, script, folder, stash, *command], capture_output=True, text=True)
        shutil.rmtree(folder)
        shutil.copytree(stash, folder)
    return done


class CrampedPostgres(PostgresServer):
    """No table in the folder `small` can outgrow 17 MB, which leaves room for a segment of its log."""

    def command(self):
        (self.folder / "small").mkdir(exist_ok=True)
        if not can_mount(**self.user):
            os.chown(self.folder / "small", self.folder.stat().st_uid, -1)
            return ("sh", "-c", f'ulimit -f {17 * 2048}; exec "$0" "$@"', *super().command())
        return (*_OWN_MOUNTS, 'mount -t tmpfs -o size=5m,mode=700 none small; exec "$0" "$@"', *super().command())


class BrittleLine(Line):
    """Stands before a server. A connection breaks once it has carried `limit` bytes one way at a stretch."""

    def __init__(self, database):
        self.limit, self.breaks = math.inf, 0
        super().__init__(database)
        database.settings["port"] = self.settings["port"]

    def passed(self, chunks):
        burst, speaker = 0, None
        for is_from_client, data in chunks:
            burst, speaker = burst * (is_from_client is speaker) + len(data), is_from_client
            if burst > self.limit:
                self.breaks += 1
                return
            yield is_from_client, data
