"""This module reports the first row that breaks an assertion."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from planner.parameters import text_of
from planner.relations import Assertion
from workbench.base.errors import RunError

if TYPE_CHECKING:
    import pyarrow as pa

Warn = Callable[[str, str], None]


def check_assertion(assertion: Assertion, found: pa.Table, warn: Warn | None = None) -> None:
    """Raises if any row was found. If the assertion does not stop a run, `warn` gets its operator and text instead."""
    if len(found):
        values = (column[0].as_py() for column in found.columns)
        shown = ", ".join(
            f"{column.name} = {'NULL' if value is None else text_of(value)}"
            for column, value in zip(assertion.columns, values, strict=True)
        )
        if assertion.stops or warn is None:
            raise RunError(f"{assertion.message} ({shown})", assertion.fix, assertion.operator)
        warn(assertion.operator, f"{assertion.message} ({shown}). {assertion.fix}")
