"""This module describes how the rows of a flow differ from the expected rows."""

from __future__ import annotations

from collections import defaultdict
from math import isclose, isnan
from typing import TYPE_CHECKING, Any

from planner.parameters import text_of
from workbench.jobs.flow_tests.definition import Row

if TYPE_CHECKING:
    from workbench.runtime.results import Preview

_SHOWN = 10


def differences(expected: list[Row], found: Preview, ordered: bool) -> list[str]:
    every = [column.name for column in found.columns]
    names = [name for name in every if any(name in row for row in expected)] or every
    wanted = [{name: row.get(name) for name in names} for row in expected]
    actual = [{name: row[every.index(name)] for name in names} for row in found.rows]
    missing, alike = [], defaultdict[Any, list[Row]](list)
    for row in sorted(actual, key=repr):
        alike[_exact_part(row)].append(row)
    for row in sorted(wanted, key=repr):
        others = alike[_exact_part(row)]
        if (match := next((index for index, other in enumerate(others) if _same(row, other)), None)) is None:
            missing.append(row)
        else:
            del others[match]
    surplus = [row for others in alike.values() for row in others]
    if missing or surplus:
        return [*_listed("missing row", missing), *_listed("unexpected row", surplus)]
    misplaced = (place for place, row in enumerate(wanted) if ordered and not _same(row, actual[place]))
    place = next(misplaced, None)
    return [] if place is None else [f"row {place + 1} is {_shown(actual[place])}, not {_shown(wanted[place])}"]


def _exact_part(row: Row) -> tuple[Any, ...]:
    """Returns the values that must be exactly equal, so that only the rows which share them need to be compared."""
    return tuple(value for value in row.values() if not isinstance(value, float | dict | list | tuple))


def _same(one: Any, other: Any) -> bool:
    """Returns whether two values are equal, apart from the last digits of floats, which differ between engines."""
    match one, other:
        case float(), float():
            return isclose(one, other, rel_tol=1e-9) or (isnan(one) and isnan(other))
        case dict(), dict():
            return all(_same(value, other[name]) for name, value in one.items())
        case list() | tuple(), list() | tuple():
            return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other)


def _listed(what: str, rows: list[Row]) -> list[str]:
    more = [f"and {len(rows) - _SHOWN:,} more {what}s"] if len(rows) > _SHOWN else []
    return [*(f"{what} {_shown(row)}" for row in rows[:_SHOWN]), *more]


def _shown(value: Any) -> str:
    match value:
        case dict():
            return "{" + ", ".join(f"{name}: {_shown(inner)}" for name, inner in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(_shown, value)) + "]"
    return "null" if value is None else f'"{value}"' if isinstance(value, str) else text_of(value)
