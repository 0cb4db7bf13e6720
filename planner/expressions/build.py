"""These functions build typed expressions with the conversions that Spark would add. A wrong type raises Problem."""

from collections.abc import Iterable

from planner.diagnostics import Problem
from planner.expressions.coercion import cast, common_type, literal
from planner.expressions.nodes import AggregateCall, Call, Expr, Frame, SortKey, WindowCall
from planner.functions import FUNCTIONS, call

__all__ = ["aggregate", "call", "cast", "common_type", "literal", "window"]


def aggregate(
    name: str, *args: Expr, distinct: bool = False, where: Expr | None = None, order: Iterable[SortKey] = ()
) -> AggregateCall:
    typed = _typed_call(name, args)
    if (order := tuple(order)) and typed.function != "listagg":
        raise Problem(f"{name} takes no WITHIN GROUP")
    return AggregateCall(typed.function, typed.args, typed.type, distinct, where, order)


def window(
    name: str,
    *args: Expr,
    partition: Iterable[Expr] = (),
    order: Iterable[SortKey] = (),
    frame: Frame | None = None,
    ignore_nulls: bool = False,
) -> WindowCall:
    typed, order = _typed_call(name, args), tuple(order)
    if FUNCTIONS[name].kind == "window" and not order:
        raise Problem(f"{name} needs an order", "Write OVER (ORDER BY ...).")
    if frame and frame.unit == "range" and (frame.start or frame.end) and len(order) != 1:
        raise Problem("a RANGE with offsets needs exactly one ORDER BY key", "Use ROWS to count rows.")
    return WindowCall(typed.function, typed.args, typed.type, tuple(partition), order, frame, ignore_nulls)


def _typed_call(name: str, args: tuple[Expr, ...]) -> Call:
    typed = call(name, *args)
    assert isinstance(typed, Call), "an aggregate or window function is typed as one call"
    return typed
