"""This module walks graphs of names, such as the operators of a flow and the steps of a pipeline."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)


def reachable(starts: Iterable[Name], neighbours: Callable[[Name], Iterable[Name]]) -> list[Name]:
    """Returns the starts and all that they lead to, each once. The graph may have cycles."""
    found = dict.fromkeys(starts)
    pending = list(found)
    while pending:
        fresh = [name for name in neighbours(pending.pop()) if name not in found]
        found.update(dict.fromkeys(fresh))
        pending += fresh
    return list(found)
