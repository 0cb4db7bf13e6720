"""This module gathers items into batches of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def in_batches(items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Yields the items in order. A batch is over the limit only if it holds a single item."""
    batch: list[Item] = []
    size = 0
    for item in items:
        if batch and size + size_of(item) > limit:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += size_of(item)
    if batch:
        yield batch


def batched(items: Iterable[Item], count: int) -> Iterator[list[Item]]:
    """Yields the items in order, `count` at a time."""
    return in_batches(items, lambda _: 1, count)
