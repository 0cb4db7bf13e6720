"""This module keeps work that may wait on a database off the thread that answers keys."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from workbench.base.cancellation import Cancellation
from workbench.base.threads import in_background

Result = TypeVar("Result")


async def in_thread(work: Callable[[Cancellation], Result], cancellation: Cancellation | None = None) -> Result:
    """Cancelling the awaiting task cancels the work, down to its query.

    Textual's own thread workers share a small pool that is joined on exit, so a few dead connections would starve the
    other workers and then keep the program from ending. These threads are daemons.
    """
    cancellation = cancellation or Cancellation()
    loop, done = asyncio.get_running_loop(), asyncio.Event()
    future = in_background(work, cancellation)
    future.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(done.set))
    try:
        await done.wait()
    except asyncio.CancelledError:
        cancel_soon(cancellation)
        raise
    return future.result()


def cancel_soon(cancellation: Cancellation) -> None:
    """Cancels in a thread, because a cancel request goes over the network too."""
    in_background(cancellation.cancel)
