"""This module tells what a whole expression can do, from the catalogue's entries for its calls."""

from planner.expressions import spark_functions
from planner.expressions.nodes import Call, Expr, Literal, Ref, walk
from planner.functions.entry import FUNCTIONS


def can_raise(expr: Expr) -> bool:
    """Tells whether some row could make the expression fail."""
    for node in walk(expr):
        if not isinstance(node, Ref | Literal):
            raises = FUNCTIONS[node.function].raises if node.function in FUNCTIONS else True
            if raises if isinstance(raises, bool) else raises(Call(node.function, node.args, node.type)):
                return True
    return False


def is_volatile(expr: Expr) -> bool:
    """Tells whether computing the expression twice could give two values."""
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


def _is_total_cast(expr: Call) -> bool:
    """NaN has no decimal and no timestamp, and becomes null."""
    return expr.function == "cast" and not expr.args[0].type.is_floating
