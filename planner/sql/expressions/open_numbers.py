"""A number that is declared with no precision is typed from its first rows, so a later value may have more places.

Such a value is compared and copied as it is. Whatever would round it to the planned type raises instead.
"""

from planner.columns.column import Column
from planner.expressions.nodes import Call, Expr, Ref
from planner.sql.meanings import TypeTrait, has_trait
from planner.types import Kind, element_type


def is_open(column: Column) -> bool:
    return has_trait(column.native, TypeTrait.OPEN_SCALE) and element_type(column.type).kind is Kind.DECIMAL


def settled(value: Expr) -> Expr:
    """Returns the value for a column that has the planned type and no more. A cast to its own type checks it."""
    return Call("cast", (value,), value.type) if isinstance(value, Ref) and is_open(value.column) else value
