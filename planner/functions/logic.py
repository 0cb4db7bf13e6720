"""AND, OR and NOT, conditionals, and the handling of nulls."""

from collections.abc import Callable
from itertools import chain

from sqlglot import exp

from planner.diagnostics import Problem
from planner.expressions.coercion import Unlisted, as_flag, cast, literal, unified
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.behaviour import can_raise, is_nullable
from planner.functions.comparisons import comparable
from planner.functions.entry import Family, Rewrite, call, null, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BOOLEAN, DOUBLE, STRING, VOID

define = Family("Logic and nulls")


def _truth(value: Expr) -> Expr:
    value = as_flag(value)
    if value.type not in (BOOLEAN, VOID, STRING):
        raise Problem(f"a condition must be boolean, and this is {value.type}", "Compare it with something.")
    return cast(value, BOOLEAN)


def _connective(name: str) -> Callable[..., Expr]:
    def typed(*parts: Expr) -> Expr:
        nested = (part.args if isinstance(part, Call) and part.function == name else (part,) for part in parts)
        flat = tuple(map(_truth, chain.from_iterable(nested)))
        return Call(name, flat, BOOLEAN) if len(flat) > 1 else flat[0]

    return typed


def _joined(site: CallContext) -> Tree:
    """Spark stops at the first operand that decides. DuckDB and SQLite go on, unless a CASE stops them."""
    operator, parts = site.name.upper(), [site.tree(site.args[0])]
    for part in site.args[1:]:
        if can_raise(part) and site.on in ("duckdb", "sqlite", "oracle"):
            decided = "NOT :a THEN FALSE" if operator == "AND" else ":a THEN TRUE"
            parts = [site.sql(f"CASE WHEN {decided} ELSE :a {operator} :b END", a=site.chain(operator, parts), b=part)]
        else:
            parts.append(site.tree(part))
    return site.chain(operator, parts)


def _typed_not(condition: Expr) -> Expr:
    if isinstance(condition, Call) and condition.function == "isnull":
        return Call("isnotnull", condition.args, BOOLEAN)
    return Call("not", (_truth(condition),), BOOLEAN)


def _not(site: CallContext) -> Tree:
    tree = site.tree(site["condition"])
    if isinstance(tree, exp.EQ) and not isinstance(tree.expression, exp.Any):
        return exp.NEQ(this=tree.this.copy(), expression=tree.expression.copy())
    return site.sql("NOT :condition", condition=tree)


for _name, _help in {"and": "Whether all are true.", "or": "Whether any is true."}.items():
    define(
        f"{_name}(*conditions: any) -> boolean",
        _help,
        example="n > 0 {} n < 9",
        typed=_connective(_name),
        nulls="own",
        sql=_joined,
        oracle=_joined,
        spark=_joined,
    )
define(
    "not(condition: any) -> boolean",
    "The opposite; null for null.",
    example="NOT n > 0",
    typed=_typed_not,
    sql=_not,
    oracle=_not,
    spark=_not,
)


def _typed_case(*args: Expr) -> Expr:
    """Conditions and values by turns, then the value for no match."""
    args = args if len(args) % 2 else (*args, literal(None))
    *values, otherwise = unified(*args[1::2], args[-1])
    branches = zip(map(_truth, args[:-1:2]), values, strict=True)
    return Call("case", (*chain.from_iterable(branches), otherwise), otherwise.type)


def _case(site: CallContext) -> Tree:
    *branches, otherwise = site.args
    whens = [
        site.sql("CASE WHEN :condition THEN :value END", condition=condition, value=value).args["ifs"][0]
        for condition, value in zip(branches[::2], branches[1::2], strict=True)
    ]
    if otherwise == null(site.type) and site.type != STRING:
        return exp.Case(ifs=whens)
    return exp.Case(ifs=whens, default=site.sql("coalesce(:otherwise)", otherwise=otherwise).expressions[0])


def _coalesce_on_duckdb(site: CallContext) -> Expr | str:
    """It computes a part that appears twice ahead of the rows' COALESCE, but not ahead of a CASE."""
    if not any(map(can_raise, site.args[1:])):
        return "COALESCE(:values)"
    branches = chain.from_iterable((call("isnotnull", value), value) for value in site.args[:-1])
    return call("case", *branches, site.args[-1])


def _decode(value: Expr, *rest: Expr) -> Expr:
    if len(rest) < 2:
        raise Unlisted("decode takes a value, then pairs of a match and a result")
    pairs = zip(rest[::2], rest[1::2], strict=False)
    branches = chain.from_iterable((call("<=>", value, match), result) for match, result in pairs)
    return call("case", *branches, rest[-1] if len(rest) % 2 else null(STRING))


def _nullif(value: Expr, other: Expr) -> Expr:
    same = comparable(value, other)
    if same[0] == value:
        return Call("nullif", same, value.type)
    return call("case", call("=", value, other), null(value.type), value)


def _nullif_form(site: CallContext) -> str:
    require(not site.type.is_nested, "it compares the nulls inside arrays and structs in another way")
    if site.on == "mysql" and site.type.is_temporal:  # its NULLIF loses the type, and with it the time of day
        return "CASE WHEN :value = :other THEN NULL ELSE :value END"
    return "NULLIF(:value, :other)"


def _extreme(site: CallContext) -> Tree:
    name, values = site.name.upper(), [site.renderer.ordered(value) for value in site.args]
    if site.on in ("duckdb", "postgres"):
        return site.sql(f"{name}(:values)", values=values)
    # These give null if any argument is, so a null stands in for one of the others.
    sure = next((tree for arg, tree in zip(site.args, values, strict=True) if not is_nullable(arg)), None)
    filled = [
        site.sql("COALESCE(:all)", all=[tree.copy(), *(other.copy() for other in others)]) if is_nullable(arg) else tree
        for at, (arg, tree) in enumerate(zip(site.args, values, strict=True))
        for others in [[sure] if sure else [*values[:at], *values[at + 1 :]]]
    ]
    name = {"GREATEST": "MAX", "LEAST": "MIN"}[name] if site.on == "sqlite" else name
    return site.sql(f"{name}(:values)", values=filled)


def _typed_extreme(name: str) -> Callable[..., Expr]:
    def typed(*args: Expr) -> Expr:
        kinds = {arg.type for arg in args} - {VOID}
        if STRING in kinds and len(kinds) > 1:
            raise Problem(f"{name} does not mix text with other types", "Cast the text.")
        args = unified(*args)
        return Call(name, args, args[0].type)

    return typed


define(
    "case(*parts: any) -> varies",
    "CASE WHEN condition THEN value ... ELSE value END: the value of the first true condition.",
    example="CASE WHEN n > 0 THEN 'a' ELSE s END",
    typed=_typed_case,
    nulls="own",
    sql=_case,
    oracle=_case,
    spark=_case,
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
    sql="COALESCE(:values)",
    duckdb=_coalesce_on_duckdb,
    oracle="COALESCE(:values)",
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
    sql=_nullif_form,
    oracle=_nullif_form,
)
define("nullifzero(value: any) -> same", "Null for zero.", typed=lambda value: call("nullif", value, literal(0)))
define("zeroifnull(value: any) -> varies", "Zero for null.", typed=lambda value: call("nvl", value, literal(0)))
define(
    "nanvl(value: numeric, otherwise: numeric) -> double",
    "The value, or the other if it is NaN.",
    example="nanvl(x, 0)",
    typed=lambda *args: Call("nanvl", (both := _floating(args)), both[0].type),
    nulls="own",
    sql=Rewrite("if(isnan(value), otherwise, value)"),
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
        typed=_typed_extreme(_name),
        nulls="own",
        sql=_extreme,
        oracle=_extreme,
    )


def _floating(args: tuple[Expr, ...]) -> tuple[Expr, ...]:
    return (
        args if args[0].type == args[1].type and args[0].type.is_floating else unified(*args, Literal(0.0, DOUBLE))[:2]
    )
