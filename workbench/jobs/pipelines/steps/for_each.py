from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from planner.applicability import RARE, Unless
from planner.definition import DatabaseOrFolderName, EntityName, OneOrMore, SqlText, TypeName
from planner.diagnostics import Problem
from planner.types import BIGINT, VOID, parse_type
from workbench.base.errors import RunError
from workbench.base.threads import thread_pool
from workbench.jobs.pipelines.running.outcome import GraphOutcome
from workbench.jobs.pipelines.steps.base import Concurrency, ContainerStep, Outputs
from workbench.jobs.pipelines.templates import references
from workbench.jobs.pipelines.values import Value
from workbench.runtime.history import Status

if TYPE_CHECKING:
    from workbench.jobs.pipelines.checking.checker import Checker
    from workbench.jobs.pipelines.running.task import Task


MAX_PASSES = 100_000


class ForEachStep(ContainerStep):
    """Runs the steps inside it once for each item of a list, row of a query, or file."""

    type: Literal["for_each"] = "for_each"
    items: Annotated[OneOrMore[str | dict[str, str] | list[str]] | None, Unless("query", "files")] = None
    """A list, or one `${value}` that holds an array or a JSON list. With several `as`, each is a mapping or a list."""
    query: Annotated[SqlText | None, Unless("items", "files")] = None
    """A query on `connection`, with a column for each name of `as`."""
    files: Annotated[EntityName | None, Unless("items", "query")] = None
    """A pattern of files in `connection`. The items are their names, in order."""
    connection: Annotated[DatabaseOrFolderName | None, Unless("items")] = None
    """Where the query runs, or the files are."""
    names: Annotated[OneOrMore[str], Field(alias="as", min_length=1)] = ("item",)
    """What the steps inside call the item, as if it were a parameter."""
    item_type: Annotated[TypeName | None, RARE] = None
    """The type of the items. By default those of a list are text."""
    concurrency: Concurrency = 1
    """How many passes run at once."""
    keep_going: bool = False
    """Starts the other passes even after one has failed."""

    def check(self, checker: Checker) -> Outputs:
        checker.one_of(self, "items", "query", "files")
        type = checker.type_named(self.item_type, "item_type") if self.item_type else VOID
        if self.query is not None:
            checker.sql(self.query, self.connection, "query")
        elif self.files is not None:
            checker.connection(self.connection or "", "files")
        for index, item in enumerate(self.items or ()):
            if isinstance(item, str) and not references(item):
                checker.value(item, type, "items", index)
        checker.seeing(dict.fromkeys(self.names, type)).inside()
        return {"SYS.PASSES": BIGINT}

    def run(self, task: Task) -> None:
        items = self._kept_items(task)
        task.outputs["SYS.PASSES"] = Value.of(len(items))
        slots, stopping = task.frame.slots.widened(self.concurrency), list[GraphOutcome]()

        def one_pass(number: int, item: Sequence[Value]) -> GraphOutcome:
            if task.cancellation.requested or stopping:
                return GraphOutcome(Status.SKIPPED if stopping else Status.CANCELED)
            values = dict(zip(self.names, item, strict=True))
            outcome = task.inside(str(number), values, slots=slots).run_steps()
            if outcome.status.suspended or (outcome.status.failed and not self.keep_going):
                stopping.append(outcome)
            return outcome

        with thread_pool(self.concurrency, "pass") as pool:
            try:
                outcomes = list(pool.map(one_pass, range(1, len(items) + 1), items))
            except BaseException:  # A program that calls the Python API may have had Ctrl+C.
                task.cancellation.cancel()
                raise
        task.conclude(GraphOutcome.of_all(outcomes))

    def _kept_items(self, task: Task) -> list[list[Value]]:
        """Returns the items, and stores them, so that a resume has the same ones whatever the source then holds."""
        if (kept := task.record.memo.get("items")) is not None:
            with suppress(Problem):  # An item that holds a secret was not stored, so all are fetched again.
                return [list(map(Value.restored, item)) for item in kept]
        if len(found := self._items(task)) > MAX_PASSES:
            raise RunError(f"a loop may have at most {MAX_PASSES:,} passes", "Do this work in a flow.")
        stored = [[value.stored() for value in item] for item in found]
        if kept not in (None, stored):
            raise Problem("the items have changed, and were not stored, since some hold a secret", "Start a new run.")
        task.remember(items=stored)
        return found

    def _items(self, task: Task) -> list[list[Value]]:
        type = parse_type(self.item_type) if self.item_type else None
        rows: Sequence[Sequence[Any]]
        if self.query is not None:
            rows = task.query(self.connection or "", self.query, MAX_PASSES + 1)[1]
        elif self.files is not None:
            rows = [(name,) for name, _ in task.files(self.connection or "", self.files)]
        else:
            rows = [self._row(item) for item in self._listed(task)]
        if uneven := [row for row in rows if len(row) != len(self.names)]:
            raise Problem(
                f"an item has {len(uneven[0])} values, and `as` names {len(self.names)}", "Name each of them."
            )
        return [[Value.of(value, type) for value in row] for row in rows]

    def _listed(self, task: Task) -> list[Any]:
        def filled(item: Any) -> Any:
            if isinstance(item, dict):
                return {key: filled(text) for key, text in item.items()}
            return task.value(item).literal.value if isinstance(item, str) else list(map(filled, item))

        match self.items, filled(self.items or ()):
            case [str(template)], [str(text)] if references(template) and text.startswith("["):
                try:
                    return list(json.loads(text, parse_float=Decimal))
                except (ValueError, RecursionError) as error:
                    raise RunError(f"the items are no JSON list: {error}") from None
            case _, values:
                return list(values)

    def _row(self, item: Any) -> Sequence[Any]:
        if len(self.names) > 1 and isinstance(item, dict):
            return [item.get(name) for name in self.names]
        return item if len(self.names) > 1 and isinstance(item, list) else (item,)
