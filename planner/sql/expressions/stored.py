"""A column that is carried as text still has its own type in its database, where its index can serve."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlglot import exp

from planner.dialects.native import meaning_of
from planner.expressions.nodes import Call, Expr, Ref
from planner.sql.expressions.collation import stored_as
from planner.sql.expressions.templates import Tree
from planner.sql.meanings import Meaning

if TYPE_CHECKING:
    from planner.sql.expressions.render import Renderer


def uncast_number(renderer: Renderer, value: Expr) -> Tree | None:
    """Returns a wide decimal column of PostgreSQL or MySQL without the cast to text by which it is read."""
    is_own = (
        isinstance(value, Ref) and stored_as(value, renderer.dialect) and meaning_of(value.column) is Meaning.NUMBER
    )
    return _uncast(renderer, value) if is_own else None


def stored_number(renderer: Renderer, expr: Expr) -> Tree | None:
    """Returns the column beneath a checked conversion to a decimal. A comparison needs no check of its digits."""
    is_conversion = isinstance(expr, Call) and expr.function == "carried:decimal"
    return uncast_number(renderer, expr.args[0]) if isinstance(expr, Call) and is_conversion else None


def stored_order(renderer: Renderer, expr: Expr) -> Tree | None:
    """Returns the column beneath a sort key, where the database orders that column in the same way."""
    if not (isinstance(expr, Call) and expr.function in ("carried:number_order", "carried:clock", "carried:seconds")):
        return None
    return _uncast(renderer, expr.args[0]) if stored_as(expr.args[0], renderer.dialect) else None


def _uncast(renderer: Renderer, value: Expr) -> Tree | None:
    tree = renderer.column_sql(value.column) if isinstance(value, Ref) else None
    is_read = renderer.dialect.name in ("postgres", "mysql") and isinstance(tree, exp.Cast)
    return tree.this.copy() if tree and is_read else None
