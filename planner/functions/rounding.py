"""Rounding. Spark rounds a double as it is printed, so that 2.675 becomes 2.68, and a half away from zero."""

from collections.abc import Callable
from decimal import Decimal

from planner.diagnostics import Problem
from planner.expressions.coercion import as_decimal, cast, literal, whole_digits
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import Family, call, require
from planner.functions.mathematics import needs_math
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, DOUBLE, MAX_PRECISION, Kind, decimal

define = Family("Rounding")


def _typed_round(name: str) -> Callable[[Expr, Expr], Expr]:
    def typed(value: Expr, places: Expr) -> Expr:
        if not isinstance(places, Literal) or places.value is None:
            raise Problem(f"the places of {name} must be a constant")
        type = value.type
        if type.kind is Kind.DECIMAL:
            scale = max(0, min(type.scale, places.value))
            type = decimal(min(MAX_PRECISION, max(whole_digits(type), -places.value) + 1 + scale), scale)
        return Call(name, (value, places), type)

    return typed


def _round(site: CallContext) -> Tree | Expr:
    value, places = site["value"], site.constant("places")
    require(abs(places) <= 18, "it rounds to at most 18 places")
    if value.type.is_floating:
        return _floating(site, places)
    if places >= value.type.scale:
        return cast(value, site.type)
    if site.name == "bround":  # a half after an even digit goes toward zero
        half = Decimal(5).scaleb(-places - 1)
        inward = "round(if(value < 0, value + half, value - half), places)"
        text = f"if(abs(value % period) = half, {inward}, round(value, places))"
        return cast(site.spark(text, half=literal(half), period=literal(half * 4)), site.type)
    if places >= 0:
        return cast(value, site.type)
    if value.type.is_integral and value.type != BIGINT:
        text = "(cast(value AS bigint) + if(value < 0, -half, half)) div unit * unit"
        return cast(site.spark(text, half=literal(10**-places // 2), unit=literal(10**-places)), site.type)
    require(site.on != "sqlite", "it does not round to tens")
    wide = decimal(min(MAX_PRECISION, as_decimal(value.type).precision + 1), value.type.scale)
    rounded = site.sql(f"ROUND(:x, {places})", x=site.typed(value, wide))
    whole = decimal(min(MAX_PRECISION, whole_digits(wide) + 1))
    return cast(site.expr(site.typed(rounded, whole), whole), site.type)


def _floating(site: CallContext, places: int) -> Tree:
    """The half between two results comes from one correct division, so it is the double that prints as it."""
    require(site.on != "oracle" and site.type == DOUBLE, f"it rounds a {site.type} otherwise than Spark")
    needs_math(site)
    unit = "1" if places == 0 else f"1e{abs(places)}"
    unit = f"CAST({unit} AS DOUBLE PRECISION)" if site.on == "postgres" else unit
    up, down = (f" * {unit}", f" / {unit}") if places > 0 else (f" / {unit}", f" * {unit}") if places else ("", "")
    whole = f"FLOOR(ABS(:value){up})"
    half = f"({whole} + 0.5){down}"
    goes_up = f"ABS(:value) >= {half}"
    if site.name == "bround":
        goes_up = f"ABS(:value) > {half} OR (ABS(:value) = {half} AND FLOOR({whole} / 2) * 2 <> {whole})"
    rounded = f"({whole} + CASE WHEN {goes_up} THEN 1 ELSE 0 END){down}"
    signed = f"CASE WHEN :value < 0 THEN -1 ELSE 1 END * {rounded} + 0"  # adding zero turns -0.0 into 0.0
    return site.sql(f"CASE WHEN ABS(:value) < 4e{15 - places} THEN {signed} ELSE :value END")


def _typed_whole(name: str) -> Callable[[Expr], Expr]:
    def typed(value: Expr) -> Expr:
        if value.type.kind is Kind.DECIMAL:
            return Call(name, (value,), decimal(whole_digits(value.type) + 1)) if value.type.scale else value
        return cast(value, BIGINT) if value.type.is_integral else Call(name, (cast(value, DOUBLE),), BIGINT)

    return typed


def _whole(site: CallContext) -> Tree | Expr:
    needs_math(site)
    tree = site.sql(f"{site.name.upper()}(:value)")
    if site.type != BIGINT:
        return site.typed(tree)
    return site.spark(
        "cast(nanvl(whole, 0) AS bigint)" if site.on in ("duckdb", "postgres") else "bigint(whole)",
        whole=site.expr(tree, DOUBLE),
    )


for _name, _words in {"round": "away from zero", "bround": "to the even digit"}.items():
    define(
        f"{_name}(value: numeric, places: int = 0) -> varies",
        f"Rounded to that many places, a half {_words}.",
        example="{}(amount, 1)",
        typed=_typed_round(_name),
        raises=lambda node: not node.type.is_floating and getattr(node.args[1], "value", 0) < 0,
        sql=_round,
        oracle=_round,
    )
for _name, _aliases, _words in (("floor", "", "down"), ("ceil", "ceiling", "up")):
    define(
        f"{_name}(value: numeric) -> varies",
        f"Rounded {_words} to a whole number.",
        aliases=_aliases,
        typed=_typed_whole(_name),
        raises=lambda node: node.type == BIGINT,
        partial=True,
        sql=_whole,
        oracle=_whole,
    )
define(
    "rint(value: double) -> double",
    "Rounded to a whole number, a half to the even one.",
    sql=lambda site: call("bround", site["value"]),
)
