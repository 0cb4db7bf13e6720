"""These are Spark's rules for the types of decimal arithmetic."""

from planner.expressions.coercion import as_decimal, cast, whole_digits
from planner.expressions.nodes import Call, Expr, Literal
from planner.types import MAX_PRECISION, DataType, Kind, decimal


def operand(expr: Expr) -> Expr:
    """Beside a decimal, an integer literal has only the digits that it shows."""
    if (
        isinstance(expr, Literal)
        and expr.value is not None
        and expr.type.is_integral
        and expr.type.kind != Kind.TINYINT
    ):
        return cast(expr, decimal(len(str(abs(expr.value)))))
    return cast(expr, as_decimal(expr.type))


def exact_digits(name: str, a: DataType, b: DataType) -> tuple[int, int]:
    """Returns the precision and scale of the result, before Spark cuts it to 38 digits."""
    scale = max(a.scale, b.scale)
    match name:
        case "+" | "-":
            return max(whole_digits(a), whole_digits(b)) + scale + 1, scale
        case "*":
            return a.precision + b.precision + 1, a.scale + b.scale
        case "/":
            scale = max(6, a.scale + b.precision + 1)
            return whole_digits(a) + b.scale + scale, scale
    return min(whole_digits(a), whole_digits(b)) + scale, scale


def result_type(name: str, a: DataType, b: DataType) -> DataType:
    precision, scale = exact_digits(name, a, b)
    if precision <= MAX_PRECISION:
        return decimal(precision, scale)
    return decimal(MAX_PRECISION, max(MAX_PRECISION - (precision - scale), min(scale, 6)))


def may_overflow(call: Call) -> bool:
    precision, scale = exact_digits(call.function, call.args[0].type, call.args[1].type)
    return precision - scale > whole_digits(call.type)
