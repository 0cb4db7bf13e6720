"""This module tells what the planner may assume of an expression when it moves it."""

from collections.abc import Collection

from planner.columns.column import Column
from planner.expressions.nodes import Call, Expr, Literal, Ref
from planner.expressions.text import spark_text
from planner.functions import FUNCTIONS
from planner.functions.behaviour import can_raise, is_nullable, is_volatile, is_volatile_call

__all__ = ["can_raise", "is_nullable", "is_volatile", "is_volatile_call", "rejects_nulls", "spark_text"]

_STRICT = ("with arguments", "also otherwise")


def rejects_nulls(condition: Expr, columns: Collection[Column]) -> bool:
    """Tells whether the condition drops every row in which all of these columns are null."""
    match condition:
        case Call("and", parts):
            return any(rejects_nulls(part, columns) for part in parts)
        case Call("or", parts):
            return all(rejects_nulls(part, columns) for part in parts)
        case Call("isnotnull", (value,)) | Call("not", (Call("isnull", (value,)),)):
            return _is_null(value, columns)
    return _is_null(condition, columns)


def _is_null(expr: Expr, columns: Collection[Column]) -> bool:
    if isinstance(expr, Ref):
        return expr.column in columns
    if isinstance(expr, Literal):
        return expr.value is None
    if not isinstance(expr, Call) or expr.function not in FUNCTIONS:
        return False
    if expr.function in ("and", "or", "coalesce"):
        return all(_is_null(arg, columns) for arg in expr.args)
    if expr.function == "in":
        return _is_null(expr.args[0], columns)
    return FUNCTIONS[expr.function].nulls in _STRICT and any(_is_null(arg, columns) for arg in expr.args)
