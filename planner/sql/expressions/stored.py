"""This module reaches a column in its stored type, where its index can serve, even if the flow sees it as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlglot import exp

from planner.columns.column import NativeType
from planner.expressions.nodes import Call, Expr, Ref
from planner.sql.dialect import Dialect
from planner.sql.expressions.templates import Tree
from planner.sql.meanings import Meaning
from planner.sql.native_types import meaning_of

if TYPE_CHECKING:
    from planner.sql.expressions.render import Renderer


def stored_as(expr: Expr, dialect: Dialect) -> NativeType | None:
    """Returns the native type, if the expression is a column that this system stores."""
    native = expr.column.native if isinstance(expr, Ref) else None
    return native if native and native.engine == dialect.name else None


def uncast_number(renderer: Renderer, value: Expr) -> Tree | None:
    """Returns a wide decimal column without the cast to text by which it is read."""
    return _uncast(renderer, value) if isinstance(value, Ref) and meaning_of(value.column) is Meaning.NUMBER else None


def stored_number(renderer: Renderer, expr: Expr) -> Tree | None:
    """Returns the column beneath a checked conversion to a decimal. A comparison needs no check of its digits."""
    is_conversion = isinstance(expr, Call) and expr.function == "carried:decimal"
    return uncast_number(renderer, expr.args[0]) if isinstance(expr, Call) and is_conversion else None


def stored_order(renderer: Renderer, expr: Expr) -> Tree | None:
    """Returns the column beneath a sort key, where the database orders that column in the same way."""
    if isinstance(expr, Call) and expr.function in ("carried:number_order", "carried:clock", "carried:seconds"):
        return _uncast(renderer, expr.args[0])
    return None


def _uncast(renderer: Renderer, value: Expr) -> Tree | None:
    dialect = renderer.dialect
    if not (isinstance(value, Ref) and stored_as(value, dialect) and dialect.collation.compares_carried_values):
        return None
    tree = renderer.column_sql(value.column)
    return tree.this.copy() if isinstance(tree, exp.Cast) else None
