"""Runs of a flow in processes of their own, to be killed, starved of disk or raced."""

import multiprocessing
import resource
import time

from workbench import Workspace
from workbench.errors import WorkbenchError
from workbench.events import Started

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [__name__, "workbench.execution.runtime", "workbench.writing.held", "pyarrow.parquet"]
)


def _work(pipe, root, parameters, largest_file, commits):
    from workbench.writing import held

    def listen(event):
        if isinstance(event, Started) and event.kind == "target":
            pipe.send("writing")

    if largest_file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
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

    def __init__(self, project, parameters=None, largest_file=None, commits=None):
        self.pipe, theirs = _PROCESSES.Pipe()
        self.process = _PROCESSES.Process(target=_work, args=(theirs, project.root, parameters, largest_file, commits))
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
