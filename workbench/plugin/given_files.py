"""Files outside any connection's folder that a pipeline run was given as `file` parameters."""

from contextlib import AbstractContextManager
from contextvars import ContextVar

_CURRENT: ContextVar["GivenFiles | None"] = ContextVar("given files", default=None)


class GivenFiles(AbstractContextManager["GivenFiles"]):
    """Local files connections read its paths for the run that entered it, on that run's threads alone."""

    def __init__(self) -> None:
        self.paths: set[str] = set()

    def __enter__(self) -> "GivenFiles":
        self._token = _CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _CURRENT.reset(self._token)


def is_given(path: str) -> bool:
    return (given := _CURRENT.get()) is not None and path in given.paths
