"""This module holds what an outermost run shares with all the pipelines below it."""

from __future__ import annotations

import threading
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from hashlib import sha256

from workbench.base.events import Listener
from workbench.base.locks import Lock
from workbench.jobs.pipelines.callees import Callees
from workbench.plugin.given_files import GivenFiles
from workbench.runtime.history import History


@dataclass
class Execution:
    history: History
    callees: Callees
    listener: Listener
    breakpoints: frozenset[str] = frozenset()
    stepping: bool = False  # Every step is a breakpoint.
    ending: str | None = None  # This is "commit" or "reject" if that command has taken up the held run.
    released: bool = True  # This is False in a held run until its first commit.
    files: GivenFiles = field(default_factory=GivenFiles)
    _guard: threading.Lock = field(default_factory=threading.Lock)
    _turns: dict[str, Lock] = field(default_factory=dict)
    _sharers: Counter[str] = field(default_factory=Counter)

    def take_turn(self, key: str, stack: ExitStack) -> bool:
        """Keeps other runs out of a pipeline until `stack` closes. The branches of this run share the turn."""
        with self._guard:
            lock = self._turns.setdefault(key, self.history.lock(sha256(key.encode()).hexdigest()[:24]))
            if not lock.acquire():
                return False
            self._sharers[key] += 1
        stack.callback(self._end_turn, key)
        return True

    def _end_turn(self, key: str) -> None:
        with self._guard:
            self._sharers[key] -= 1
            if not self._sharers[key]:
                self._turns[key].release()
