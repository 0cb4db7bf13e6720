"""These functions take conditions apart at AND, and put them together again."""

from collections.abc import Iterable

from planner.expressions.nodes import Call, Expr, Literal
from planner.types import BOOLEAN

TRUE = Literal(True, BOOLEAN)
FALSE = Literal(False, BOOLEAN)


def conjuncts(condition: Expr | None) -> list[Expr]:
    if isinstance(condition, Call) and condition.function == "and":
        return [part for arg in condition.args for part in conjuncts(arg)]
    return [] if condition is None or condition == TRUE else [condition]


def disjuncts(condition: Expr) -> tuple[Expr, ...]:
    return condition.args if isinstance(condition, Call) and condition.function == "or" else (condition,)


def all_of(conditions: Iterable[Expr]) -> Expr:
    return _joined("and", tuple(conditions), TRUE)


def any_of(conditions: Iterable[Expr]) -> Expr:
    return _joined("or", tuple(conditions), FALSE)


def common_factors(condition: Expr) -> list[Expr]:
    """Returns `(a AND b) OR (a AND c)` as the two conditions `a` and `b OR c`."""
    if not (isinstance(condition, Call) and condition.function == "or"):
        return [condition]
    branches = [conjuncts(branch) for branch in condition.args]
    common = [part for part in branches[0] if all(part in branch for branch in branches[1:])]
    rest = any_of(all_of(part for part in branch if part not in common) for branch in branches)
    return [*common, rest] if common else [condition]


def _joined(function: str, parts: tuple[Expr, ...], empty: Expr) -> Expr:
    return Call(function, parts, BOOLEAN) if len(parts) > 1 else parts[0] if parts else empty
