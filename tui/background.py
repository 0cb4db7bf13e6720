"""Work that may wait on a database, kept off the thread that answers keys."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from workbench.cancellation import Cancellation

Result = TypeVar("Result")


async def in_thread(work: Callable[[Cancellation], Result], cancellation: Cancellation | None = None) -> Result:
    """Cancelling the awaiting task cancels the work, down to its query.

    Textual's own thread workers share a small pool that is joined on exit, so a few dead connections would starve the
    other workers and then keep the program from ending. These threads are daemons.
    """
    cancellation = cancellation or Cancellation()
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work(cancellation))
        except BaseException as error:
            future.set_exception(error)

    future.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=True).start()
    try:
        return await asyncio.wrap_future(future)
    except asyncio.CancelledError:
        cancel_soon(cancellation)
        raise


def cancel_soon(cancellation: Cancellation) -> None:
    """A cancel request goes over the network too."""
    threading.Thread(target=cancellation.cancel, daemon=True).start()
