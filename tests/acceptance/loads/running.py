"""Runs a flow as users and accidents do: plainly, twice at once, or with something happening in the middle."""

import itertools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from workbench import DefinitionError, RunError, Workspace


@dataclass(frozen=True)
class Outcome:
    error: str | None = None
    notes: tuple = ()

    @property
    def read_all_rows(self):
        return next((note for note in self.notes if "reads all rows" in note), None)


def run(workspace, flow, listener=lambda event: None):
    try:
        return Outcome(notes=tuple(workspace.run(flow.name, flow.parameters, listener=listener).notes))
    except (DefinitionError, RunError) as error:
        return Outcome(str(error))


def hold(project, workspace, flow):
    try:
        held = workspace.run(flow.name, flow.parameters, hold=True)
    except (DefinitionError, RunError) as error:
        return Outcome(str(error))
    called = project.cli("commit", held.id)
    return Outcome(called.err if called.status else None, tuple(held.notes))


def at_event(number, action):
    """A listener that acts once, at one of the run's events. Those come from any thread."""
    events, lock = itertools.count(), threading.Lock()

    def listen(event):
        with lock:
            if next(events) == number:
                action()

    return listen


def run_twice(workspaces, flow, event):
    """The second run begins in the middle of the first, which gives it a moment to get ahead or to wait its turn."""
    with ThreadPoolExecutor(1) as pool:
        second = []

        def overtake():
            second.append(pool.submit(run, workspaces[1], flow))
            wait(second, timeout=0.15)

        return [run(workspaces[0], flow, at_event(event, overtake)), *(each.result() for each in second)]


def run_and_die(root, flow, event):
    """Runs the flow in a process of its own, which kills itself."""
    code = f"from {__name__} import _die; _die({str(root)!r}, {flow.name!r}, {flow.parameters!r}, {event})"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", code], env=environment, cwd=root, capture_output=True, check=False)
    return Outcome("killed")


def _die(root, name, parameters, event):
    Workspace(root).run(name, parameters, listener=at_event(event, lambda: os.kill(os.getpid(), signal.SIGKILL)))
