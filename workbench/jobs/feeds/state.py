"""This module keeps whether a feed is started or running. What the feed has taken is in the target's ledger."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workbench.base.cancellation import Cancellation
from workbench.base.errors import RunError
from workbench.project import OpenProject

_FORMAT = 1


@dataclass(frozen=True)
class StartedFeed:
    due: datetime
    context: str | None
    fixed: dict[str, Any]  # These attributes may not change until the feed is stopped.


class FeedState:
    def __init__(self, workspace: OpenProject, name: str) -> None:
        store = workspace.state
        self._file = store.document(f"feeds/{name}.json", _FORMAT, "this feed")
        self._halt = store.document(f"feeds/{name}.halt", _FORMAT, "this feed")  # It exists while a stop is forced.
        self._level = store.document(f"feeds/{name}.level", _FORMAT, "this feed's lag")
        self._run_lock, self._file_lock = store.lock(f"feed {name} running"), store.lock(f"feed {name} changing")
        self._poll_seconds = store.poll_seconds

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
    def level_at(self) -> datetime | None:
        """Returns when a replica last had every change. An idle one notes that here, and spares its target."""
        with suppress(ValueError):  # The file is not synced, so a crash may have damaged it.
            return datetime.fromisoformat(kept["at"]) if (kept := self._level.read()) else None
        return None

    def note_level(self, moment: datetime | None) -> None:
        if moment:
            self._level.write({"at": moment.isoformat()}, sync=False)

    def forget_level(self) -> None:
        self._level.delete()

    @property
    def is_running(self) -> bool:
        return not self._run_lock.is_free()

    @contextmanager
    def running(self, cancellation: Cancellation) -> Iterator[None]:
        """Waits for an earlier run to end. A forced stop, from any process, cancels the block."""
        ended = threading.Event()

        def watch() -> None:
            while not ended.wait(self._poll_seconds):
                with suppress(RunError):  # The run itself finds out if the state's server is gone.
                    if self._halt.read():
                        return cancellation.cancel()
            return None

        with self._run_lock.held(cancellation):
            try:
                self._halt.delete()
                threading.Thread(target=watch, daemon=True).start()
                yield
            finally:
                ended.set()

    def halt(self) -> None:
        """Cancels a run, and waits until it has rolled back."""
        while self.is_running:
            self._halt.write({}, sync=False)
            time.sleep(self._poll_seconds)
        self._halt.delete()
