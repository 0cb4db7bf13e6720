"""This module finds schema drift by comparing two lists of columns."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Shape = Sequence[tuple[str, str]]  # A shape has each column's name and type, in order.


@dataclass(frozen=True, slots=True)
class ColumnChange:
    kind: Literal["added", "removed", "renamed", "retyped"]
    column: str
    type: str
    was: str | None = None  # This is the former name or type.

    def __str__(self) -> str:
        match self.kind:
            case "renamed":
                return f"column '{self.was}' seems renamed to '{self.column}'"
            case "retyped":
                return f"column '{self.column}' changed from {self.was} to {self.type}"
        return f"column '{self.column}' ({self.type}) was {self.kind}"


def diff(before: Shape, after: Shape) -> list[ColumnChange]:
    """Order and letter case are no change. A column that takes another's place and type counts as renamed."""
    old = {name.casefold(): type for name, type in before}
    new = {name.casefold() for name, _ in after}
    gone = {place: column for place, column in _places(before, new) if column[0].casefold() not in new}
    changes = []
    for place, (name, type) in _places(after, old.keys()):
        if name.casefold() in old:
            changes += [ColumnChange("retyped", name, type, was)] if (was := old[name.casefold()]) != type else []
        elif place in gone and gone[place][1] == type:
            changes.append(ColumnChange("renamed", name, type, gone.pop(place)[0]))
        else:
            changes.append(ColumnChange("added", name, type))
    return [*changes, *(ColumnChange("removed", name, type) for name, type in gone.values())]


def _places(shape: Shape, others: Container[str]) -> Iterator[tuple[tuple[str, int], tuple[str, str]]]:
    """Yields each column with its place, which is its distance from the last column that both shapes have."""
    anchor, distance = "", 0
    for name, type in shape:
        anchor, distance = (name.casefold(), 0) if name.casefold() in others else (anchor, distance + 1)
        yield (anchor, distance), (name, type)
