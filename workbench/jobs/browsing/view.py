"""A view is all that was done to a grid. It stands for the operators that do the same in a flow."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from planner.columns.column import Column
from planner.columns.patterns import exactly, has_type, pattern
from planner.columns.preparation import ColumnGroup
from planner.diagnostics import Problem
from planner.templates import FLOW_SYNTAX
from workbench.jobs.browsing.conditions import Condition, comparable
from workbench.project.editing.requests import Data


@dataclass(frozen=True)
class Ordering:
    column: str
    expression: str
    descending: bool = False


@dataclass(frozen=True)
class View:
    conditions: tuple[Condition, ...] = ()
    order: tuple[Ordering, ...] = ()
    hidden: tuple[str, ...] = ()
    group: ColumnGroup = field(default_factory=ColumnGroup)  # Only the columns of this group show.
    pinned: tuple[str, ...] = ()  # These columns stay at the left. Pinning changes nothing in a flow.

    @property
    def search(self) -> Condition | None:
        return next((condition for condition in self.conditions if condition.sought), None)

    @property
    def of_rows(self) -> View:
        """Returns the part that decides which rows come, and in which order."""
        return View(self.conditions, self.order)

    def where(self, condition: Condition) -> View:
        """Adds a condition. A search takes the place of the last search."""
        view = self.without_search() if condition.sought else self
        return view if condition in view.conditions else replace(view, conditions=(*view.conditions, condition))

    def without_search(self) -> View:
        return replace(self, conditions=tuple(each for each in self.conditions if not each.sought))

    def sorted_by(self, column: Column, further: bool = False) -> View:
        """Sorts upwards, the next time downwards, and then no longer. With `further`, the other keys stay."""
        keys = {key.column: key for key in self.order if further or key.column == column.name}
        if (known := keys.get(column.name)) and known.descending:
            del keys[column.name]
        else:
            keys[column.name] = Ordering(column.name, comparable(column), known is not None)
        return replace(self, order=tuple(keys.values()))

    def hiding(self, name: str, columns: Sequence[Column]) -> View:
        view = replace(self, hidden=(*self.hidden, name), pinned=tuple(each for each in self.pinned if each != name))
        if not view.shown(columns):
            raise Problem("the last column cannot be hidden")
        return view

    def pinning(self, name: str) -> View:
        """Pins a column, or releases one that is pinned."""
        others = tuple(each for each in self.pinned if each != name)
        return replace(self, pinned=others if name in self.pinned else (*others, name))

    def shown(self, columns: Sequence[Column]) -> list[int]:
        """Returns the positions of the columns that show, the pinned ones first."""
        matches, rank = pattern(self.group.pattern).matches, {name: at for at, name in enumerate(self.pinned)}
        kept = (
            at
            for at, column in enumerate(columns)
            if column.name not in self.hidden and matches(column.name) and has_type(column.type, self.group.type)
        )
        return sorted(kept, key=lambda at: rank.get(columns[at].name, len(rank)))

    def operators(self) -> list[tuple[str, Data]]:
        """Returns a name and the fields of each operator. Each is to read the one before it."""
        found: list[tuple[str, Data]] = []
        if texts := [condition.text for condition in self.conditions]:
            parts = (f"({text})" if len(texts) > 1 and _may_bind_loosely(text) else text for text in texts)
            found.append(("kept", {"type": "filter", "condition": " AND ".join(parts)}))
        if self.order:
            keys = [key.expression + " desc" * key.descending for key in self.order]
            found.append(("sorted", {"type": "sort", "by": keys}))
        if rules := self._column_rules():
            name, last = found.pop() if found else ("chosen", {"type": "expression"})
            found.append((name, last | {"columns": rules}))
        return found

    def _column_rules(self) -> list[Data]:
        rules: list[dict[str, Any]] = []
        if self.hidden:
            rules.append({"exclude": [FLOW_SYNTAX.escape(exactly(name)) for name in self.hidden]})
        if self.group != ColumnGroup():
            rules.append({"include": self.group.pattern} | ({"type": self.group.type} if self.group.type else {}))
        return rules


def _may_bind_loosely(text: str) -> bool:
    return bool(re.search(r"\bor\b", text, re.I))
