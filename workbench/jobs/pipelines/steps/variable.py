from __future__ import annotations

import time
from typing import TYPE_CHECKING, Annotated, Literal

from planner.applicability import Unless, When
from planner.definition import DatabaseName, ExpressionText, SqlText
from planner.diagnostics import suggest
from workbench.base.errors import RunError
from workbench.jobs.pipelines.steps.base import Outputs, Step
from workbench.jobs.pipelines.values import Value

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


class VariableStep(Step):
    """Sets a variable, adds to it, or refreshes it from a query."""

    type: Literal["variable"] = "variable"
    variable: str
    """One of the pipeline's `variables`."""
    set: Annotated[ExpressionText | None, Unless("increment", "query")] = None
    """Its new value."""
    increment: Annotated[ExpressionText | None, Unless("set", "query")] = None
    """What to add to it."""
    query: Annotated[SqlText | None, Unless("set", "increment")] = None
    """A query for its new value: one column and at most one row. No row gives null."""
    connection: Annotated[DatabaseName | None, When("query")] = None
    """Where the query runs."""

    changes_data = False

    def check(self, checker: Checker) -> Outputs:
        checker.one_of(self, "set", "increment", "query")
        declared = checker.validation.pipeline.file.variables
        if self.variable not in declared:
            fix = suggest(self.variable, declared, "variables") if declared else "Declare it under `variables`."
            checker.report(f"there is no variable '{self.variable}'", fix, "variable")
            return {}
        type = declared[self.variable].data_type
        if self.set is not None:
            checker.expression(self.set, "set", type=type)
        if self.increment is not None:
            if not type.is_numeric and not type.is_temporal:
                checker.report(f"'{self.variable}' is of type {type}, so nothing can be added to it", None, "increment")
            checker.expression(self._sum, "increment", type=type)
        if self.query is not None:
            checker.sql(self.query, self.connection, "query")
        return {"value": type}

    def run(self, task: Task) -> None:
        if "assigned" in task.record.memo:  # A killed attempt assigned it, and this run has read that back.
            task.outputs["value"] = task.run.assign(self.variable, task.run.values[self.variable])
            return
        fetched = None if self.query is None else self._fetch(task, self.query)
        declared = task.run.pipeline.file.variables[self.variable]
        with task.run.lock:  # Parallel steps may add to one variable.
            value = (fetched or task.frame.evaluate(self.set or self._sum)).to(declared.data_type, declared.secret)
            if not value.is_private:
                task.record.memo["assigned"] = [time.time_ns(), self.variable, value.text]
                if declared.stored:
                    task.remember()
            task.outputs["value"] = Value(task.run.assign(self.variable, value).literal, value.is_private)

    @property
    def _sum(self) -> str:
        return f":{self.variable} + ({self.increment})"

    def _fetch(self, task: Task, query: str) -> Value:
        names, rows = task.query(self.connection or "", query, 2)
        if len(names) != 1 or len(rows) > 1:
            raise RunError(
                f"a variable takes one value, and the query gave several {'rows' if rows[1:] else 'columns'}"
            )
        return Value.of(rows[0][0] if rows else None)
