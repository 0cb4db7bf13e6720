"""Values as the text that Spark's cast to string gives."""

from planner.expressions.coercion import cast
from planner.expressions.nodes import Expr
from planner.functions.entry import require
from planner.sql.dialect import Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.templates import Tree
from planner.types import BOOLEAN, DATE, DOUBLE, INT, STRING, TIMESTAMP_NTZ, Kind

# PostgreSQL's session prints in ISO style. Its to_char would give null for infinity, and drop the BC of a year.
_DATES = {
    "sqlite": ":value",
    "oracle": "TO_CHAR(:value, 'YYYY-MM-DD')",
}
_TIMESTAMPS = {
    "duckdb": "CAST(:value AS TEXT)",
    "postgres": "CAST(:value AS TEXT)",
    "mysql": "REGEXP_REPLACE(DATE_FORMAT(:value, '%Y-%m-%d %H:%i:%s.%f'), '[.]?0{1,6}$', '')",
    "sqlite": "rtrim(rtrim(:value, '0'), '.')",
    "oracle": "RTRIM(RTRIM(TO_CHAR(:value, 'YYYY-MM-DD HH24:MI:SS.FF6'), '0'), '.')",
}


def to_text(site: CallContext) -> Tree | Expr:
    value = site["value"]
    source = value.type
    if source == BOOLEAN:
        return site.spark("CASE WHEN value THEN 'true' WHEN NOT value THEN 'false' END")
    if source.is_integral:
        return site.sql("TO_CHAR(:value)") if site.on == "oracle" else site.typed(value)
    if source == DATE:
        return site.sql(_DATES[site.on]) if site.on in _DATES else site.typed(value)
    if source.is_temporal:
        return site.sql(_TIMESTAMPS[site.on], value=cast(value, TIMESTAMP_NTZ))
    require(site.on != "oracle", f"it prints a {source} by the session's language")
    if source.kind is Kind.DECIMAL:
        return _decimal(site)
    if source == DOUBLE and site.on != "sqlite":
        return _floating(site)
    raise Refusal(f"it prints {source} otherwise than Spark")


def _decimal(site: CallContext) -> Tree:
    type = site["value"].type
    if site.on == "sqlite":
        return site.sql(f"CASE WHEN :value IS NOT NULL THEN printf('%.{type.scale}f', :value + 0.0) END")
    text = site.typed(site.typed(site["value"], type))
    if site.on == "duckdb" and type.scale == type.precision:  # it prints .5
        return site.sql("replace(:text, '.', '0.')", text=text)
    return text


def _floating(site: CallContext) -> Expr:
    """The engine's shortest digits in Java's layout: 1.0, 0.001, 1.0E7, 1.5E-4."""
    text = site.expr(site.typed(site["value"]), STRING)
    mantissa = site.spark("split_part(text, 'e', 1)", text=text)
    unsigned = site.spark("replace(replace(mantissa, '-'), '.')", mantissa=mantissa)
    stripped = site.spark("ltrim('0', unsigned)", unsigned=unsigned)
    digits = site.spark("rtrim('0', stripped)", stripped=stripped)
    power = site.tree(site.spark("coalesce(nullif(split_part(text, 'e', 2), ''), '0')", text=text))
    exponent = site.sql(
        ":power + :whole - 1 - (:unsigned - :stripped)",
        power=site.typed(power, INT),
        whole=site.spark("length(split_part(replace(mantissa, '-'), '.', 1))", mantissa=mantissa),
        unsigned=site.spark("length(unsigned)", unsigned=unsigned),
        stripped=site.spark("length(stripped)", stripped=stripped),
    )
    special = "WHEN isnan(x) THEN 'NaN' WHEN x = double('inf') THEN 'Infinity' WHEN x = double('-inf') THEN '-Infinity'"
    return site.spark(
        f"""CASE {special if site.on != "mysql" else ""}
            WHEN x = 0 OR (abs(x) >= 1e-3 AND abs(x) < 1e7) THEN if(instr(plain, '.') > 0, plain, plain || '.0')
            ELSE if(x < 0, '-', '') || left(digits, 1) || '.' || coalesce(nullif(substr(digits, 2), ''), '0')
                || 'E' || exponent END""",
        x=site["value"],
        plain=text,
        digits=digits,
        exponent=site.expr(exponent, INT),
    )
