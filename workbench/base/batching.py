"""Items gathered into lots of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def in_batches(items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """In their order. Only an item by itself is over the limit."""
    lot: list[Item] = []
    size = 0
    for item in items:
        if lot and size + size_of(item) > limit:
            yield lot
            lot, size = [], 0
        lot.append(item)
        size += size_of(item)
    if lot:
        yield lot
