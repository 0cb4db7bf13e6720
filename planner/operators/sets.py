"""This module holds union, minus and intersect, which differ only in a word."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from pydantic import Field

from planner.columns.column import Column
from planner.columns.scope import Scope
from planner.definition import InputName
from planner.diagnostics import Problem, suggest
from planner.expressions.build import aggregate, cast, common_type, literal
from planner.expressions.carried.calls import aligned
from planner.expressions.carried.keys import comparison_keys
from planner.expressions.carried.tracing import common_native, meanings_within
from planner.expressions.nodes import Expr, Ref
from planner.formats import REJECT_FILE, REJECT_LINE
from planner.operators.base import Operator, Output
from planner.operators.computing import column_for, require_comparable
from planner.operators.context import Context
from planner.operators.rejects import reject_columns
from planner.relations import Aggregate, Project, Relation, SetOperation, select
from planner.sql.expressions.open_numbers import is_open, settled
from planner.sql.queries.sets import by_grouping

SetKind = Literal["union", "minus", "intersect"]
PairedColumns = Sequence[Column | None]  # This is one output column in each input, or None where one lacks it.


class _SetOperator(Operator):
    type: SetKind
    inputs: Annotated[tuple[InputName, ...], Field(min_length=2)]
    """Two or more. The first names the columns."""
    match: Literal["name", "position"] = "name"
    """How the inputs' columns are paired."""
    all: bool = False
    """Keeps repeated rows."""

    def lower(self, context: Context) -> Output:
        inputs = [context.input(link) for link in self.inputs]
        scopes = [rows.scope for rows in inputs]
        paired = self._by_name(context, scopes) if self.match == "name" else self._by_position(scopes)
        origins = _origins(scopes) if self.type == "union" and self.all else []
        relation = combine([rows.relation for rows in inputs], [*paired, *origins], self.type, self.all, context.name)
        pairs = zip(paired, relation.columns, strict=False)
        successors = {column: result for columns, result in pairs for column in columns if column}
        prefixed = {bare: choices for scope in reversed(scopes) for bare, choices in scope.prefixed.items()}
        known = frozenset[str]().union(*(scope.known_qualifiers for scope in scopes))
        columns, hidden = relation.columns[: len(paired)], relation.columns[len(paired) :]
        return Output(relation, Scope(columns, hidden, prefixed, tuple(scopes), successors, known_qualifiers=known))

    def _by_name(self, context: Context, scopes: list[Scope]) -> list[PairedColumns]:
        owners: dict[str, tuple[str, int]] = {}
        for index, scope in enumerate(scopes):
            for name in scope.names:
                owners.setdefault(name.casefold(), (name, index))
        for index, scope in enumerate(scopes):
            with context.attempt("inputs", index):
                missing = [(name, owner) for name, owner in owners.values() if not scope.get(name)]
                if missing and not (isinstance(self, UnionOperator) and self.fill_missing):
                    raise self._lacks(index, missing, scopes)
        context.settle()
        return [[scope.get(name) for scope in scopes] for name, _ in owners.values()]

    def _lacks(self, index: int, missing: list[tuple[str, int]], scopes: list[Scope]) -> Problem:
        name, owner = missing[0]
        own = [other for other in scopes[index].names if not scopes[owner].get(other)]
        near = guess if (guess := suggest(name, own)).startswith("Did") else ""
        options = "write `fill_missing: true`" if self.type == "union" else "write `match: position`"
        names = ", ".join(f"'{name}'" for name, _ in missing[:10])
        message = f"'{self.inputs[index]}' lacks {names}, which '{self.inputs[owner]}' has"
        return Problem(message, f"{near} Rename or exclude columns, or {options}.".strip())

    def _by_position(self, scopes: list[Scope]) -> list[PairedColumns]:
        for index, scope in enumerate(scopes):
            if (count := len(scope.columns)) != (wanted := len(scopes[0].columns)):
                message = f"'{self.inputs[index]}' has {count} columns, and '{self.inputs[0]}' has {wanted}"
                raise Problem(message, "Exclude or derive columns until they agree.", field=("inputs", index))
        return list(zip(*(scope.columns for scope in scopes), strict=True))


class UnionOperator(_SetOperator):
    """Gives the rows of all its inputs."""

    type: Literal["union"] = "union"
    fill_missing: bool = False
    """Fills a column that an input lacks with nulls, where otherwise that is an error."""

    @property
    def main_links(self) -> list[str]:
        return list(self.inputs)


class MinusOperator(_SetOperator):
    """Gives the rows of its first input that no other has."""

    type: Literal["minus"] = "minus"


class IntersectOperator(_SetOperator):
    """Gives the rows that every input has."""

    type: Literal["intersect"] = "intersect"


def combine(
    inputs: Sequence[Relation], paired: Sequence[PairedColumns], kind: SetKind, all: bool, operator: str
) -> Relation:
    values = dict(map(_common_column, paired))
    output = tuple(values)
    if kind == "union" and all:
        return _set_operation(inputs, values, kind, all, operator)
    require_comparable(output)
    # A value that is carried as text is compared by a key, and one of the spellings of that key is given.
    keyed = {column: keys for column, given in values.items() if (keys := _keys(given)) != given}
    if not keyed:
        return _set_operation(inputs, values, kind, all, operator)
    compared = {column: given for column, given in values.items() if column not in keyed}
    compared |= {Column(column.name, keys[0].type): keys for column, keys in keyed.items()}
    spellings = {column: values[column] for column in keyed}
    if kind != "union":
        firsts = {c: [given[0], *[literal(None, c.type)] * (len(given) - 1)] for c, given in spellings.items()}
        return select(
            by_grouping(_set_operation(inputs, compared | firsts, kind, all, operator), keyed), output, operator
        )
    every = {column.fresh(): given for column, given in spellings.items()}
    least = tuple((column, aggregate("min", Ref(each))) for column, each in zip(keyed, every, strict=True))
    union = _set_operation(inputs, compared | every, kind, True, operator)
    return select(Aggregate(union, tuple(compared), least, operator=operator), output, operator)


def _set_operation(
    inputs: Sequence[Relation], values: Mapping[Column, Sequence[Expr]], kind: SetKind, all: bool, operator: str
) -> SetOperation:
    """`values` has each output column's value in each input."""
    parts = []
    for index, relation in enumerate(inputs):
        definitions = tuple((column_for(column.name, given[index]), given[index]) for column, given in values.items())
        parts.append(Project(relation, definitions, operator=operator))
    return SetOperation(tuple(parts), tuple(values), kind, all, operator=operator)


def _keys(values: list[Expr]) -> list[Expr]:
    return list(comparison_keys(values, ordered=False)) if any(map(meanings_within, values)) else values


def _common_column(columns: PairedColumns) -> tuple[Column, list[Expr]]:
    """Returns an output column, and its value in each input."""
    present = [column for column in columns if column]
    first, values = present[0], aligned([Ref(column) if column else literal(None) for column in columns])
    try:
        type = common_type(*(value.type for value in values))
    except Problem:
        type = None
    if type is None:
        types = " and ".join(dict.fromkeys(str(column.type) for column in present))
        raise Problem(f"'{first.name}' is {types}, which have no common type", "Cast it in one of the inputs.")
    nullable = len(present) < len(columns) or any(column.nullable for column in present)
    is_same = all(column.native == first.native and column.type == type for column in present)
    values = [cast(value, type) for value in values]
    result = Column(first.name, type, nullable, first.native if is_same else common_native(values))
    return result, values if is_open(result) else list(map(settled, values))


def _origins(scopes: list[Scope]) -> list[PairedColumns]:
    paired = ([reject_columns(scope).get(name) for scope in scopes] for name in (REJECT_FILE, REJECT_LINE))
    return [columns for columns in paired if any(columns)]
