"""Fails on the row that an assertion forbids, and shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planner.parameters import text_of
from planner.relations import Assertion
from workbench.errors import RunError

if TYPE_CHECKING:
    import pyarrow as pa


def uphold(assertion: Assertion, found: pa.Table) -> None:
    if len(found):
        values = (column[0].as_py() for column in found.columns)
        shown = ", ".join(
            f"{column.name} = {'NULL' if value is None else text_of(value)}"
            for column, value in zip(assertion.columns, values, strict=True)
        )
        raise RunError(f"{assertion.message} ({shown})", assertion.fix, assertion.operator)
