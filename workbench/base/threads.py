"""This module runs work beside the caller, on threads that never keep the process from ending."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import ParamSpec, TypeVar

from workbench.base.cancellation import Cancellation

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


def in_background(
    work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Future[Result]:
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return future


def thread_pool(size: int, name: str = "") -> ThreadPoolExecutor:
    """Returns a pool whose threads see the caller's context variables, such as the files that its run was given."""
    context = copy_context()

    def inherit() -> None:
        for variable, value in context.items():
            variable.set(value)

    return ThreadPoolExecutor(size, name, inherit)


def result_of(future: Future[Result], cancellation: Cancellation) -> Result:
    """Waits for work that cannot itself be stopped. A cancel ends the wait."""
    if not future.done():
        over = threading.Event()
        future.add_done_callback(lambda _: over.set())
        with cancellation.interrupting(over.set):
            over.wait()
        cancellation.check()
    return future.result()
