"""The reporter hears of every run from the history, and passes on what the workspace's settings ask for."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from planner.diagnostics import Problem
from workbench.base.errors import WorkbenchError
from workbench.base.log import log, warn
from workbench.runtime.history import History, RunRecord, Status
from workbench.runtime.history.recording import message_of, status_of

if TYPE_CHECKING:
    from planner.flow import Flow
    from workbench.reporting.settings import Notify
    from workbench.runtime.execution.runtime import Options, Runtime
    from workbench.runtime.results import Counts

_OPENLINEAGE_VARIABLES = ("OPENLINEAGE_URL", "OPENLINEAGE_CONFIG", "OPENLINEAGE__TRANSPORT")

# A rejection is the user's own word, and a pause is made for a user who is watching, so neither is among these.
_EVENTS = {
    **dict.fromkeys((Status.ERROR, Status.TIMEOUT, Status.INVALID, Status.INTERRUPTED), "failure"),
    Status.SUCCESS: "success",
    Status.HELD: "held",
    Status.CANCELED: "canceled",
}


class Reported(Protocol):
    """The workspace whose runs are reported."""

    root: Path

    @property
    def history(self) -> History: ...

    def section(self, name: str) -> Any: ...


class Reporter:
    def __init__(self, workspace: Reported) -> None:
        self._workspace = workspace
        self._outermost: dict[str, str] = {}  # Each run under way maps to the id of the run at its top.
        self._names: dict[str, str] = {}
        self._drift: dict[str, list[str]] = {}
        self._senders: list[threading.Thread] | None = None

    def started(self, run: RunRecord) -> None:
        self._outermost[run.id], self._names[run.id] = self._outermost.get(run.parent or "", run.id), run.name
        if run.parent is None and not run.options.get("unrun"):
            log(f"{run.kind} {run.name}: started", run.id, status=Status.RUNNING)

    def drifted(self, run: str, step: str, text: str) -> None:
        if top := self._outermost.get(run):
            self._drift.setdefault(top, []).append(f"{'/'.join(filter(None, (self._names[run], step)))}: {text}")

    def ended(self, run: RunRecord) -> None:
        self._outermost.pop(run.id, None)
        self._names.pop(run.id, None)
        if run.parent:
            return
        if not run.options.get("unrun"):
            took = "" if run.seconds is None else f" in {run.seconds:.1f} s"
            log(f"{run.kind} {run.name}: {run.status}{took}", run.id, status=run.status, seconds=run.seconds)
        is_of_schedule = run.scheduled and (run.comment or "").startswith("schedule ")
        kind, name = str(run.comment).split(" ", 1) if is_of_schedule else (run.kind, run.name)
        drift, scheduled = self._drift.pop(run.id, []), run.scheduled and run.scheduled.isoformat()
        facts = {"kind": kind, "name": name, "scheduled": scheduled, "context": run.context, "run": run.id}
        for event in filter(None, (_EVENTS.get(run.status), "drift" if drift else None)):
            self._notify(event, status=run.status, error=run.error, drift=drift, **facts)

    def failed(self, error: BaseException, kind: str, name: str, context: str | None = None, **facts: Any) -> None:
        """Reports an error for which the history has no run, unless it has been reported."""
        if not getattr(error, "is_reported", False):
            if isinstance(error, WorkbenchError):
                error.is_reported = True
            facts |= {"kind": kind, "name": name, "context": context}
            self._notify(_EVENTS[status_of(error)], status=status_of(error), error=message_of(error), **facts)

    @contextmanager
    def refusals(self, kind: str, name: str, context: str | None = None) -> Iterator[None]:
        """Reports an error that keeps the block's run from beginning, such as an invalid definition."""
        try:
            yield
        except (WorkbenchError, Problem) as error:
            self.failed(error, kind, name, context)
            raise

    def lineage_events(
        self, runtime: Runtime, flow: Flow, options: Options, run: str
    ) -> AbstractContextManager[dict[str, Counts]]:
        """Tells OpenLineage of the block's run, if the workspace or the client's own variables ask for that."""
        settings = self._section("openlineage", run)
        if not (settings or any(name.startswith(_OPENLINEAGE_VARIABLES) for name in os.environ)):
            return nullcontext({})
        try:
            from workbench.reporting.open_lineage import LineageEvents
            from workbench.reporting.settings import OpenLineage
        except ModuleNotFoundError:
            if settings:
                warn("OpenLineage's client is missing. Install it: pip install 'flow-workbench[openlineage]'", run)
            return nullcontext({})
        return LineageEvents(settings or OpenLineage(), self._workspace.root, runtime, flow, options).around(run)

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """Within the block, nobody waits for a report to be sent. Its end waits for all of them."""
        self._senders = []
        try:
            yield
        finally:
            senders, self._senders = self._senders, None
            for sender in senders:
                sender.join()

    def _notify(self, event: str, **facts: Any) -> None:
        def send() -> Iterator[str]:
            from workbench.reporting import notifications

            assert settings
            return notifications.send(settings, self._workspace.root, notifications.Notification(event=event, **facts))

        settings: Notify | None = self._section("notify", facts.get("run"))
        # What fails outside any run, as the scheduler may, has no context and concerns all of them.
        is_chosen = settings and (facts["context"] in settings.contexts or facts["kind"] == "scheduler")
        if settings and event in settings.events and (is_chosen or not settings.contexts):
            self._send(send, facts.get("run"))

    def _section(self, name: str, run: str | None) -> Any:
        try:
            return self._workspace.section(name)
        except WorkbenchError as error:
            warn(f"`{name}` cannot be used: {error}", run)
            return None

    def _send(self, send: Callable[[], Iterator[str]], run: str | None) -> None:
        """Calls a function that yields the reasons why a report failed. They go to the log and into the history."""

        def work() -> None:
            for reason in send():
                warn(reason, run)
                with suppress(WorkbenchError):
                    if run:
                        self._workspace.history.log(run, "", "warning", reason)

        if self._senders is None:
            work()
        else:
            (sender := threading.Thread(target=work)).start()
            self._senders = [*filter(threading.Thread.is_alive, self._senders), sender]
