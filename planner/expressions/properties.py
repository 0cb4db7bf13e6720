"""What the planner may assume of an expression when it moves it."""

from collections.abc import Collection

from planner.columns.column import Column
from planner.expressions import spark_functions
from planner.expressions.catalogue.entry import FUNCTIONS
from planner.expressions.nodes import Call, Expr, Literal, Ref, walk
from planner.expressions.text import spark_text

__all__ = ["can_raise", "is_nullable", "is_volatile", "is_volatile_call", "rejects_nulls", "spark_text"]

_STRICT = ("with arguments", "also otherwise")


def can_raise(expr: Expr) -> bool:
    """Whether some row could make it fail."""
    for node in walk(expr):
        if not isinstance(node, Ref | Literal):
            raises = FUNCTIONS[node.function].raises if node.function in FUNCTIONS else True
            if raises if isinstance(raises, bool) else raises(Call(node.function, node.args, node.type)):
                return True
    return False


def is_volatile(expr: Expr) -> bool:
    """Whether computing it twice could give two values."""
    return any(map(is_volatile_call, walk(expr)))


def is_volatile_call(node: Expr) -> bool:
    return isinstance(node, Call) and node.function.rpartition(":")[2] in spark_functions.VOLATILE


def is_nullable(expr: Expr) -> bool:
    if isinstance(expr, Ref):
        return expr.column.nullable
    if isinstance(expr, Literal):
        return expr.value is None
    nulls = FUNCTIONS[expr.function].nulls if expr.function in FUNCTIONS else "own"
    if nulls == "never" or not isinstance(expr, Call):
        return nulls != "never"
    if expr.function == "coalesce":
        return all(map(is_nullable, expr.args))
    if expr.function == "case":
        return any(map(is_nullable, (*expr.args[1::2], expr.args[-1])))
    if nulls == "with arguments" or expr.function in ("and", "or", "in") or _is_total_cast(expr):
        return any(map(is_nullable, expr.args))
    return True


def rejects_nulls(condition: Expr, columns: Collection[Column]) -> bool:
    """Whether the condition keeps no row in which all of these columns are null."""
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


def _is_total_cast(expr: Call) -> bool:
    """NaN has no decimal and no timestamp, and becomes null."""
    return expr.function == "cast" and not expr.args[0].type.is_floating
