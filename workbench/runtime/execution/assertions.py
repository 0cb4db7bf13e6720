"""Fails on the row that an assertion forbids, and shows it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from planner.parameters import text_of
from planner.relations import Assertion
from workbench.base.errors import RunError

if TYPE_CHECKING:
    import pyarrow as pa

Warn = Callable[[str, str], None]


def uphold(assertion: Assertion, found: pa.Table, warn: Warn | None = None) -> None:
    """`warn` is given the operator and the text of an assertion that does not stop the run."""
    if len(found):
        values = (column[0].as_py() for column in found.columns)
        shown = ", ".join(
            f"{column.name} = {'NULL' if value is None else text_of(value)}"
            for column, value in zip(assertion.columns, values, strict=True)
        )
        if assertion.stops or warn is None:
            raise RunError(f"{assertion.message} ({shown})", assertion.fix, assertion.operator)
        warn(assertion.operator, f"{assertion.message} ({shown}). {assertion.fix}")
