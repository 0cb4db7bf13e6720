from collections.abc import Iterator
from typing import Literal

from planner.columns.column import Column
from planner.definition import ColumnName, InputName, OneOrMore
from planner.diagnostics import Problem
from planner.expressions.build import call, literal
from planner.expressions.carried.tracing import element_native
from planner.expressions.nodes import Expr, Ref
from planner.operators.base import Operator, Output
from planner.operators.computing import as_columns, column_for
from planner.operators.context import Context
from planner.relations import Explode, extend
from planner.types import INT, Kind


class FlattenOperator(Operator):
    """Turns an array's elements into rows, and a struct's fields into columns named `COLUMN_FIELD`."""

    type: Literal["flatten"] = "flatten"
    input: InputName
    """The rows."""
    column: OneOrMore[ColumnName] = ()
    """Arrays, maps or structs, in order: `[items, items_tags]`, or `items.tags`. By default, every struct."""
    keep_empty: bool = True
    """Keeps a row whose array is empty or null, with nulls for the element."""
    position: bool = False
    """Adds `COLUMN_position`, the element's place in its array, from 0."""

    def lower(self, context: Context) -> Output:
        rows = context.input(self.input)
        if not self.column:
            structs = [column for column in rows.scope.columns if column.type.kind is Kind.STRUCT]
            if not structs and (nested := [column.name for column in rows.scope.columns if column.type.is_nested]):
                raise Problem("there is no struct to flatten", f"Name an array under `column`: {', '.join(nested)}.")
            for column in structs:
                rows = self._flattened(context, rows, column)
        for index, path in enumerate(self.column):
            with context.at("column", index):
                rows = self._along(context, rows, path)
        return rows

    def _along(self, context: Context, rows: Output, path: str) -> Output:
        """Flattens each level of a path such as `order.items.tags`."""
        column, fields = (whole, ()) if (whole := rows.scope.get(path)) else rows.scope.resolve(tuple(path.split(".")))
        if not column.type.is_nested:
            raise Problem(f"'{column.name}' is {column.type}, not an array, a map or a struct", _FROM_TEXT)
        rows, name = self._flattened(context, rows, column), column.name
        for field in fields:
            name = f"{name}_{field}"
            is_opened_struct = any(other.casefold().startswith(f"{name}_".casefold()) for other in rows.scope.names)
            if rows.scope.get(name) or not is_opened_struct:
                rows = self._along(context, rows, rows.scope.column(name).name)
        return rows

    def _flattened(self, context: Context, rows: Output, column: Column) -> Output:
        relation, value, made = rows.relation, column, list[Column]()
        if column.type.kind is not Kind.STRUCT:
            array = call("map_entries", Ref(column)) if column.type.kind is Kind.MAP else Ref(column)
            relation, (source,) = as_columns(relation, [array], context.name)
            value = Column(column.name, array.type.children[0], native=element_native(array))
            position = Column(f"{column.name}_position", INT) if self.position else None
            relation = Explode(relation, source, value, position, self.keep_empty, operator=context.name)
            made += [position] if position else []
        if value.type.kind is Kind.STRUCT:
            definitions = [(column_for(name, leaf), leaf) for name, leaf in _leaves(column.name, Ref(value))]
            relation = extend(relation, definitions, context.name)
            made += (leaf for leaf, _ in definitions)
        else:
            made.append(value)
        columns = [new for old in rows.scope.columns for new in (made if old == column else [old])]
        seen: dict[str, Column] = {}
        for each in columns:
            if (first := seen.setdefault(each.name.casefold(), each)) != each and (first in made or each in made):
                fix = "Rename one of them before this operator."
                raise Problem(f"flattening '{column.name}' gives a second column '{each.name}'", fix)
        return Output(relation, rows.scope.then(columns, {column: value}))


_FROM_TEXT = "If it holds JSON as text, read that first with from_json in an expression."


def _leaves(name: str, value: Expr) -> Iterator[tuple[str, Expr]]:
    if value.type.kind is not Kind.STRUCT:
        yield name, value
    for field in value.type.names:
        yield from _leaves(f"{name}_{field}", call("field", value, literal(field)))
