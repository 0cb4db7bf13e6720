"""This module cancels work on a signal, even while the main thread is inside a driver."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.base.cancellation import Cancellation


@contextmanager
def cancel_on_signals() -> Iterator[Cancellation]:
    """Yields a cancellation that the first Ctrl+C or SIGTERM requests. A second Ctrl+C ends the process at once.

    Python runs a handler only between its own instructions, and so not until a long query returns. It writes to the
    wake-up socket at once, so another thread listens there.
    """
    cancellation = Cancellation()
    if threading.current_thread() is not threading.main_thread():
        yield cancellation
        return
    signals = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
    receiver, sender = socket.socketpair()
    sender.setblocking(False)

    def listen() -> None:
        heard = False
        while received := receiver.recv(1):
            if received[0] in signals and not heard:
                heard = True
                cancellation.cancel()

    def handle(number: int, frame: object) -> None:
        if number == signal.SIGINT:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

    listener = threading.Thread(target=listen, name="signals", daemon=True)
    listener.start()
    socket_before = signal.set_wakeup_fd(sender.fileno())
    handlers_before = {number: signal.signal(number, handle) for number in signals}
    try:
        with cancellation.governing():
            yield cancellation
    finally:
        for number, handler in handlers_before.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(socket_before)
        sender.close()
        listener.join()
        receiver.close()
