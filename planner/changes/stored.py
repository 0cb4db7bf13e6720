"""This module reads a target's stored rows as a relation, and tells which of them are this flow's own."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from planner.changes.algebra import distinct, matched
from planner.changes.analysis import FlowAnalysis
from planner.changes.logic import expression_digest
from planner.columns.column import Column
from planner.columns.scope import Scope
from planner.expressions.build import call, cast, literal
from planner.expressions.logic import FALSE, any_of, conjuncts
from planner.expressions.nodes import CLOCK, Call, Expr, Literal, Ref, columns_of, origins_of, substitute
from planner.facts import Entity, Table, TableOf
from planner.operators.questions import WritersOf
from planner.relations import (
    Filter,
    Join,
    Nary,
    Project,
    Python,
    Relation,
    Scan,
    Shared,
    Write,
    nodes,
    where,
)
from planner.rules.predicates import is_movable
from planner.targets.target_table import stored_reading
from planner.types import DATE

if TYPE_CHECKING:
    from planner.operators.context import Context
    from planner.operators.target import TargetOperator


class StoredRows:
    """The relations here have the columns that arrive at the target, so that the two can be compared."""

    def __init__(self, context: Context, target: TargetOperator, write: Write, analysis: FlowAnalysis) -> None:
        self._context, self._target, self._write, self._analysis = context, target, write, analysis

    @cached_property
    def table(self) -> Table | None:
        table = self._context.facts[TableOf(self._entity)]
        return table if table and table.columns else None

    @cached_property
    def columns(self) -> list[Column]:
        """Returns the arriving columns that the target has already, or all of them where it is new."""
        names = {column.name for column in self.table.columns} if self.table else None
        return [each.column for each in self._write.load.fields if names is None or each.target.name in names]

    @cached_property
    def constants(self) -> dict[Column, Literal]:
        """Returns the arriving columns that have one value in all rows."""
        return self._constants(self._write.input)

    @cached_property
    def conditions(self) -> dict[str, Expr]:
        """Returns the conditions that the flow's filters and constants make every written row meet, by digest."""
        keys = {each.column for each in self._write.load.key_fields}
        names = {each.column: each.target.name.casefold() for each in self._write.load.fields}
        found = {}
        for condition in self._holding(self._write.input):
            used = columns_of(condition)
            if used and used <= names.keys() and is_movable(condition) and CLOCK not in origins_of(condition):
                found[expression_digest(condition, names)] = condition
        for column, value in self.constants.items():
            # A parameter outside the key, such as the number of a batch, is not what earlier runs wrote.
            is_steady = not value.origin or (column in keys and CLOCK not in origins_of(value))
            if column in names and value.value is not None and is_steady:
                condition = call("=", Ref(column), cast(value, column.type, lenient=True))
                found[expression_digest(condition, names)] = condition
        return found

    def own(self, conditions: Collection[str]) -> Relation:
        """Returns the current rows within `where` that meet those of the flow's conditions that have these digests."""
        assert self.table is not None
        load = self._write.load
        stored = {c.name: c.scanned() for c in self.table.columns}
        scan = Scan(tuple(stored.values()), self._entity, self.table, operator=self._write.operator)
        tests = []
        if self._target.where:
            tests.append(self._context.condition(self._target.where, Scope(scan.columns), "where"))
        if load.merge.versioning:
            ends = cast(Ref(stored[load.merge.versioning.valid_to.name]), DATE)
            tests.append(any_of([call("isnull", ends), call(">=", ends, literal(date(9999, 12, 30)))]))
        values = tuple(
            (each.column, cast(Ref(stored[each.target.name]), each.column.type, lenient=True))
            for each in load.fields
            if each.column in self.columns
        )
        return where(Project(where(scan, tests), values), self._usable(conditions))

    def keys_not_in(self, stored: Relation, rows: Relation) -> Relation:
        """Returns the keys of these stored rows that no arriving row has."""
        keys = [Ref(each.column) for each in self._write.load.key_fields]
        present = where(stored, (call("isnotnull", key) for key in keys))
        arriving = Project(rows, tuple((key.column.fresh(), key) for key in keys))
        return distinct(matched(present, keys, arriving, "anti"), keys)

    def other_writer(self, conditions: Collection[str], by_filters: bool) -> str | None:
        """Returns who else writes the target, if the flow's own rows cannot be told from theirs.

        A filter tells them apart among the rows that a change touches. Among all rows, only a constant is sure to.
        """
        constants = self.constants.keys()
        marks = (each for each in self._usable(conditions) if by_filters or columns_of(each) <= constants)
        if self._target.where or any(marks):
            return None
        writers = list(self._context.facts[WritersOf(self._target.connection, self._target.entity)])
        if (own := self._context.flow.name.partition("@")[0]) in writers:
            writers.remove(own)
        if writers:
            return f"the flow '{writers[0]}'"
        return "this flow, with other values of its parameters," if self._depends_on_parameters() else None

    def _usable(self, conditions: Collection[str]) -> list[Expr]:
        chosen = (condition for key, condition in self.conditions.items() if key in conditions)
        return [condition for condition in chosen if columns_of(condition) <= set(self.columns)]

    def _depends_on_parameters(self) -> bool:
        templates, operators = self._context.flow.templates, self._context.lowering.operators

        def is_filled_in(name: str) -> bool:
            written = templates.get(name, {})
            return any(key in written and written[key] != getattr(operators[name], key) for key in _PLACE)

        filters = (node for node in nodes(self._write) if isinstance(node, Filter | Join))
        chooses = origins_of(*(expr for node in filters for expr in node.expressions)) - {CLOCK}
        sources = (source.operator for source in self._analysis.sources_of(self._write))
        return bool(chooses or any(map(is_filled_in, sources))) and not is_filled_in(self._write.operator)

    @property
    def _entity(self) -> Entity:
        target = self._target
        reading = stored_reading(target.entity, target.format) if self._write.load.files else None
        return Entity(target.connection, target.entity, reading=reading)

    def _holding(self, node: Relation) -> list[Expr]:
        """Returns conditions that all of the node's rows meet. Some may use columns that the node does not have."""
        if node in self._analysis.sources:
            return []
        below = [condition for child in _kept_inputs(node) for condition in self._holding(child)]
        if isinstance(node, Filter):
            flags = {s.deleted for s in self._analysis.sources.values()}
            live = {c: FALSE for c in columns_of(node.condition) if self._analysis.original(c) in flags}
            return [*below, *conjuncts(substitute(node.condition, live))]
        restored = {own: cast(Ref(column), own.type, lenient=True) for column, own in self._copies(node)}
        return [substitute(condition, restored) for condition in below]

    def _constants(self, node: Relation) -> dict[Column, Literal]:
        if node in self._analysis.sources:
            return {}
        found = {c: value for child in _kept_inputs(node) for c, value in self._constants(child).items()}
        if isinstance(node, Project):
            found |= {column: expr for column, expr in node.computed.items() if isinstance(expr, Literal)}
        found |= {column: found[own] for column, own in self._copies(node) if own in found}
        return {column: value for column, value in found.items() if column in node.columns}

    def _copies(self, node: Relation) -> Iterable[tuple[Column, Column]]:
        if isinstance(node, Shared):
            yield from node.aliases
        for column, expr in node.computed.items() if isinstance(node, Project) else ():
            match expr:
                case Ref(own):
                    yield column, own
                case Call("cast" | "try_cast", (Ref(own),)) if node is self._write.input:  # A target's casts are exact.
                    yield column, own


_PLACE = ("connection", "entity")


def _kept_inputs(node: Relation) -> Sequence[Relation]:
    """Returns the inputs that contribute a row to each of the node's rows."""
    if isinstance(node, Join):
        return {"inner": node.inputs, "full": ()}.get(node.how, node.inputs[:1])
    return () if isinstance(node, Nary | Python) else node.inputs
