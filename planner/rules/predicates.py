"""This module derives conditions from other conditions, for the rules that push them down."""

from collections.abc import Iterable, Iterator

from planner.columns.column import Column
from planner.expressions.build import call
from planner.expressions.logic import all_of, any_of, common_factors, conjuncts
from planner.expressions.nodes import Call, Expr, Literal, Ref, WindowCall, columns_of, substitute
from planner.expressions.properties import can_raise, is_volatile
from planner.relations import (
    Aggregate,
    Filter,
    Join,
    KeyFilter,
    Limit,
    Project,
    Relation,
    SetOperation,
    Sort,
    Window,
    select,
)


def is_movable(expr: Expr) -> bool:
    """Tells whether the expression may be computed on other rows, and more or fewer times, than it was written for."""
    return not (can_raise(expr) or is_volatile(expr))


def factored(condition: Expr) -> list[Expr]:
    is_or = isinstance(condition, Call) and condition.function == "or"
    return common_factors(condition) if is_or and is_movable(condition) else [condition]


def always_holds(condition: Expr) -> bool:
    """Recognises `x IS NULL OR x IS NOT NULL`, which the two ports of a check add up to."""
    branches = condition.args if isinstance(condition, Call) and condition.function == "or" else ()
    nulls = (branch for branch in branches if isinstance(branch, Call) and branch.function == "isnull")
    return any(call("isnotnull", *branch.args) in branches for branch in nulls)


def weakened(condition: Expr, columns: set[Column]) -> Expr | None:
    """Returns what a condition says about these columns alone. For `(a1 AND b1) OR (a2 AND b2)` it is `a1 OR a2`."""
    if columns_of(condition) <= columns:
        return condition
    if isinstance(condition, Call) and condition.function in ("and", "or"):
        parts = [part for part in (weakened(arg, columns) for arg in condition.args) if part is not None]
        if condition.function == "and":
            return all_of(parts) if parts else None
        return any_of(dict.fromkeys(parts)) if len(parts) == len(condition.args) else None
    return None


def key_column(key: Expr) -> Column | None:
    """Returns the column that a join key is, even if the key casts it to a wider integer."""
    match key:
        case Ref(column):
            return column
        case Call("cast", (Ref(column),)) if column.type.is_integral and key.type.is_integral and not can_raise(key):
            return column
    return None


def across_equality(conditions: Iterable[Expr], known: Column, equal: Column) -> Iterator[Expr]:
    """Yields the conditions that are about `known` alone, restated for a column that equals it."""
    for condition in conditions:
        if columns_of(condition) != {known} or not is_movable(condition) or known.type.is_floating:
            continue
        if known.type == equal.type and not known.type.is_nested:
            yield substitute(condition, {known: Ref(equal)})
        elif known.type.is_integral and equal.type.is_integral:
            match condition:
                case Call("=" | "<" | "<=" | ">" | ">=" | "in" as test, (key, *values)) if key_column(key):
                    if all(isinstance(value, Literal) for value in values):
                        yield call(test, Ref(equal), *values)


def known_predicates(node: Relation) -> list[Expr]:
    """Returns conditions that are true of all the node's rows. They may speak of columns that it has dropped."""
    found: list[Expr] = []
    pending = [node]
    while pending:
        match node := pending.pop():
            case Filter():
                found += conjuncts(node.condition)
                pending.append(node.input)
            case Project() | Sort() | Limit() | Window() | Aggregate():
                pending.append(node.input)
            case Join(how="inner"):
                pending += node.inputs
            case Join(how="left" | "semi" | "anti"):
                pending.append(node.left)
    return found


def restated_below(node: Relation, expr: Expr) -> list[Expr | None]:
    """Returns the expression as each input has it, or None for an input that may not be filtered by it."""
    used = columns_of(expr)
    match node:
        case Project():
            return [substitute(expr, node.computed)]
        case Filter() | KeyFilter() | Sort():
            return [expr]
        case Aggregate() if used <= set(node.keys):
            return [expr]
        case Window() if all(
            isinstance(call, WindowCall) and set(map(Ref, used)) <= set(call.partition) for call in node.expressions
        ):
            return [expr]
        case Join() if node.how != "full":
            to_right = node.how == "inner" and used <= set(node.right.columns)
            return [expr if used <= set(node.left.columns) else None, expr if to_right else None]
        case SetOperation():
            return [substitute(expr, dict(zip(node.output, map(Ref, p.columns), strict=True))) for p in node.parts]
    return [None] * len(node.inputs)


def with_filtered_inputs(node: Relation, filtered: list[Relation | None]) -> Relation | None:
    """Returns the node over those of its inputs that have a replacement, or None if none has."""
    if not any(filtered):
        return None
    inputs = [new or old for new, old in zip(filtered, node.inputs, strict=True)]
    by_position = isinstance(node, SetOperation)
    return node.with_inputs(*(select(part, part.columns) if by_position else part for part in inputs))
