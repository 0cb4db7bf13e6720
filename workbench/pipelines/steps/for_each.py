from __future__ import annotations

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from planner.definition import (
    ConnectionName,
    EntityName,
    OneOrMore,
    SqlText,
    TypeName,
)
from planner.diagnostics import Problem
from planner.types import BIGINT, VOID, parse_type
from workbench.errors import RunError
from workbench.history import Status
from workbench.pipelines.running.outcome import Verdict
from workbench.pipelines.steps.base import Concurrency, Container, Outputs
from workbench.pipelines.templates import references
from workbench.pipelines.values import Value

if TYPE_CHECKING:
    from workbench.pipelines.checker import Checker
    from workbench.pipelines.running.task import Task


MAX_PASSES = 100_000


class ForEach(Container):
    """Runs the steps inside it once for each item of a list, row of a query, or file."""

    type: Literal["for_each"] = "for_each"
    items: OneOrMore[str] | None = None
    """A list, or one `${value}` that holds an array or a JSON list."""
    query: SqlText | None = None
    """A query on `connection`, with a column for each name of `as`."""
    files: EntityName | None = None
    """A pattern of files in `connection`. The items are their names, in order."""
    connection: ConnectionName | None = None
    """Where the query runs, or the files are."""
    names: Annotated[OneOrMore[str], Field(alias="as", min_length=1)] = ("item",)
    """What the steps inside call the item, as if it were a parameter."""
    item_type: TypeName | None = None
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
            if not references(item):
                checker.value(item, type, "items", index)
        checker.seeing(dict.fromkeys(self.names, type)).inside()
        return {"SYS.PASSES": BIGINT}

    def run(self, task: Task) -> None:
        if "items" not in task.record.memo:  # a resume goes on with the same items, whatever the source holds by then
            found = self._items(task)
            if len(found) > MAX_PASSES:
                raise RunError(f"a loop may have at most {MAX_PASSES:,} passes", "Do this work in a flow.")
            if any(value.is_private for item in found for value in item):
                raise Problem("a loop's items are kept in the history, so they cannot be secret")
            task.remember(items=[[value.stored() for value in item] for item in found])
        items = task.record.memo["items"]
        task.outputs["SYS.PASSES"] = Value.of(len(items))
        slots, stopping = task.frame.slots.widened(self.concurrency), list[Verdict]()

        def one_pass(number: int, item: Sequence[Sequence[Any]]) -> Verdict:
            if task.cancellation.requested or stopping:
                return Verdict(Status.SKIPPED if stopping else Status.CANCELED)
            values = dict(zip(self.names, map(Value.restored, item), strict=True))
            verdict = task.inside(str(number), values, slots=slots).run_steps()
            if verdict.status.suspended or (verdict.status.failed and not self.keep_going):
                stopping.append(verdict)
            return verdict

        with ThreadPoolExecutor(self.concurrency, "pass") as pool:
            task.conclude(Verdict.of_all(list(pool.map(one_pass, range(1, len(items) + 1), items))))

    def _items(self, task: Task) -> list[list[Value]]:
        type = parse_type(self.item_type) if self.item_type else None
        rows: Sequence[Sequence[Any]]
        if self.query is not None:
            rows = task.query(self.connection or "", self.query)[1]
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
        values = [task.value(item) for item in self.items or ()]
        if len(values) == 1 and references((self.items or ("",))[0]) and (values[0].text or "").startswith("["):
            try:
                return list(json.loads(values[0].text or "", parse_float=Decimal))
            except ValueError as error:
                raise RunError(f"the items are no JSON list: {error}") from None
        return [value.literal.value for value in values]

    def _row(self, item: Any) -> Sequence[Any]:
        if len(self.names) > 1 and isinstance(item, dict):
            return [item.get(name) for name in self.names]
        return item if len(self.names) > 1 and isinstance(item, list) else (item,)
