"""Whether a feed is started, and whether it is running. What it has taken is in the target's ledger, not here."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from planner.diagnostics import Diagnostic
from workbench.base.cancellation import Cancellation
from workbench.base.durable import replace_file
from workbench.base.errors import DefinitionError
from workbench.base.locks import Lock

if TYPE_CHECKING:
    from workbench.project import Workspace

_FORMAT = 1
_GLANCE = 0.1  # seconds between looks at another process's files


@dataclass(frozen=True)
class StartedFeed:
    due: datetime
    context: str | None
    fixed: dict[str, Any]  # the attributes that may not change until it is stopped


class FeedState:
    def __init__(self, workspace: Workspace, name: str) -> None:
        folder = workspace.state_dir / "feeds"
        self._file, self._halt = folder / f"{name}.json", folder / f"{name}.halt"
        self._run_lock, self._file_lock = Lock(folder / f"{name}.running"), Lock(folder / f"{name}.changing")

    @property
    def started(self) -> StartedFeed | None:
        try:
            kept = json.loads(self._file.read_bytes())
        except FileNotFoundError:
            return None
        if kept["format"] > _FORMAT:
            message = f"this feed was started by a newer release (format {kept['format']})"
            raise DefinitionError(Diagnostic(message, "Upgrade Flow Workbench.", file=str(self._file)))
        return StartedFeed(datetime.fromisoformat(kept["due"]), kept["context"], kept["fixed"])

    def save(self, started: StartedFeed | None) -> None:
        if started is None:
            self._file.unlink(missing_ok=True)
        else:
            kept = {
                "format": _FORMAT,
                "due": started.due.isoformat(),
                "context": started.context,
                "fixed": started.fixed,
            }
            replace_file(self._file, json.dumps(kept).encode())

    @contextmanager
    def changing(self) -> Iterator[StartedFeed | None]:
        """Around reading and saving, so that a run which moves the due time cannot undo a stop."""
        self._file_lock.acquire(wait=True)
        try:
            yield self.started
        finally:
            self._file_lock.release()

    @property
    def is_running(self) -> bool:
        is_free = self._run_lock.acquire()
        self._run_lock.release()
        return not is_free

    @contextmanager
    def running(self, cancellation: Cancellation) -> Iterator[None]:
        """Waits for an earlier run to end. A forced stop, from any process, cancels the block."""
        while not self._run_lock.acquire():
            cancellation.sleep(_GLANCE)
        ended = threading.Event()

        def watch() -> None:
            while not ended.wait(_GLANCE):
                if self._halt.exists():
                    return cancellation.cancel()
            return None

        try:
            self._halt.unlink(missing_ok=True)
            threading.Thread(target=watch, daemon=True).start()
            yield
        finally:
            ended.set()
            self._run_lock.release()

    def halt(self) -> None:
        """Cancels a run, and waits until it has rolled back."""
        while self.is_running:
            self._halt.touch()
            time.sleep(_GLANCE)
        self._halt.unlink(missing_ok=True)
