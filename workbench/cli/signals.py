"""Hearing a signal while the main thread is inside a driver."""

import signal
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


@contextmanager
def watching(signals: Sequence[signal.Signals], react: Callable[[], None]) -> Iterator[None]:
    """Calls `react` in another thread on the first of `signals`. A later Ctrl+C ends the process.

    Python runs a handler only between its own instructions, and so not until a long query returns. The wake-up socket
    is written at once.
    """
    receiver, sender = socket.socketpair()
    sender.setblocking(False)

    def listen() -> None:
        heard = False
        while received := receiver.recv(1):
            if received[0] in signals and not heard:
                heard = True
                react()

    def handle(number: int, frame: object) -> None:
        if number == signal.SIGINT:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

    listener = threading.Thread(target=listen, name="signals", daemon=True)
    listener.start()
    socket_before = signal.set_wakeup_fd(sender.fileno())
    handlers_before = {number: signal.signal(number, handle) for number in signals}
    try:
        yield
    finally:
        for number, handler in handlers_before.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(socket_before)
        sender.close()
        listener.join()
        receiver.close()
