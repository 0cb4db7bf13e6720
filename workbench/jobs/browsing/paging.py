"""A pager holds the pages of a grid that have been read, and knows which one to read next."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from planner.columns.column import Column
from workbench.jobs.browsing.values import column_reader
from workbench.runtime.execution.pages import Page, PageRequest

PAGE_ROWS = 500
_MOST_PAGES = 40
_CHEAP_TO_COUNT = 50_000_000  # Larger tables are counted only when the user asks.


class Pager:
    """The rows that a grid can scroll through. It fetches nothing itself, so one thread can own it."""

    def __init__(self, first: Page, size: int = PAGE_ROWS) -> None:
        """`first` answers `Pager.first_request(size)`."""
        self.columns: tuple[Column, ...] = first.columns
        self.size = size
        self.total: int | None = None  # The number of all rows is known once they are counted, or the end is seen.
        self.reach = 0  # At least this many rows exist.
        self.is_cheap_to_count = first.source_rows <= _CHEAP_TO_COUNT
        self._in_order = first.in_order
        self._pages: dict[int, tuple[int, Callable[[int], list[Any]]]] = {}
        self.add(0, first)

    @staticmethod
    def first_request(size: int = PAGE_ROWS) -> PageRequest:
        return PageRequest(size + 1)  # The extra row tells whether another page follows.

    @property
    def length(self) -> int:
        return self.reach if self.total is None else self.total

    def missing(self, first: int, last: int) -> int | None:
        """Returns the number of a page that these rows need, and that has not been read."""
        numbers = range(max(0, first) // self.size, min(last, self.length - 1) // self.size + 1)
        return next((number for number in numbers if number not in self._pages), None)

    def request(self, number: int) -> PageRequest:
        return PageRequest(self.size + 1, number * self.size, in_order=True, total=self.total)

    def add(self, number: int, page: Page) -> None:
        if page.in_order and not self._in_order:  # The first page was in no order, so it does not fit the others.
            self._pages, self._in_order = {}, True
        found, start = len(page.table), number * self.size
        self._pages[number] = (min(found, self.size), column_reader(page.table.slice(0, self.size)))
        self.reach = max(self.reach, start + found)
        if found <= self.size:
            self.total = start + found
        while len(self._pages) > _MOST_PAGES:
            del self._pages[max(self._pages, key=lambda other: abs(other - number))]

    def has(self, row: int) -> bool:
        return row % self.size < self._pages.get(row // self.size, (0,))[0]

    def value(self, row: int, column: int) -> Any:
        return self._pages[row // self.size][1](column)[row % self.size]
