"""This module defines CAST and TRY_CAST, and tells which casts can fail."""

from functools import partial

from planner.expressions.coercion import cast, is_exact, is_widening, whole_digits
from planner.expressions.nodes import Call
from planner.functions.bounds import may_overflow
from planner.functions.entry import Family
from planner.types import BOOLEAN, STRING, VOID, DataType, Kind, decimal, parse_type

define = Family("Casts")


def can_fail(source: DataType, target: DataType) -> bool:
    if source == VOID or target == STRING or (source.is_temporal and target.is_temporal):
        return False
    if source.is_nested:
        return any(a != b and can_fail(a, b) for a, b in zip(source.children, target.children, strict=True))
    if source.is_numeric and (target.is_floating or target == BOOLEAN):
        return False
    if source.kind is Kind.DECIMAL and is_exact(target):  # Rounding can carry into one more digit.
        carry = source.scale > target.scale and target.kind is Kind.DECIMAL
        return not is_widening(decimal(max(1, whole_digits(source) + carry)), target)
    return not is_widening(decimal(1) if source == BOOLEAN else source, target) and target.kind is not Kind.BINARY


def cast_raises(node: Call) -> bool:
    source = node.args[0].type
    return may_overflow(node) if source.is_integral and node.type.is_integral else can_fail(source, node.type)


define(
    "cast(value: any) -> varies",
    "cast(value AS type), or value::type. Raises if the value does not convert; cuts a fraction off an integer.",
    example="cast(amount AS int)",
    raises=cast_raises,
    nulls="also otherwise",
)
define(
    "try_cast(value: any) -> varies",
    "try_cast(value AS type). Null if the value does not convert.",
    example="try_cast(s AS int)",
    nulls="also otherwise",
)
TYPE_FUNCTIONS = "boolean tinyint smallint int bigint float double string binary date timestamp"
for _type in TYPE_FUNCTIONS.split():
    define(
        f"{_type}(value: any) -> {_type}",
        f"cast(value AS {_type}).",
        example="{}(s)",
        typed=partial(cast, type=parse_type(_type)),
    )
