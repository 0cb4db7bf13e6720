"""This module reads sqlglot's nodes as what the user wrote: a name, a constant, or a call."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlglot import exp

from planner.diagnostics import Problem
from planner.expressions.coercion import INTERVALS, cast, literal
from planner.expressions.nodes import Frame, Literal
from planner.expressions.parse import OPERATORS
from planner.types import DataType, parse_type

# Each of these nodes is a call of the named function, whose arguments are the node's keys that follow the name.
_CALLS: dict[type[exp.Expr], tuple[str, ...]] = {
    exp.Not: ("not", "this"),
    exp.Neg: ("negative", "this"),
    exp.BitwiseNot: ("~", "this"),
    exp.Between: ("between", "this", "low", "high"),
    exp.NullSafeEQ: ("<=>", "this", "expression"),
    exp.RegexpLike: ("rlike", "this", "expression"),
    exp.Substring: ("substring", "this", "start", "length"),
    exp.StrPosition: ("position", "substr", "this"),
    exp.Overlay: ("overlay", "this", "expression", "from_", "for_"),
    exp.CurrentDate: ("current_date",),
    exp.CurrentTimestamp: ("current_timestamp",),
    exp.Localtimestamp: ("localtimestamp",),
    exp.CurrentUser: ("current_user",),
    exp.SessionUser: ("session_user",),
} | {node: (name, "this", "expression") for node, (name, _) in OPERATORS.items()}
_WITH_UNITS = ("timestampadd", "timestampdiff", "timediff", "dateadd", "date_add", "datediff", "date_diff")


class UnsupportedSyntax(Problem):
    """The text is valid Spark SQL, but no expression. The sql operator hands such a query to Spark whole."""


@dataclass(frozen=True)
class ParsedWindow:
    partition: list[exp.Expr]
    order: list[exp.Expr]
    frame: Frame | None


@dataclass(frozen=True)
class ParsedCall:
    name: str
    args: tuple[exp.Expr, ...]
    span: tuple[int, int] | None = None  # This is the span of the name.
    distinct: bool = False
    where: exp.Expr | None = None
    order: tuple[exp.Expr, ...] = ()
    ignore_nulls: bool = False
    window: ParsedWindow | None = None

    @property
    def has_modifiers(self) -> bool:
        return self.distinct or self.where is not None or bool(self.order) or self.ignore_nulls


def name_parts(tree: exp.Expr) -> tuple[str, ...]:
    if isinstance(tree, exp.Identifier):
        return (tree.name,)
    if isinstance(tree, exp.Column) and not tree.is_star:
        return tuple(part.name for part in tree.parts)
    if isinstance(tree, exp.Dot) and isinstance(tree.expression, exp.Identifier) and (head := name_parts(tree.this)):
        return (*head, tree.expression.name)
    return ()


def constant(tree: exp.Expr) -> Literal | None:
    match tree:
        case exp.Null():
            return literal(None)
        case exp.Boolean():
            return literal(bool(tree.this))
        case exp.HexString():
            return literal(bytes.fromhex(tree.name.zfill(len(tree.name) + len(tree.name) % 2)))
        case exp.Literal():
            return literal(tree.name) if tree.is_string else _number(tree.name)
        case exp.Neg(this=exp.Literal(is_string=False) as digits):
            return _number("-" + digits.name)
        case exp.Cast(this=exp.Literal() as text) if not isinstance(tree, exp.TryCast):  # As in DATE '2024-01-31'.
            return _typed_text(text.name, type_of(tree))
        case exp.Cast(this=exp.Literal() as digits) if digits.meta.get("suffixed"):  # As in 1L or 2.5D.
            return literal(digits.name, type_of(tree))
    return None


def _typed_text(text: str, type: DataType) -> Literal:
    value = cast(literal(text), type)
    if not isinstance(value, Literal):
        raise Problem(f"'{text}' is not a valid {type}", "Write it as '2024-01-31' or '2024-01-31 23:59:00'.")
    return value


def _number(text: str) -> Literal:
    if "e" in text.lower():
        if not text[-1].isdigit() or math.isinf(float(text)):
            raise Problem(f"{text} is not a number that a double holds")
        return literal(float(text))
    return literal(Decimal(text) if "." in text or len(text) > 40 else int(text))


def type_of(tree: exp.Cast) -> DataType:
    type = parse_type(tree.to.sql("spark"))
    if type.kind in INTERVALS:
        raise UnsupportedSyntax("a cast to an interval is not supported", "Use make_dt_interval or make_ym_interval.")
    return type


def parsed_call(tree: exp.Expr) -> ParsedCall:
    match tree:
        case exp.Anonymous():
            return _function(tree)
        case exp.Window():
            return replace(parsed_call(tree.this), window=_window(tree))
        case exp.Filter():
            return replace(parsed_call(tree.this), where=tree.expression.this)
        case exp.WithinGroup():
            return _within_group(parsed_call(tree.this), tree.expression.expressions)
        case exp.IgnoreNulls() | exp.RespectNulls():
            return replace(parsed_call(tree.this), ignore_nulls=isinstance(tree, exp.IgnoreNulls))
        case exp.And() | exp.Or() | exp.DPipe():
            return ParsedCall("concat" if isinstance(tree, exp.DPipe) else tree.key, _chained(tree))
        case exp.Like() | exp.ILike() | exp.Escape():
            return _like(tree)
    if type(tree) in _CALLS:
        name, *keys = _CALLS[type(tree)]
        return ParsedCall(name, tuple(tree.args[key] for key in keys if tree.args.get(key) is not None))
    return _keywords(tree)


def _keywords(tree: exp.Expr) -> ParsedCall:
    match tree:
        case exp.NullSafeNEQ():
            return ParsedCall("not", (_call("<=>", tree.this, tree.expression),))
        case exp.Is():
            is_null = isinstance(tree.expression, exp.Null)
            test = _call("isnull", tree.this) if is_null else _call("<=>", _call("and", tree.this), tree.expression)
            return ParsedCall("not", (test,)) if tree.args.get("negate") else parsed_call(test)
        case exp.In() if tree.expressions:
            return ParsedCall("in", (tree.this, *tree.expressions))
        case exp.Case():
            tests = [_call("=", tree.this, when.this) if tree.this else when.this for when in tree.args["ifs"]]
            pairs = zip(tests, (when.args["true"] for when in tree.args["ifs"]), strict=True)
            return ParsedCall(
                "case", (*(part for pair in pairs for part in pair), tree.args.get("default") or exp.Null())
            )
        case exp.Trim():
            name = {"LEADING": "ltrim", "TRAILING": "rtrim"}.get(str(tree.args.get("position")).upper(), "trim")
            return ParsedCall(name, (tree.expression, tree.this) if tree.expression else (tree.this,))
        case exp.Extract():
            return ParsedCall("date_part", (exp.Literal.string(tree.name), tree.expression))
        case exp.Bracket() if len(tree.expressions) == 1:
            return ParsedCall("item", (tree.this, tree.expressions[0]))
        case exp.Dot() if isinstance(tree.expression, exp.Identifier):
            return ParsedCall("field", (tree.this, exp.Literal.string(tree.expression.name)))
        case exp.Tuple():
            return _struct(tree.expressions)
        case exp.Kwarg() if tree.this.name.isidentifier():
            return ParsedCall("=>", (exp.Literal.string(tree.this.name), tree.expression))
    if tree.find(exp.Query):
        raise UnsupportedSyntax(
            "a subquery is not allowed in an expression", "Use a join, a lookup or the sql operator."
        )
    raise UnsupportedSyntax(
        f"{tree.sql('spark')[:60]} is not supported in an expression", "The sql operator takes any Spark SQL."
    )


def _call(name: str, *args: exp.Expr) -> exp.Expr:
    """Returns a call that borrows its arguments, which keep their place in the user's tree."""
    call = exp.Anonymous(this=name)
    call.args["expressions"] = list(args)
    return call


def _function(tree: exp.Anonymous) -> ParsedCall:
    name, args = tree.name.lower(), list(tree.expressions)
    span = (tree.meta["start"], tree.meta["end"] + 1) if "start" in tree.meta else None
    ignore_nulls = bool(args) and isinstance(args[-1], exp.IgnoreNulls)
    if args and isinstance(args[-1], exp.IgnoreNulls | exp.RespectNulls):
        args[-1] = args[-1].this
    if distinct := bool(args) and isinstance(args[0], exp.Distinct):
        args[:1] = args[0].expressions
    if name == "count" and len(args) == 1 and isinstance(args[0], exp.Star) and not distinct:
        args = []
    if name == "struct":
        return _struct(args)
    if name in _WITH_UNITS and len(args) == 3 and (unit := name_parts(args[0])):
        name, args[0] = "timestampadd" if "add" in name else "timestampdiff", exp.Literal.string(unit[0])
    return ParsedCall(name, tuple(args), span, distinct, ignore_nulls=ignore_nulls)


def _within_group(call: ParsedCall, order: list[exp.Expr]) -> ParsedCall:
    if call.name == "percentile_cont" and len(order) == 1 and not order[0].args.get("desc"):
        return replace(call, name="percentile", args=(order[0].this, *call.args))
    return replace(call, order=tuple(order))


def _struct(fields: list[exp.Expr]) -> ParsedCall:
    args: list[exp.Expr] = []
    for at, field in enumerate(fields, 1):
        name = field.alias or (name_parts(field) or (f"col{at}",))[-1]
        args += [exp.Literal.string(name), field.unalias()]
    return ParsedCall("named_struct", tuple(args))


def _chained(tree: exp.Expr) -> tuple[exp.Expr, ...]:
    """Returns the operands of `a AND b AND c` without recursion, since such chains are long."""
    operands, first = [], tree
    while type(first) is type(tree):
        operands.append(first.expression)
        first = first.this
    return (first, *reversed(operands))


def _like(tree: exp.Expr) -> ParsedCall:
    like, escape = (tree.this, [tree.expression]) if isinstance(tree, exp.Escape) else (tree, [])
    several = isinstance(like.expression, exp.Any | exp.All)
    patterns = (like.expression.this.expressions or [like.expression.this.unnest()]) if several else [like.expression]
    tests = [_call(like.key, like.this, pattern, *escape) for pattern in patterns]
    tests = [_call("not", test) for test in tests] if like.args.get("negate") else tests
    return ParsedCall("or" if isinstance(like.expression, exp.Any) else "and", tuple(tests))


def _window(tree: exp.Window) -> ParsedWindow:
    if tree.args.get("alias"):
        raise UnsupportedSyntax("a named window is not allowed here", "Write the window out: OVER (PARTITION BY ...).")
    order, spec = tree.args.get("order"), tree.args.get("spec")
    frame = spec and Frame(spec.text("kind").lower(), _offset(spec, "start"), _offset(spec, "end"))
    if frame and frame.start is not None and frame.end is not None and frame.start > frame.end:
        raise Problem("this window's frame ends before it starts")
    return ParsedWindow(tree.args.get("partition_by") or [], order.expressions if order else [], frame)


def _offset(spec: exp.Expr, edge: str) -> int | None:
    bound = spec.args.get(edge) or "CURRENT ROW"
    if isinstance(bound, str):
        return None if bound.upper() == "UNBOUNDED" else 0
    if not (isinstance(bound, exp.Literal) and bound.is_int):
        fix = "Order by a number, such as unix_seconds(ts), or use the sql operator."
        raise UnsupportedSyntax("a window frame's offset must be a whole number", fix)
    return int(bound.name) * (-1 if spec.text(f"{edge}_side").upper() == "PRECEDING" else 1)
