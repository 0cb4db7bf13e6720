"""A prefilter is a condition that an engine can compute, and that keeps at least the rows of one that it cannot."""

from sqlglot import exp

from planner.expressions.logic import all_of, any_of
from planner.expressions.nodes import Call, Expr, Literal
from planner.expressions.properties import can_raise, is_volatile
from planner.functions import call
from planner.functions.like import escaped
from planner.sql.dialect import Dialect, Refusal
from planner.types import STRING


def prefilter(condition: Expr, dialect: Dialect) -> Expr | None:
    """Returns a prefilter that never raises, so it may see any row. The condition must still be checked afterwards."""
    if not can_raise(condition) and not is_volatile(condition) and _is_pushable(condition, dialect):
        return condition
    match condition:
        case Call("and", parts):
            kept = [part for part in (prefilter(part, dialect) for part in parts) if part is not None]
            return all_of(kept) if kept else None
        case Call("or", parts):
            kept = [part for part in (prefilter(part, dialect) for part in parts) if part is not None]
            return any_of(kept) if len(kept) == len(parts) else None
        case Call("=", (Call("lower", (text,)), Literal(str(value)))):
            return prefilter(call("ilike", text, Literal(escaped(value), STRING)), dialect)
        case Call("not", (Call("and" | "or" as name, parts),)):
            opposites = [call("not", part) for part in parts]
            return prefilter(any_of(opposites) if name == "and" else all_of(opposites), dialect)
    return None


def _is_pushable(condition: Expr, dialect: Dialect) -> bool:
    from planner.sql.expressions.render import Renderer  # That module imports this one.

    try:
        Renderer(dialect, lambda column: exp.column(column.name)).condition(condition)
    except Refusal:
        return False
    return True
