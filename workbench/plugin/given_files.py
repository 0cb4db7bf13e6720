"""This module lets a pipeline run read its `file` parameters, which may lie outside every connection's folder."""

from contextlib import AbstractContextManager
from contextvars import ContextVar

_CURRENT: ContextVar["GivenFiles | None"] = ContextVar("given files", default=None)


class GivenFiles(AbstractContextManager["GivenFiles"]):
    """A set of paths that local files connections may read, but only on the threads of the run that entered it."""

    def __init__(self) -> None:
        self.paths: set[str] = set()

    def __enter__(self) -> "GivenFiles":
        self._token = _CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _CURRENT.reset(self._token)


def is_given(path: str) -> bool:
    return (given := _CURRENT.get()) is not None and path in given.paths
