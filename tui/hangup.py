"""This module ends the screen when the terminal has gone, or when the system asks."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from workbench.base.threads import in_background

_GRACE_SECONDS = 2
_ENDINGS = ("SIGHUP", "SIGTERM", "SIGBREAK")  # Windows sends the last one when its console closes.


@contextmanager
def ending_on_signals(leave: Callable[[], None], clean_up: Callable[[], None]) -> Iterator[None]:
    """Textual can wait for ever to write to a terminal that is gone, while the process keeps its databases locked.

    So if `leave` has not ended the block in good time, the process ends after `clean_up`. Edits are on disk already.
    """
    ended = threading.Event()

    def insist(number: int) -> None:
        if not ended.wait(_GRACE_SECONDS):
            try:
                clean_up()
            finally:
                os._exit(128 + number)

    def handle(number: int, _: object) -> None:
        in_background(insist, number)
        leave()

    handlers = {number: signal.signal(number, handle) for number in signal.Signals if number.name in _ENDINGS}
    try:
        yield
    finally:
        ended.set()
        for number, handler in handlers.items():
            signal.signal(number, handler)
