"""This module defines what every operator has: its fields, the inputs that they name, and its lowering."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from planner.applicability import RARE
from planner.columns.column import Column
from planner.columns.rules import ColumnRule
from planner.columns.scope import Scope
from planner.definition import Definition, OneOrMore, fields_of, holds
from planner.diagnostics import FieldPath
from planner.expressions.nodes import Expr, Ref
from planner.relations import Relation, share

if TYPE_CHECKING:
    from planner.operators.context import Context


@dataclass(frozen=True)
class Output:
    """Rows, and the names of their columns. The scope's columns are some of the relation's, by id."""

    relation: Relation
    scope: Scope

    def shared(self) -> Output:
        """Returns one use of rows that have several uses."""
        use = share(self.relation)
        return Output(use, self.scope.through({column: alias for alias, column in use.aliases}))

    def shared_with_aliases(self) -> tuple[Output, dict[Column, Expr]]:
        """Returns one use of the rows, and the substitutions that restate an expression over that use."""
        use = self.shared()
        return use, {column: Ref(alias) for column, alias in use.scope.successors.items()}


class Operator(Definition):
    type: str
    description: Annotated[str | None, RARE] = None
    """A note for whoever reads the flow."""
    columns: Annotated[OneOrMore[ColumnRule], RARE] = ()
    """Column rules, applied to the output in order."""

    applies_rules_itself: ClassVar[bool] = False

    @property
    def ports(self) -> tuple[str, ...]:
        """Returns the names of the outputs, if there are several. An output named "" is read as plain NAME."""
        return ()

    @property
    def main_links(self) -> list[str]:
        """Returns the inputs whose rows the operator passes on, as against those that it only consults."""
        return [link for _, link in self.links[:1]]

    @property
    def links(self) -> list[tuple[FieldPath, str]]:
        """Returns each input, as `NAME` or `NAME.PORT`, with the field that names it."""
        return self.links_in(vars(self))

    @classmethod
    def links_in(cls, data: Mapping[str, Any]) -> list[tuple[FieldPath, str]]:
        """Returns the inputs in fields that may be wrong, so that a half-finished operator keeps its wires."""
        return [link for key in input_fields(cls) for link in texts_in(data.get(key), (key,)) if link[1]]

    def lower(self, context: Context) -> Output | Mapping[str, Output]:
        """Returns the operator's output, or one for each port. Raises Problem or Missing."""
        raise NotImplementedError


@cache
def input_fields(model: type[Operator]) -> tuple[str, ...]:
    return tuple(key for key in fields_of(model) if holds(model, (key,)) == "input")


def texts_in(data: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, str]]:
    if isinstance(data, str):
        yield path, data
    elif isinstance(data, Mapping | list | tuple):
        for key, value in data.items() if isinstance(data, Mapping) else enumerate(data):
            yield from texts_in(value, (*path, key))
