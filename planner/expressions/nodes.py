"""These are the nodes of typed expressions. Every implicit conversion is already an explicit cast."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from planner.columns.column import Column
from planner.types import DataType

CLOCK = "now"


@dataclass(frozen=True, slots=True)
class Ref:
    column: Column

    @property
    def type(self) -> DataType:
        return self.column.type


@dataclass(frozen=True, slots=True)
class Literal:
    value: Any  # This is None, or a bool, int, float, Decimal, str, bytes, date, datetime or timedelta.
    type: DataType
    # A value that differs from run to run says what it comes from. The function of that call is a parameter's name,
    # as ":region", or CLOCK, or one that was computed from those while planning.
    origin: "Call | None" = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Call:
    """A call of a function or an operator of the catalogue, such as "=", "and", "cast", "case" or "upper"."""

    function: str
    args: tuple["Expr", ...]
    type: DataType


@dataclass(frozen=True, slots=True)
class SortKey:
    expr: "Expr"
    descending: bool = False
    nulls_first: bool = True


@dataclass(frozen=True, slots=True)
class AggregateCall:
    function: str
    args: tuple["Expr", ...]  # count(*) has none.
    type: DataType
    distinct: bool = False
    where: "Expr | None" = None
    order: tuple[SortKey, ...] = ()


@dataclass(frozen=True, slots=True)
class Frame:
    """A window's frame, as offsets from the current row. A negative offset is preceding, and None is unbounded."""

    unit: str  # This is "rows" or "range".
    start: int | None
    end: int | None


@dataclass(frozen=True, slots=True)
class WindowCall:
    function: str
    args: tuple["Expr", ...]
    type: DataType
    partition: tuple["Expr", ...] = ()
    order: tuple[SortKey, ...] = ()
    frame: Frame | None = None
    ignore_nulls: bool = False


Expr = Ref | Literal | Call | AggregateCall | WindowCall


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Call():
            return expr.args
        case AggregateCall():
            return (*expr.args, *([expr.where] if expr.where else []), *(key.expr for key in expr.order))
        case WindowCall():
            return (*expr.args, *expr.partition, *(key.expr for key in expr.order))
    return ()


def map_children(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    if isinstance(expr, Ref | Literal):
        return expr
    args = tuple(map(change, expr.args))
    if isinstance(expr, Call):
        return replace(expr, args=args)
    order = tuple(replace(key, expr=change(key.expr)) for key in expr.order)
    if isinstance(expr, AggregateCall):
        return replace(expr, args=args, order=order, where=expr.where and change(expr.where))
    return replace(expr, args=args, order=order, partition=tuple(map(change, expr.partition)))


def walk(expr: Expr) -> Iterator[Expr]:
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, (Ref, Literal)):
            pending += children(node)[::-1]


def columns_of(*exprs: Expr) -> set[Column]:
    return {node.column for expr in exprs for node in walk(expr) if isinstance(node, Ref)}


def substitute(expr: Expr, definitions: Mapping[Column, Expr]) -> Expr:
    if isinstance(expr, Ref):
        return definitions.get(expr.column, expr)
    return map_children(expr, lambda child: substitute(child, definitions))


def origins_of(*exprs: Expr) -> set[str]:
    """Returns the parameters, such as ":region", on which the expressions depend, and CLOCK if they read the time."""
    calls = (node.origin for expr in exprs for node in walk(expr) if isinstance(node, Literal) and node.origin)
    return {name for call in calls for name in (origins_of(*call.args) if call.args else (call.function,))}


def with_origins(result: Expr, function: str, args: tuple[Expr, ...]) -> Expr:
    """Returns a typed call in which each constant that typing has folded from the arguments says where it came from."""
    if origins_of(*args) <= origins_of(result):
        return result
    origin = Call(function, tuple(arg for arg in args if not columns_of(arg)), result.type)

    def marked(expr: Expr) -> Expr:
        if isinstance(expr, Literal):
            return replace(expr, origin=origin)
        return expr if expr in args else map_children(expr, marked)

    return marked(result)
