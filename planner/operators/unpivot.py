from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from planner.columns.column import Column
from planner.columns.shaping import chosen
from planner.definition import InputName, NamePattern, OneOrMore, TypeName
from planner.diagnostics import Problem
from planner.expressions.build import call, cast, common_type, literal
from planner.expressions.carried.calls import aligned, explicit_cast
from planner.expressions.nodes import Expr, Ref
from planner.operators.base import Operator, Output
from planner.operators.computing import column_for
from planner.operators.context import Context
from planner.relations import Filter, Join, Relation, Values, extend
from planner.types import INT, STRING, DataType, Kind, parse_type


class UnpivotOperator(Operator):
    """Turns columns into rows, each with a column's name and its value."""

    type: Literal["unpivot"] = "unpivot"
    input: InputName
    """The rows."""
    values: Annotated[OneOrMore[NamePattern], Field(min_length=1)]
    """The columns that become rows, as names or patterns. The others are repeated."""
    name_column: str = "name"
    """The new column that tells which column a row came from."""
    value_column: str = "value"
    """The new column for the values."""
    value_type: TypeName | None = None
    """The type to cast the values to. By default it is the one that they have in common."""
    keep_nulls: bool = False
    """Gives a row for a null too."""

    def lower(self, context: Context) -> Output:
        rows = context.input(self.input)
        with context.at("values"):
            if not (turned := chosen(rows.scope, self.values)):
                raise Problem("no column matches", f"The columns are: {', '.join(rows.scope.names[:30])}.")
        with context.at("value_type"):
            given: Sequence[Expr] = [Ref(column) for column in turned]
            if self.value_type:
                type = parse_type(self.value_type)
                values = [explicit_cast(value, type) or cast(value, type) for value in given]
            else:
                given = aligned(given)
                type = _common_type(
                    [column_for(column.name, value) for column, value in zip(turned, given, strict=True)]
                )
                values = [cast(value, type) for value in given]
        gone = set(turned)
        kept = rows.scope.then(column for column in rows.scope.columns if column not in gone)
        taken = set(map(str.casefold, kept.names))
        for key, name in (("name_column", self.name_column), ("value_column", self.value_column)):
            if name.casefold() in taken:
                raise Problem(f"there is already a column '{name}'", f"Set `{key}` to another name.", field=(key,))
            taken.add(name.casefold())
        # A cross join makes one pass over the input, where a union would make one for each column.
        number, label = Column("number", INT, False), Column(self.name_column, STRING, False)
        names = Values((number, label), tuple(enumerate(column.name for column in turned)), operator=context.name)
        picked = _picked(values, Ref(number))
        value = column_for(self.value_column, picked)
        repeated = Join(rows.relation, names, "cross", operator=context.name)
        relation: Relation = extend(repeated, [(value, picked)], context.name)
        if not self.keep_nulls:
            relation = Filter(relation, call("isnotnull", Ref(value)), operator=context.name)
        return Output(relation, kept.then((*kept.columns, label, value)))


def _picked(values: list[Expr], number: Expr, first: int = 0) -> Expr:
    """Picks the value with this number by halving, since testing each in turn takes quadratic time."""
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    below, above = _picked(values[:half], number, first), _picked(values[half:], number, first + half)
    return call("if", call("<", number, literal(first + half)), below, above)


def _common_type(columns: list[Column]) -> DataType:
    types = {column.type: column.name for column in columns}
    if STRING in types and (other := next((type for type in types if type.kind not in (Kind.STRING, Kind.VOID)), None)):
        message = f"'{types[STRING]}' is a string and '{types[other]}' is {other}"
        raise Problem(message, "Say which the values become with `value_type`.")
    return common_type(*types)
