"""This module keeps whether a feed is started or running. What the feed has taken is in the target's ledger."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workbench.base.cancellation import Cancellation
from workbench.base.locks import FileLock
from workbench.base.state_files import StateFile
from workbench.project import OpenProject

_FORMAT = 1
_POLL_SECONDS = 0.1  # Another process's files are checked this often.


@dataclass(frozen=True)
class StartedFeed:
    due: datetime
    context: str | None
    fixed: dict[str, Any]  # These attributes may not change until the feed is stopped.


class FeedState:
    def __init__(self, workspace: OpenProject, name: str) -> None:
        folder = workspace.state_dir / "feeds"
        self._file, self._halt = StateFile(folder / f"{name}.json", _FORMAT, "this feed"), folder / f"{name}.halt"
        self._run_lock, self._file_lock = FileLock(folder / f"{name}.running"), FileLock(folder / f"{name}.changing")

    @property
    def started(self) -> StartedFeed | None:
        kept = self._file.read()
        return StartedFeed(datetime.fromisoformat(kept["due"]), kept["context"], kept["fixed"]) if kept else None

    def save(self, started: StartedFeed | None) -> None:
        if started is None:
            self._file.delete()
        else:
            self._file.write({"due": started.due.isoformat(), "context": started.context, "fixed": started.fixed})

    @contextmanager
    def changing(self) -> Iterator[StartedFeed | None]:
        """Locks the state from reading to saving, so that a run which moves the due time cannot undo a stop."""
        with self._file_lock.held():
            yield self.started

    @property
    def is_running(self) -> bool:
        return not self._run_lock.is_free()

    @contextmanager
    def running(self, cancellation: Cancellation) -> Iterator[None]:
        """Waits for an earlier run to end. A forced stop, from any process, cancels the block."""
        ended = threading.Event()

        def watch() -> None:
            while not ended.wait(_POLL_SECONDS):
                if self._halt.exists():
                    return cancellation.cancel()
            return None

        with self._run_lock.held(cancellation):
            try:
                self._halt.unlink(missing_ok=True)
                threading.Thread(target=watch, daemon=True).start()
                yield
            finally:
                ended.set()

    def halt(self) -> None:
        """Cancels a run, and waits until it has rolled back."""
        while self.is_running:
            self._halt.touch()
            time.sleep(_POLL_SECONDS)
        self._halt.unlink(missing_ok=True)
