"""PostgreSQL's `numeric` with no precision is typed from a table's first rows, so a later value may have more places.

Such a value is compared and copied as it is. Whatever would round it to the planned type raises instead.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from planner.columns.column import Column
from planner.expressions.nodes import AggregateCall, Call, Expr, Ref, WindowCall
from planner.types import DataType, Kind

if TYPE_CHECKING:
    from planner.sql.expressions.render import Renderer

_Node = TypeVar("_Node", bound=Call | AggregateCall | WindowCall)
_NEVER_ROUND = frozenset({"=", "<=>", "<", "<=", ">", ">=", "in", "isnull", "isnotnull", "count"})


def is_open(column: Column) -> bool:
    native = column.native
    is_numeric = native is not None and native.engine == "postgres" and native.declaration in ("numeric", "numeric[]")
    return is_numeric and _element(column.type).kind is Kind.DECIMAL


def settled(value: Expr) -> Expr:
    """The value, for a column that has the planned type and no more. A cast to its own type is what checks it."""
    return Call("cast", (value,), value.type) if isinstance(value, Ref) and is_open(value.column) else value


def with_checked_arguments(renderer: "Renderer", node: _Node) -> _Node:
    def checked(argument: Expr) -> Expr:
        if not (isinstance(argument, Ref) and is_open(argument.column)):
            return argument
        places = _element(argument.type).scale
        site = renderer.site(Call("cast", (argument,), argument.type))
        if node.function == "round" and node.type.scale < places:  # on purpose, so its form must not check either
            return site.expr(site.tree(argument), argument.type)
        is_longer = (
            f"EXISTS (SELECT FROM UNNEST(:it) AS elements (x) WHERE x <> ROUND(x, {places}))"
            if argument.type.is_nested
            else f"SCALE(:it) > {places} AND :it <> ROUND(:it, {places})"
        )
        failure = (
            f"FAIL('a value has over {places} decimal places; declare more under `schema` for the column ', :name)"
        )
        tree = site.sql(f"CASE WHEN {is_longer} THEN {failure} ELSE :it END", it=argument, name=argument.column.name)
        return site.expr(tree, argument.type)

    return node if node.function in _NEVER_ROUND else replace(node, args=tuple(map(checked, node.args)))


def _element(type: DataType) -> DataType:
    return type.children[0] if type.kind is Kind.ARRAY else type
