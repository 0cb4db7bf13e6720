"""This module limits how many steps work at once, and for how long."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

from planner.durations import duration_text
from workbench.base.cancellation import Cancellation
from workbench.base.errors import Canceled, WorkbenchError
from workbench.jobs.pipelines.running.outcome import TimedOut

DEFAULT_CONCURRENCY = 4
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Slots:
    """A limit on concurrency. A stated one holds for everything below it, and replaces the default one."""

    size: int = DEFAULT_CONCURRENCY
    gates: tuple[threading.Semaphore, ...] = field(default_factory=lambda: (threading.Semaphore(DEFAULT_CONCURRENCY),))
    stated: bool = False

    def limited(self, size: int | None) -> Slots:
        if size is None:
            return self
        if self.stated:
            return Slots(min(size, self.size), (threading.Semaphore(size), *self.gates), True)
        return Slots(size, (threading.Semaphore(size),), True)

    def widened(self, size: int) -> Slots:
        return self if self.stated or size <= self.size else Slots(size, (threading.Semaphore(size),))

    @contextmanager
    def taken(self, cancellation: Cancellation) -> Iterator[None]:
        with ExitStack() as stack:
            for gate in self.gates:
                while not gate.acquire(timeout=POLL_SECONDS):
                    cancellation.check()
                stack.callback(gate.release)
            yield


@contextmanager
def deadline(outer: Cancellation, timeout: timedelta | None) -> Iterator[Cancellation]:
    """Cancels the block's work when the time is up, which then fails with TIMEOUT."""
    if timeout is None:
        yield outer
        return
    inner = Cancellation()
    timer = threading.Timer(timeout.total_seconds(), inner.cancel)
    timer.daemon = True
    with outer.interrupting(inner.cancel):
        timer.start()
        try:
            yield inner
        except WorkbenchError as error:
            if not inner.requested:
                raise
            cause = "" if isinstance(error, Canceled) else f": {error}"
            raise TimedOut(f"timed out after {duration_text(timeout)}{cause}") from None
        finally:
            timer.cancel()
