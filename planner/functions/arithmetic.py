"""The arithmetic operators. As in Spark, an overflow and a division by zero raise."""

from collections.abc import Callable

from planner.diagnostics import Problem
from planner.expressions.coercion import INTERVALS, Unlisted, cast, is_exact, literal, unified, whole_digits
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions import decimals
from planner.functions.behaviour import can_raise
from planner.functions.bounds import may_overflow, never_negative, never_zero
from planner.functions.date_arithmetic import shifted
from planner.functions.entry import Family, call, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, DOUBLE, INT, STRING, VOID, Kind, decimal, integer_range

define = Family("Arithmetic")


def _operator(name: str) -> Callable[[Expr, Expr], Expr]:
    def typed(a: Expr, b: Expr) -> Expr:
        if any(side.type.is_temporal or side.type.kind in INTERVALS for side in (a, b)):
            return shifted(name, a, b)
        a, b = _numbers(name, a, b)
        if name == "div":
            if a.type.is_floating:
                raise Problem("div takes integers or decimals", "Write floor(a / b), or cast to a decimal.")
            return Call(name, (a, b) if a.type.kind is Kind.DECIMAL else (cast(a, BIGINT), cast(b, BIGINT)), BIGINT)
        if a.type.kind is Kind.DECIMAL:
            return Call(name, (a, b), decimals.result_type(name, a.type, b.type))
        return Call(name, (cast(a, DOUBLE), cast(b, DOUBLE)), DOUBLE) if name == "/" else Call(name, (a, b), a.type)

    return typed


def _numbers(name: str, a: Expr, b: Expr) -> tuple[Expr, ...]:
    given = {a.type, b.type}
    if not all(type.is_numeric or type in (STRING, VOID) for type in given) or given in ({STRING}, {STRING, VOID}):
        fix = "Join text with || or concat." if name == "+" and STRING in given else "Cast them to numbers."
        raise Problem(f"{name} does not take {a.type} and {b.type}", fix)
    if all(map(is_exact, given)) and not all(type.is_integral for type in given):
        return decimals.operand(a), decimals.operand(b)
    return (cast(a, DOUBLE), cast(b, DOUBLE)) if given == {VOID} else unified(a, b)


def _overflows(node: Call) -> bool:
    if node.type.kind is Kind.DECIMAL:
        return len(node.args) == 2 and decimals.may_overflow(node)
    return node.type.is_integral and may_overflow(node)


def _divides(node: Call) -> bool:
    divisor = node.args[1]
    if node.function == "div" and not (node.args[0].type.is_integral and isinstance(divisor, Literal)):
        return True
    overflows = divisor == Literal(-1, BIGINT) or (node.function == "/" and _overflows(node))
    return overflows or not never_zero(divisor)


def checked(site: CallContext, tree: Tree) -> Tree:
    """An integer result, raising if it leaves its type. MySQL and SQLite compute all integers in 64 bits."""
    if not site.type.is_integral or not may_overflow(site.node):
        return tree
    return within_type(site, tree)


def within_type(site: CallContext, tree: Tree) -> Tree:
    if site.on == "duckdb" or (site.on == "postgres" and site.type.kind is not Kind.TINYINT):
        return tree
    low, high = integer_range(site.type)
    if site.on == "mysql" and site.type == BIGINT:
        return tree
    if site.on == "mysql" and len(list(tree.walk())) > 12:
        # Moved to each end of 64 bits, where the server raises, so as not to compute it twice.
        room = 2**63 + low
        return site.sql(f":x + {room} - {room} - {room} + {room}", x=tree)
    too_large = (
        "typeof(:x) = 'real'" if (site.on, site.type) == ("sqlite", BIGINT) else f":x NOT BETWEEN {low} AND {high}"
    )
    result = site.sql(f"CASE WHEN {too_large} THEN FAIL('{site.type} overflow') ELSE :x END", x=tree)
    return site.typed(result) if site.on == "postgres" else result


def refuse_folding(site: CallContext) -> None:
    is_constant = all(isinstance(arg, Literal) for arg in site.args)
    fails_early = site.on == "postgres" and is_constant and can_raise(site.node)
    require(not fails_early, "it would raise while planning, even if no row reached this")


def _plain(site: CallContext) -> Tree:
    refuse_folding(site)
    if site.type.kind is Kind.DECIMAL:
        return decimals.plain(site)
    if site.mariadb and (site.name, site.type) == ("-", BIGINT) and may_overflow(site.node):
        return site.sql("(CAST(:a AS DECIMAL(19)) - :b) DIV 1")  # its own subtraction from 0 can wrap around
    return checked(site, site.sql(f":a {site.name} :b"))


def _unless_zero(site: CallContext, tree: Tree) -> Tree:
    refuse_folding(site)
    natively = site.on == "postgres" or (site.on in ("duckdb", "oracle") and not site.type.is_floating)
    if natively or never_zero(site["b"]):
        return tree
    return site.sql("CASE WHEN :b = 0 AND :a IS NOT NULL THEN FAIL('division by zero') ELSE :x END", x=tree)


def divide(site: CallContext) -> Tree:
    if site.type.kind is Kind.DECIMAL:
        return _unless_zero(site, decimals.quotient(site))
    return _unless_zero(site, site.sql("CAST(:a AS REAL) / :b" if site.on == "sqlite" else ":a / :b"))


def _remainder(site: CallContext) -> Tree:
    a, b = site.args
    if site.type.is_floating:
        require(site.on in ("duckdb", "mysql"), "it has no remainder of doubles", "a cast to a decimal")
    if site.type.kind is not Kind.DECIMAL:
        return _unless_zero(site, site.sql(":a % :b"))
    require(site.on != "sqlite", "it has no exact remainder of decimals")
    require(max(whole_digits(a.type), whole_digits(b.type)) + site.type.scale <= 38, "it would need over 38 digits")
    return _unless_zero(site, site.typed(site.sql(":a % :b + 0" if site.mariadb else ":a % :b")))  # or -0 <> 0


def _positive_remainder(site: CallContext) -> Expr:
    remainder = Call("%", site.args, site.type)
    total = site.spark("cast(r AS bigint) + b" if site.type.is_integral else "r + b", r=remainder)
    if site.type == INT and not never_negative(site["b"]):  # Spark's sum wraps around
        total = site.spark("if(total < -2147483648, total + 4294967296, total)", total=total)
    return cast(site.spark("if(r < 0, total % b, r)", r=remainder, total=total), site.type)


def _whole_quotient(site: CallContext) -> Tree:
    if site["a"].type.is_integral:
        operator = {"duckdb": "//", "mysql": "DIV"}.get(site.on, "/")
        return _unless_zero(site, site.sql(f":a {operator} :b"))
    if site.on == "duckdb":
        return site.tree(site.spark("bigint((a - a % b) / b)"))
    require(site.on in ("postgres", "mysql"), "it has no whole quotient of decimals", "floor(a / b)")
    return _unless_zero(site, site.sql("div(:a, :b)" if site.on == "postgres" else ":a DIV :b"))


for _name, _help in {"+": "The sum.", "-": "The difference.", "*": "The product."}.items():
    define(
        f"{_name}(a: operand, b: operand) -> varies",
        _help + (" Moves a date or a timestamp by days or by an interval." if _name != "*" else ""),
        example="n {} 2",
        typed=_operator(_name),
        raises=_overflows,
        sql=_plain,
        oracle=_plain,
        spark=f":a {_name} :b",
    )
define(
    "/(a: operand, b: operand) -> varies",
    "The quotient: a decimal for decimals, otherwise a double.",
    example="amount / n",
    typed=_operator("/"),
    raises=_divides,
    sql=divide,
    oracle=divide,
    spark=":a / :b",
)
define(
    "%(a: operand, b: operand) -> varies",
    "The remainder, with the sign of a.",
    example="n % 2",
    aliases="mod",
    typed=_operator("%"),
    raises=_divides,
    sql=_remainder,
    spark=":a % :b",
)
define(
    "pmod(a: operand, b: operand) -> varies",
    "The remainder, not negative for a positive b.",
    typed=lambda a, b: _pmod(_operator("%")(a, b)),
    raises=_divides,
    sql=_positive_remainder,
)
define(
    "div(a: operand, b: operand) -> bigint",
    "The whole part of the quotient.",
    example="n div 2",
    typed=_operator("div"),
    raises=_divides,
    sql=_whole_quotient,
    spark=":a DIV :b",
)


def _pmod(remainder: Expr) -> Expr:
    assert isinstance(remainder, Call)
    a, b = remainder.args
    if whole_digits(a.type) < whole_digits(b.type):  # the result can be nearly b, for which Spark's type has no room
        raise Unlisted("pmod of a decimal by a longer one")
    return Call("pmod", (a, b), remainder.type)


def _signed(template: str) -> Callable[[CallContext], Tree]:
    return lambda site: checked(site, site.sql(template))


define(
    "negative(value: numeric) -> same",
    "The value with the other sign. Also written -value.",
    example="-n",
    raises=_overflows,
    sql=_signed("-:value"),
    mysql=lambda site: checked(site, site.sql(":value * -1" if site.type.is_integral else "-:value")),
    sqlite=lambda site: checked(site, site.sql("-:value" if site.type.is_integral else ":value * -1")),
    oracle=_signed("-:value"),
    spark="-:value",
)
define("positive(value: numeric) -> same", "The value itself.", typed=lambda value: value)
define(
    "abs(value: numeric) -> same",
    "The value without its sign.",
    raises=_overflows,
    sql=_signed("ABS(:value)"),
    oracle=_signed("ABS(:value)"),
)


def _attempt(name: str, operator: str) -> Callable[[Expr, Expr], Expr]:
    def typed(a: Expr, b: Expr) -> Expr:
        strict = call(operator, a, b) if a.type.is_numeric and b.type.is_numeric else None
        if not isinstance(strict, Call):
            raise Unlisted(f"{name} of {a.type} and {b.type}")
        return Call(name, strict.args, strict.type)

    return typed


def _attempted(operator: str) -> Callable[[CallContext], Expr]:
    def form(site: CallContext) -> Expr:
        a, b = site.args
        if site.type.is_integral and operator in "+-*":
            wide = decimal(19) if site.type == BIGINT else BIGINT
            if wide != BIGINT and operator == "*":  # 38 digits hold any such product, though Spark's type would not
                return cast(Call("*", (cast(a, wide), cast(b, wide)), decimal(38)), site.type, lenient=True)
            return cast(call(operator, cast(a, wide), cast(b, wide)), site.type, lenient=True)
        strict = Call(operator, (a, call("nullif", b, literal(0)) if operator in "/%" else b), site.type)
        require(not _overflows(strict) or operator == "%", "it would raise where a decimal overflows")
        return strict

    return form


for _name, _symbol in {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "mod": "%"}.items():
    define(
        f"try_{_name}(a: operand, b: operand) -> varies",
        f"a {_symbol} b, or null where that would raise.",
        typed=_attempt(f"try_{_name}", _symbol),
        nulls="also otherwise",
        sql=_attempted(_symbol),
    )
