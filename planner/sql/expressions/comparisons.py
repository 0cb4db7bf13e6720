"""This module writes comparisons so that a column's index still serves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from planner.expressions.coercion import is_exact, is_widening
from planner.expressions.nodes import Call, Expr, Literal, Ref
from planner.sql.dialect import Refusal
from planner.sql.expressions.stored import stored_as, stored_number
from planner.sql.expressions.templates import Tree
from planner.types import DATE, STRING

if TYPE_CHECKING:
    from planner.sql.expressions.call_context import CallContext


def loosely(call: CallContext, expr: Expr) -> Tree:
    """Returns the value without the casts that cannot change it, since they would hide a column from its index."""
    if isinstance(expr, Literal):
        return call.dialect.literals.constant(expr, loose=True)
    if isinstance(expr, Call) and expr.function == "cast":
        source = expr.args[0].type
        is_finer_time = source.is_temporal and expr.type.is_temporal and expr.type != DATE
        is_wider_number = is_exact(source) and is_widening(source, expr.type)
        if is_wider_number or (is_finer_time and call.dialect.collation.compares_mixed_times):
            return loosely(call, expr.args[0])
    return call.renderer.tree(expr)


def as_stored(call: CallContext, expr: Expr) -> Tree:
    """Returns the value, and leaves a column in its own collation."""
    return call.renderer.column_sql(expr.column).copy() if isinstance(expr, Ref) else call.tree(expr)


def operands(call: CallContext) -> list[Tree]:
    """Returns the arguments of a comparison."""
    if call.args[0].type.is_nested:
        raise Refusal("it compares the nulls inside arrays and structs in another way")
    operand = call.dialect.collation.operand
    return [operand(call, arg, stored_number(call.renderer, arg) or loosely(call, arg)) for arg in call.args]


def equality(call: CallContext, operands: list[Tree]) -> Tree:
    """Returns the call's `=` or IN over these operands."""
    if call.name != "in":
        return call.sql(":a = :b", a=operands[0], b=operands[1])
    size = call.dialect.capabilities.list_items or len(operands)
    lists = [operands[at : at + size] for at in range(1, len(operands), size)]
    return call.chain("OR", [call.sql(":a IN (:items)", a=operands[0], items=items) for items in lists])


def text_subjects(call: CallContext) -> tuple[Expr, ...]:
    """Returns the arguments of an equality of text that an index could look up."""
    is_equality = call.name in ("=", "in") and call.args[0].type == STRING
    return call.args[: 2 if call.name == "=" else 1] if is_equality else ()


def in_own_collation(call: CallContext) -> Tree | None:
    """Returns an equality of text in the column's own collation, followed by the exact one if they can differ."""
    collation = call.dialect.collation
    for at, subject in enumerate(text_subjects(call)):
        if not ((native := stored_as(subject, call.dialect)) and collation.is_recollated(subject)):
            continue
        others = (*call.args[:at], *call.args[at + 1 :])
        if all(collation.meets_natively(native, other) for other in others):
            own = equality(call, [as_stored(call, arg) for arg in call.args])
        elif adopted := [*filter(None, (collation.adopted(call.tree(other), native) for other in others))]:
            own = equality(call, [as_stored(call, subject), *adopted])
        else:
            continue
        is_exact_text = all(stored.exact_text for arg in call.args if (stored := stored_as(arg, call.dialect)))
        return own if is_exact_text else call.sql(":own AND :exact", own=own, exact=call.node)
    return None
