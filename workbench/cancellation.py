"""Stopping work from another thread, down to the query, process or Spark job that is doing it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from workbench.errors import Canceled


class Cancellation:
    def __init__(self) -> None:
        self._event = threading.Event()
        self._lock = threading.Lock()
        self._interrupts: list[Callable[[], object]] = []

    @property
    def requested(self) -> bool:
        return self._event.is_set()

    def cancel(self) -> None:
        with self._lock:
            self._event.set()
            interrupts = list(self._interrupts)
        for interrupt in interrupts:
            with suppress(Exception):  # the work may have just ended by itself
                interrupt()

    def check(self) -> None:
        if self.requested:
            raise Canceled

    def sleep(self, seconds: float) -> None:
        self._event.wait(seconds)
        self.check()

    @contextmanager
    def interrupting(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Calls `interrupt` on a cancel within the block. Whatever the block then raises becomes Canceled."""
        with self._lock:
            self.check()
            self._interrupts.append(interrupt)
        try:
            yield
        except Exception:
            self.check()
            raise
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)
