"""This module defines AND, OR and NOT, the conditionals, and the functions that handle nulls."""

from functools import partial
from itertools import chain

from planner.diagnostics import Problem
from planner.expressions.coercion import Unlisted, as_flag, cast, literal, unified
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.comparisons import comparable
from planner.functions.entry import Family, call
from planner.types import BOOLEAN, DOUBLE, STRING, VOID

define = Family("Logic and nulls")


def _truth(value: Expr) -> Expr:
    value = as_flag(value)
    if value.type not in (BOOLEAN, VOID, STRING):
        raise Problem(f"a condition must be boolean, and this is {value.type}", "Compare it with something.")
    return cast(value, BOOLEAN)


def _connective(name: str, *parts: Expr) -> Expr:
    nested = (part.args if isinstance(part, Call) and part.function == name else (part,) for part in parts)
    flat = tuple(map(_truth, chain.from_iterable(nested)))
    return Call(name, flat, BOOLEAN) if len(flat) > 1 else flat[0]


def _typed_not(condition: Expr) -> Expr:
    if isinstance(condition, Call) and condition.function == "isnull":
        return Call("isnotnull", condition.args, BOOLEAN)
    return Call("not", (_truth(condition),), BOOLEAN)


for _name, _help in {"and": "Whether all are true.", "or": "Whether any is true."}.items():
    define(
        f"{_name}(*conditions: any) -> boolean",
        _help,
        example="n > 0 {} n < 9",
        typed=partial(_connective, _name),
        nulls="own",
    )
define("not(condition: any) -> boolean", "The opposite; null for null.", example="NOT n > 0", typed=_typed_not)


def _typed_case(*args: Expr) -> Expr:
    """The arguments are conditions and values by turns, and then the value for no match."""
    args = args if len(args) % 2 else (*args, literal(None))
    *values, otherwise = unified(*args[1::2], args[-1])
    branches = zip(map(_truth, args[:-1:2]), values, strict=True)
    return Call("case", (*chain.from_iterable(branches), otherwise), otherwise.type)


def _decode(value: Expr, *rest: Expr) -> Expr:
    if len(rest) < 2:
        raise Unlisted("decode takes a value, then pairs of a match and a result")
    pairs = zip(rest[::2], rest[1::2], strict=False)
    branches = chain.from_iterable((call("<=>", value, match), result) for match, result in pairs)
    return call("case", *branches, rest[-1] if len(rest) % 2 else literal(None, STRING))


def _nullif(value: Expr, other: Expr) -> Expr:
    same = comparable(value, other)
    if same[0] == value:
        return Call("nullif", same, value.type)
    return call("case", call("=", value, other), literal(None, value.type), value)


def _typed_nanvl(a: Expr, b: Expr) -> Expr:
    args = (a, b) if a.type == b.type and a.type.is_floating else unified(a, b, Literal(0.0, DOUBLE))[:2]
    return Call("nanvl", args, args[0].type)


def _typed_extreme(name: str, *args: Expr) -> Expr:
    kinds = {arg.type for arg in args} - {VOID}
    if STRING in kinds and len(kinds) > 1:
        raise Problem(f"{name} does not mix text with other types", "Cast the text.")
    args = unified(*args)
    return Call(name, args, args[0].type)


define(
    "case(*parts: any) -> varies",
    "CASE WHEN condition THEN value ... ELSE value END: the value of the first true condition.",
    example="CASE WHEN n > 0 THEN 'a' ELSE s END",
    typed=_typed_case,
    nulls="own",
)
define(
    "if(condition: any, then: any, otherwise: any) -> varies",
    "One of two values.",
    example="if(n > 0, 'a', s)",
    typed=_typed_case,
)
define(
    "coalesce(*values: T) -> T",
    "The first value that is not null.",
    example="coalesce(n, 0)",
    typed=lambda *values: Call("coalesce", values, values[0].type) if len(values) > 1 else values[0],
    nulls="own",
)
define(
    "nvl(value: T, otherwise: T) -> T",
    "The value, or the other if it is null.",
    example="nvl(n, 0)",
    aliases="ifnull",
    typed=lambda *values: call("coalesce", *values),
)
define(
    "nvl2(value: any, then: T, otherwise: T) -> T",
    "The second argument if the value is not null, else the third.",
    typed=lambda value, then, otherwise: call("case", call("isnotnull", value), then, otherwise),
)
define(
    "nullif(value: any, other: any) -> same",
    "Null if the two are equal, else the first.",
    example="nullif(n, 0)",
    typed=_nullif,
    nulls="own",
)
define("nullifzero(value: any) -> same", "Null for zero.", typed=lambda value: call("nullif", value, literal(0)))
define("zeroifnull(value: any) -> varies", "Zero for null.", typed=lambda value: call("nvl", value, literal(0)))
define(
    "nanvl(value: numeric, otherwise: numeric) -> double",
    "The value, or the other if it is NaN.",
    example="nanvl(x, 0)",
    typed=_typed_nanvl,
    nulls="own",
    rewrite="if(isnan(value), otherwise, value)",
)
define(
    "decode(value: any, *pairs: any) -> varies",
    "The result that follows the first match of the value, or else the last argument. Null matches null.",
    example="decode(n, 1, 'one', 'many')",
    typed=_decode,
)
for _name in ("greatest", "least"):
    define(
        f"{_name}(first: any, *others: any) -> varies",
        f"The {_name} of the values, skipping nulls.",
        example="{}(n, 0)",
        typed=partial(_typed_extreme, _name),
        nulls="own",
    )
