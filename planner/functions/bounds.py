"""This module tells what is known of a number without seeing a row, which spares guards that could never fire."""

import operator
from itertools import product

from planner.expressions.nodes import Call, Expr, Literal, Ref
from planner.functions.entry import FUNCTIONS
from planner.types import integer_range

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def bounds(expr: Expr) -> tuple[int, int]:
    """Returns the least and the greatest value that an integer can have."""
    (low, high), (least, greatest) = _unchecked_bounds(expr), integer_range(expr.type)
    return max(low, least), min(high, greatest)


def may_overflow(expr: Expr) -> bool:
    (low, high), (least, greatest) = _unchecked_bounds(expr), integer_range(expr.type)
    return low < least or high > greatest


def _unchecked_bounds(expr: Expr) -> tuple[int, int]:
    match expr:
        case Literal(value):
            return value or 0, value or 0
        case Call("+" | "-" | "*" as name, (a, b)):
            corners = [_OPERATIONS[name](x, y) for x, y in product(bounds(a), bounds(b))]
            return min(corners), max(corners)
        case Call("negative" | "abs" as name, (value,)):
            low, high = bounds(value)
            return (-high, -low) if name == "negative" else (0, max(-low, high))
        case Call("cast" | "try_cast" | "nullif", (value, *_)) if value.type.is_integral:
            return bounds(value)
        case Call("%" | "pmod", (_, Literal(int(divisor)))):
            return -abs(divisor), abs(divisor)
        case Call("div", (value, Literal(int(divisor)))) if divisor > 0 and value.type.is_integral:
            low, high = bounds(value)
            return min(low, 0) // divisor, max(high, 0) // divisor
        case Call("case" | "coalesce" | "least" | "greatest" as name, args):
            lows, highs = zip(*map(bounds, (*args[1::2], args[-1]) if name == "case" else args), strict=True)
            return max(lows) if name == "greatest" and _constant_floor(args) else min(lows), max(highs)
    known = None if isinstance(expr, Ref) else FUNCTIONS.get(expr.function)
    return (known and known.within) or integer_range(expr.type)


def _constant_floor(args: tuple[Expr, ...]) -> bool:
    """`greatest` skips nulls, so only a constant is sure to take part."""
    floor = max(args, key=lambda arg: bounds(arg)[0])
    return isinstance(floor, Literal) and floor.value is not None


def never_zero(expr: Expr) -> bool:
    match expr:
        case Literal(value):
            return bool(value != 0)
        case Call("nullif", (_, Literal(0))):
            return True
        case Call("cast", (value,)) if value.type.is_numeric and (expr.type.is_floating or value.type.is_integral):
            return not value.type.is_floating and never_zero(value)
    return expr.type.is_integral and bounds(expr)[0] > 0


def never_negative(expr: Expr) -> bool:
    match expr:
        case Literal(value):
            return value is None or value >= 0
        case Call("abs" | "exp" | "sqrt"):
            return True
        case Call("*", (a, b)) if a == b:
            return True
        case Call("power", (_, Literal(2))):
            return True
        case Call("cast" | "+" | "*" | "/", args) if all(arg.type.is_numeric for arg in args):
            return all(map(never_negative, args))
    return expr.type.is_integral and bounds(expr)[0] >= 0
