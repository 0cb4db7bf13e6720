"""This module reports the rows that break an assertion."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from planner.columns.column import Column
from planner.parameters import text_of
from planner.relations import Assertion
from workbench.base.errors import RunError

if TYPE_CHECKING:
    import pyarrow as pa

Warn = Callable[[str, str], None]


class RowsRejected(RunError):
    """More rows break a check's rules than it allows."""


def check_assertion(assertion: Assertion, found: pa.Table, warn: Warn | None = None) -> None:
    """Raises if any row was found. If the assertion does not stop a run, `warn` gets its operator and text instead."""
    if not (rows := list(zip(*(column.to_pylist() for column in found.columns), strict=True))):
        return
    if assertion.tallies_rejects:
        raise RowsRejected(_tally(assertion, rows), assertion.fix, assertion.operator)
    message = f"{assertion.message} ({_shown(assertion.columns, rows[0])})"
    if assertion.stops:
        raise RunError(message, assertion.fix, assertion.operator)
    if warn:
        warn(assertion.operator, f"{message}. {assertion.fix}")


def _tally(assertion: Assertion, rows: Sequence[Sequence[Any]]) -> str:
    """Returns the number of rejected rows, and for each reason its count and its examples."""
    total = rows[0][0]
    lines = [
        ", ".join(
            filter(None, ("a row was rejected" if total == 1 else f"{total:,} rows were rejected", assertion.message))
        )
    ]
    for reason, count in sorted({row[2]: row[1] for row in rows}.items(), key=lambda each: (-each[1], each[0])):
        lines.append(f"  {reason}: {count:,} {'row' if count == 1 else 'rows'}")
        lines += (f"    {_shown(assertion.columns[3:], row[3:])}" for row in rows if row[2] == reason)
    return "\n".join(lines)


def _shown(columns: Sequence[Column], values: Sequence[Any]) -> str:
    texts = ("NULL" if value is None else text_of(value) for value in values)
    return ", ".join(f"{column.name} = {text}" for column, text in zip(columns, texts, strict=True))
