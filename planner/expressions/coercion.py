"""These are Spark's ANSI rules for which types can be combined, and what their common type is."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import reduce
from typing import Any

from planner import types
from planner.diagnostics import Problem
from planner.expressions.folding import Unfoldable, convert
from planner.expressions.nodes import Call, Expr, Literal, Ref, map_children
from planner.types import BIGINT, DOUBLE, INT, INTEGER_BITS, MAX_PRECISION, STRING, VOID, DataType, Kind, decimal

_DIGITS = {Kind.TINYINT: 3, Kind.SMALLINT: 5, Kind.INT: 10, Kind.BIGINT: 20}
_TIMES = (Kind.DATE, Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP)
INTERVALS = (Kind.MONTH_INTERVAL, Kind.DAY_INTERVAL)
_PLAIN_VALUES: dict[type, DataType] = {
    type(None): VOID,
    bool: types.BOOLEAN,
    float: DOUBLE,
    str: STRING,
    bytes: types.BINARY,
    date: types.DATE,
    timedelta: types.DAY_INTERVAL,
}


class Unlisted(Problem):
    """The catalogue has no rule for these arguments. Spark may have one, so the resolver asks Spark for the type."""


def literal(value: Any, type: DataType | None = None) -> Literal:
    """Returns a constant of the given type, or else of the type that Spark gives it."""
    natural = Literal(value, _type_of(value))
    if type is None or type == natural.type:
        return natural
    try:
        return Literal(convert(value, natural.type, type), type)
    except Unfoldable:
        return Literal(value, type)
    except ValueError:
        raise Problem(f"'{value}' is not a valid {type}") from None


def _type_of(value: Any) -> DataType:
    if isinstance(value, datetime):
        return types.TIMESTAMP if value.tzinfo else types.TIMESTAMP_NTZ
    if type(value) in _PLAIN_VALUES:
        return _PLAIN_VALUES[type(value)]
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return INT if -(2**31) <= value < 2**31 else BIGINT
    _, digits, exponent = Decimal(value).as_tuple()
    scale = max(0, -int(exponent))
    precision = max(len(digits) + max(0, int(exponent)), scale)
    if precision > MAX_PRECISION:
        raise Problem(f"this number has more than {MAX_PRECISION} digits", "Write it as a double, such as 1.5e40.")
    return decimal(precision, scale)


def cast(expr: Expr, type: DataType, lenient: bool = False) -> Expr:
    """With `lenient`, a value that does not convert is null. A constant is converted now, where that succeeds."""
    if expr.type == type:
        return expr
    if not can_cast(expr.type, type):
        raise Problem(f"{expr.type} cannot be cast to {type}")
    if isinstance(expr, Literal):
        try:
            return Literal(convert(expr.value, expr.type, type), type, expr.origin)
        except Unfoldable:
            pass
        except ValueError:
            if lenient:
                return Literal(None, type, expr.origin)
    return Call("try_cast" if lenient else "cast", (expr,), type)


def held(constant: Literal) -> Call:
    """Wraps an integer in a cast. Beside a decimal, Spark then counts the digits of its type and not of its value."""
    return Call("cast", (constant,), constant.type)


def unheld(expr: Expr) -> Expr:
    is_constant = isinstance(expr, Call) and expr.function == "cast" and isinstance(expr.args[0], Literal)
    return cast(expr.args[0], expr.type) if isinstance(expr, Call) and is_constant else expr


def released(expr: Expr) -> Expr:
    return unheld(map_children(expr, released))


def as_flag(expr: Expr) -> Expr:
    """Returns a tinyint(1) column as a boolean that is true unless it is 0. Some databases store a BOOLEAN so."""
    native = expr.column.native if isinstance(expr, Ref) else None
    return cast(expr, types.BOOLEAN) if native and native.declaration.lower() == "tinyint(1)" else expr


def can_cast(source: DataType, target: DataType) -> bool:
    if source in (target, VOID) or target == STRING:
        return True
    if source.is_nested or target.is_nested:
        same_shape = source.kind is target.kind and len(source.children) == len(target.children)
        return same_shape and all(map(can_cast, source.children, target.children))
    if source == STRING:
        return target != VOID
    if source.is_temporal and target.is_temporal:
        return True
    for one, other in ((source, target), (target, source)):
        if one.is_numeric and (other.is_numeric or other.kind in (Kind.BOOLEAN, Kind.TIMESTAMP)):
            return True
        if one.kind in INTERVALS and other.is_numeric and not other.is_floating:
            return True
    return False


def is_widening(source: DataType, target: DataType) -> bool:
    """Tells whether every exact number of the source type is also one of the target type."""
    if source.is_integral and target.is_integral:
        return INTEGER_BITS[source.kind] <= INTEGER_BITS[target.kind]
    if not (is_exact(source) and is_exact(target)):
        return False
    if target.is_integral:
        return source.scale == 0 and 10**source.precision <= 2 ** (INTEGER_BITS[target.kind] - 1)
    return source.scale <= target.scale and whole_digits(source) <= whole_digits(target)


def is_exact(type: DataType) -> bool:
    return type.is_integral or type.kind is Kind.DECIMAL


def whole_digits(type: DataType) -> int:
    return min(_DIGITS[type.kind], 19) if type.is_integral else type.precision - type.scale


def as_decimal(type: DataType) -> DataType:
    return decimal(_DIGITS[type.kind]) if type.is_integral else type


def common_type(*given: DataType) -> DataType:
    """Returns the type in which Spark compares values of these types, or holds them in one column."""
    return reduce(_wider, given, VOID)


def unified(*exprs: Expr) -> tuple[Expr, ...]:
    type = common_type(*(expr.type for expr in exprs))
    return tuple(cast(expr, type) for expr in exprs)


def _wider(a: DataType, b: DataType) -> DataType:
    if a == b or VOID in (a, b):
        return b if a == VOID else a
    if STRING in (a, b) and not (other := b if a == STRING else a).is_nested and other.kind not in INTERVALS:
        return BIGINT if other.is_integral else DOUBLE if other.is_numeric else other
    if a.is_numeric and b.is_numeric:
        return _wider_number(a, b)
    if a.is_temporal and b.is_temporal:
        return max(a, b, key=lambda type: _TIMES.index(type.kind))
    if a.is_nested and a.kind is b.kind and [*map(str.lower, a.names)] == [*map(str.lower, b.names)]:
        return replace(a, children=tuple(map(_wider, a.children, b.children)))
    raise Problem(f"{a} and {b} have no common type", "Cast one of them.")


def _wider_number(a: DataType, b: DataType) -> DataType:
    if a.is_floating or b.is_floating:
        return DOUBLE
    if a.is_integral and b.is_integral:
        return max(a, b, key=lambda type: _DIGITS[type.kind])
    a, b = as_decimal(a), as_decimal(b)
    whole = max(whole_digits(a), whole_digits(b))
    scale = min(max(a.scale, b.scale), MAX_PRECISION - whole)
    return decimal(whole + scale, scale)
