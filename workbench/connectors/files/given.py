"""Files outside any connection's folder that a pipeline run was given as `file` parameters."""

from contextlib import AbstractContextManager

_OPEN: set["GivenFiles"] = set()


class GivenFiles(AbstractContextManager["GivenFiles"]):
    """While this is entered, local files connections read its paths. Nothing of it outlasts the run."""

    def __init__(self) -> None:
        self.paths: set[str] = set()

    def __enter__(self) -> "GivenFiles":
        _OPEN.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        _OPEN.discard(self)


def is_given(path: str) -> bool:
    return any(path in given.paths for given in _OPEN.copy())
