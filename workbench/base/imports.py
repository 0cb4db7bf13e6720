"""This module makes threads take turns at importing, so that libraries can be imported lazily on any thread.

Python locks each module by itself. Two threads that enter a package at different modules can therefore deadlock, or
see it half initialised. With one lock around each outermost import, every import goes as it would on a single thread.
"""

import importlib
import os
import sys
import threading
from typing import Any

_STALL_SECONDS = 1.0

_machinery: Any = importlib._bootstrap  # Both `import` and `import_module` call its `_find_and_load`.
_find_and_load = _machinery._find_and_load
_importing = threading.local()


class _Turn:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.thread: int | None = None

    def position(self) -> object:
        """Returns the instruction at which the importing thread stands, or None while it loads a file."""
        frame = sys._current_frames().get(self.thread or 0)
        if frame is None or "_bootstrap_external" in frame.f_code.co_filename:
            return None
        return None if frame.f_code.co_name == "_call_with_frames_removed" else (frame, frame.f_lasti)


_turn = _Turn()


def serialize_imports() -> None:
    _machinery._find_and_load = _find_and_load_in_turn
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_start_afresh)


def _find_and_load_in_turn(name: str, importer: object) -> Any:
    if name in sys.modules or getattr(_importing, "has_turn", False):
        return _find_and_load(name, importer)
    turn = _wait_for_turn()
    try:
        turn.thread, _importing.has_turn = threading.get_ident(), True
        return _find_and_load(name, importer)
    finally:
        _importing.has_turn = False
        turn.lock.release()


def _wait_for_turn() -> _Turn:
    """Waits for the lock. An import that stands still is overtaken, because it may be waiting for this thread.

    That happens when a module runs a flow while it is being imported.
    """
    before = None
    while not (turn := _turn).lock.acquire(timeout=_STALL_SECONDS):
        now = turn.position()
        if now is not None and now == before and turn is _turn:
            _start_afresh()
        before = now
    return turn


def _start_afresh() -> None:
    global _turn
    _turn = _Turn()
