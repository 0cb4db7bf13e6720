"""Decimal arithmetic: Spark's result types, and its digits on each engine."""

from planner.expressions.coercion import as_decimal, cast, whole_digits
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.comparisons import loosely
from planner.sql.expressions.templates import Tree
from planner.types import MAX_PRECISION, DataType, Kind, decimal

_DUCKDB_NARROW = 18  # DuckDB keeps a product of two such decimals in 64 bits, and raises where that overflows
_LONG = "it would need more than 38 digits on the way"
_SHORTER = "a cast of the operands to fewer decimal places"


def operand(expr: Expr) -> Expr:
    """Beside a decimal, an integer literal has only the digits that it shows."""
    if (
        isinstance(expr, Literal)
        and expr.value is not None
        and expr.type.is_integral
        and expr.type.kind != Kind.TINYINT
    ):
        return cast(expr, decimal(len(str(abs(expr.value)))))
    return cast(expr, as_decimal(expr.type))


def needed(name: str, a: DataType, b: DataType) -> tuple[int, int]:
    """The precision and scale of the result, before Spark cuts it to 38 digits."""
    scale = max(a.scale, b.scale)
    match name:
        case "+" | "-":
            return max(whole_digits(a), whole_digits(b)) + scale + 1, scale
        case "*":
            return a.precision + b.precision + 1, a.scale + b.scale
        case "/":
            scale = max(6, a.scale + b.precision + 1)
            return whole_digits(a) + b.scale + scale, scale
    return min(whole_digits(a), whole_digits(b)) + scale, scale


def result_type(name: str, a: DataType, b: DataType) -> DataType:
    precision, scale = needed(name, a, b)
    if precision <= MAX_PRECISION:
        return decimal(precision, scale)
    return decimal(MAX_PRECISION, max(MAX_PRECISION - (precision - scale), min(scale, 6)))


def may_overflow(call: Call) -> bool:
    precision, scale = needed(call.function, call.args[0].type, call.args[1].type)
    return precision - scale > whole_digits(call.type)


def plain(site: CallContext) -> Tree:
    """Addition, subtraction and multiplication."""
    name, (a, b) = site.name, site.args
    precision, scale = needed(name, a.type, b.type)
    if site.on == "duckdb":
        return _duckdb(site, scale)
    if site.on == "oracle":
        require(precision <= MAX_PRECISION, _LONG)
    if site.on == "mysql":
        require(scale <= 30 and precision <= 65, "it would need more than 30 decimal places on the way", _SHORTER)
    tree = site.sql(f":a {name} :b", **_operands(site))
    if site.on == "sqlite":
        return site.sql(f"ROUND(:exact, {scale})", exact=tree)
    return site.typed(tree) if precision > MAX_PRECISION else tree


def _operands(site: CallContext) -> dict[str, Tree]:
    """One decimal is enough to make the engine compute in decimals."""
    a, b = site.args
    if a.type.scale == 0 and b.type.scale > 0:
        return {"a": loosely(site, a), "b": site.tree(b)}
    return {"a": site.tree(a), "b": loosely(site, b) if b.type.scale == 0 else site.tree(b)}


def _duckdb(site: CallContext, scale: int) -> Tree:
    name, (a, b) = site.name, site.args
    left = site.tree(a)
    if name != "*":
        require(scale == site.type.scale or max(map(whole_digits, (a.type, b.type))) + scale <= 38, _LONG, _SHORTER)
    elif scale > site.type.scale:
        return _duckdb_rounded_product(site)
    elif max(a.type.precision, b.type.precision) <= _DUCKDB_NARROW < site.type.precision - 1:
        left = site.typed(left, decimal(_DUCKDB_NARROW + 1, a.type.scale))
    return site.typed(site.sql(f":a {name} :b", a=left))


def _duckdb_rounded_product(site: CallContext) -> Tree:
    """The whole part of one factor and its fraction, multiplied apart, so that only the small product is rounded."""
    for a, b in (site.args, site.args[::-1]):
        if b.type.precision + a.type.scale <= MAX_PRECISION and b.type.scale <= site.type.scale:
            large, small = (site.typed(site.sql(":part * :b", part=part, b=b)) for part in _duckdb_parts(site, a))
            return site.typed(site.sql(":large + :small", large=large, small=small))
    a, b = site.args
    require(a.type.scale + b.type.scale <= MAX_PRECISION, _LONG, _SHORTER)
    require(max(a.type.scale, b.type.scale) <= site.type.scale, _LONG, _SHORTER)
    # Both factors are long, so the second is split as well.
    (a_whole, a_fraction), (b_whole, b_fraction) = _duckdb_parts(site, a), _duckdb_parts(site, b)
    pairs = (a_whole, site.tree(b)), (a_fraction, b_whole), (a_fraction.copy(), b_fraction)
    return site.typed(site.chain("+", [site.typed(site.sql(":x * :y", x=x, y=y)) for x, y in pairs]))


def _duckdb_parts(site: CallContext, number: Expr) -> tuple[Tree, Tree]:
    """Returns the whole part and the fraction."""
    whole = site.typed(site.sql("trunc(:x)", x=number), decimal(MAX_PRECISION))
    return whole, site.typed(site.sql(":x % 1", x=number), decimal(MAX_PRECISION, number.type.scale))


def quotient(site: CallContext) -> Tree:
    """Cut off one digit past the result's scale, and then rounded, which rounds the exact quotient."""
    a, b = site.args
    places = site.type.scale + 1
    last_place = f"0.{'1'.zfill(places)}"
    if site.on == "postgres":
        return site.typed(site.sql(f"div(:a * 1e{places}, :b) * {last_place}", b=loosely(site, b)))
    if site.on == "mysql":
        require(places + b.type.scale <= 30, "it would need more than 30 decimal places on the way", _SHORTER)
        long = site.sql(f"CAST(:a AS DECIMAL(65, {max(places, a.type.scale)}))", a=loosely(site, a))
        return site.typed(site.sql(f"TRUNCATE(:a / :b, {places})", a=long, b=loosely(site, b)))
    require(site.on == "duckdb", "it does not divide decimals to Spark's number of places", "a cast to double")
    nudge_places = max(a.type.scale + 1, places + b.type.scale)
    if whole_digits(a.type) + nudge_places < MAX_PRECISION:
        # Its own division rounds a half to the even digit, so the dividend is first moved just off any half.
        wide = decimal(whole_digits(a.type) + nudge_places, nudge_places)
        nudge = f"CAST('0.{'1'.zfill(nudge_places)}' AS DECIMAL({wide.precision}, {wide.scale}))"
        dividend = site.typed(site.sql(f":a + CASE WHEN :a < 0 THEN -{nudge} ELSE {nudge} END"), wide)
        return site.typed(site.sql(f"decimal_division(:dividend, :b, {site.type.scale})", dividend=dividend))
    return _duckdb_long_quotient(site)


def _duckdb_long_quotient(site: CallContext) -> Tree:
    """In 128-bit integers: at once where the shifted dividend fits, and otherwise a digit at a time."""
    a, b = site.args
    scale = site.type.scale
    shift = scale - a.type.scale + b.type.scale
    require(0 < scale < MAX_PRECISION and 0 <= shift < MAX_PRECISION, _LONG, _SHORTER)
    # Each of these lists holds a quotient, its remainder and the divisor.
    at_once = f"[:a * {10**shift} // :b, :a * {10**shift} % :b, :b]"
    step = "[s[1] * 10 + s[2] * 10 // s[3], s[2] * 10 % s[3], s[3]]"
    by_steps = f"list_reduce(list_resize([[:a // :b, :a % :b, :b]], {shift + 1}), lambda s, t: {step})"
    divided = f"CASE WHEN abs(:a) < {10 ** (MAX_PRECISION - 1 - shift)} THEN {at_once} ELSE {by_steps} END"
    rounded = "q[1] + CASE WHEN abs(q[2]) >= abs(q[3]) - abs(q[2]) THEN sign(q[2]) * sign(q[3]) ELSE 0 END"
    digits = f"CAST(list_transform([{divided}], lambda q: {rounded})[1] AS DECIMAL(38, 0))"
    return site.typed(site.sql(f"{digits} * 0.{'1'.zfill(scale)}", a=_unscaled(site, a), b=_unscaled(site, b)))


def _unscaled(site: CallContext, expr: Expr) -> Tree:
    """The digits of a decimal as DuckDB's 128-bit integer."""
    type = expr.type
    if isinstance(expr, Literal) and expr.value is not None:
        return site.sql("CAST(:digits AS HUGEINT)", digits=f"{expr.value:.{type.scale}f}".replace(".", ""))
    if type.scale == 0:
        return site.sql("CAST(:value AS HUGEINT)", value=loosely(site, expr))
    if type.precision + type.scale <= _DUCKDB_NARROW:
        return site.sql(f"CAST(CAST(:value * {10**type.scale} AS BIGINT) AS HUGEINT)", value=expr)
    if type.precision + type.scale <= MAX_PRECISION:
        return site.sql(f"CAST(CAST(:value AS DECIMAL(38, {type.scale})) * {10**type.scale} AS HUGEINT)", value=expr)
    return site.sql("CAST(replace(CAST(:value AS TEXT), '.', '') AS HUGEINT)", value=expr)


def sqlite_sum(site: CallContext) -> Tree:
    """Summed as 64-bit integers, which raise if they overflow, and given as the text that a long decimal is there."""
    scale = site.type.scale
    total = site.gather(f"SUM(CAST(ROUND(:value * 1e{scale}) AS INTEGER))")
    if site.type.precision <= 15:
        return site.sql(f":total / 1e{scale}", total=total)
    fraction = f" || printf('.%0{scale}d', abs(:total) % {10**scale})" * (scale > 0)
    return site.sql(f"CASE WHEN :total < 0 THEN '-' ELSE '' END || (abs(:total) / {10**scale}){fraction}", total=total)
