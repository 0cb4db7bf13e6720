"""The functions that compute on, compare and order values that are carried as text. Users cannot call them."""

from planner.expressions.coercion import whole_digits
from planner.expressions.nodes import Expr
from planner.functions.entry import Family, Form, Nulls, Rewrite, require
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.failures import column_in_reason
from planner.sql.expressions.matching import matches
from planner.sql.expressions.stored import uncast_number
from planner.sql.expressions.templates import Tree
from planner.types import decimal

define = Family("Carried types")

CLOCK = decimal(18, 9)
SECONDS = decimal(28, 6)

_UNPADDED = "if(instr(value, '.') > 0 AND instr(value, 'e') = 0, rtrim('.', rtrim('0', value)), value)"
_SQLITE_DIGITS = """printf('%06d', instr(ltrim(:value, '-') || '.', '.') - 1) || replace(ltrim(
    CASE WHEN instr(:value, '.') THEN rtrim(:value, '0') ELSE :value END, '-'), '.', '')"""
_SQLITE_MIRRORED = (
    "replace(" * 10 + _SQLITE_DIGITS + "".join(f", '{at}', '{to}')" for at, to in enumerate("jihgfedcba"))
)
_SQLITE_ORDER = f"""CASE WHEN :value = '-Infinity' THEN '' WHEN :value IN ('Infinity', 'NaN') THEN :value
    WHEN :value LIKE '-%' THEN '0' || {_SQLITE_MIRRORED} || 'z' WHEN :value <> '' THEN '1' || {_SQLITE_DIGITS} END"""
# A string is matched whole and kept, so that only the numbers lose the zeros after their last digit.
_JSON_UNPADDED = r"""regexp_replace(value, r'("(?:[^"\\]|\\.)*")|(?:([.][0-9]*[1-9])0+|[.]0+)([^0-9]|\z)', '$1$2$3')"""


def _as_decimal(site: CallContext) -> Tree:
    """The value is exact in the call's type. Otherwise the strict form raises, and the lenient one gives null."""
    type, whole = site.type, whole_digits(site.type)
    value = uncast_number(site.renderer, site["value"])
    if value is not None:
        fits = site.sql(f"ABS(:x) < 1{'0' * whole} AND :x = ROUND(:x, {type.scale})", x=value)
    else:
        value = site.tree(site["value"])
        pattern = f"-?0*[0-9]{{0,{whole}}}(?:[.][0-9]{{0,{type.scale}}}0*)?"
        is_spark = site.on == "spark"
        fits = site.sql(":x RLIKE :p", x=value, p=f"^{pattern}\\z") if is_spark else matches(site, value, pattern)
    holes = {"fits": fits, "x": value, "y": site.typed(value.copy())}
    if "name" not in site:
        return site.sql("CASE WHEN :fits THEN :y END", **holes)
    reason = f"{column_in_reason(site.constant('name'))} has a value that is no {type}; declare its type under `schema`"
    failure = f"raise_error('{reason}')".replace("''", "\\'") if site.on == "spark" else f"FAIL('{reason}')"
    return site.sql(f"CASE WHEN :fits THEN :y WHEN :x IS NOT NULL THEN {failure} END", **holes)


def _number_order(site: CallContext) -> Tree | Expr:
    """The count of whole digits comes first. Below zero the digits become letters in reverse, and z ends them."""
    if site.on == "sqlite":  # The general form would nest too deep for its parser.
        return site.sql(_SQLITE_ORDER)
    size = site.spark(f"ltrim('-', {_UNPADDED})")
    digits = site.spark("lpad(string(length(split_part(n, '.', 1))), 6, '0') || replace(n, '.', '')", n=size)
    return site.spark(
        """CASE WHEN value = '-Infinity' THEN '' WHEN value IN ('Infinity', 'NaN') THEN value
            WHEN value LIKE '-%' THEN '0' || translate(digits, '0123456789', 'jihgfedcba') || 'z'
            ELSE '1' || digits END""",
        digits=digits,
    )


def _seconds(site: CallContext) -> Tree:
    """PostgreSQL and DuckDB print `1 year 2 mons -3 days +04:05:06`, and count a month as 30 days when they compare."""

    def number(pattern: str) -> Tree:
        found = site.spark(f"regexp_extract(value, '{pattern}', 1)")
        return site.typed(site.sql("COALESCE(NULLIF(:found, ''), '0')", found=found), decimal(18, 6))

    years, months, days = (number(f"(-?[0-9]+) {unit}") for unit in ("year", "mon", "day"))
    hours, minutes, seconds = map(number, ("([0-9]+):", ":([0-9]+):", ":([0-9.]+)$"))
    sign = site.spark("CASE WHEN value RLIKE '-[0-9]+:' THEN -1 WHEN value IS NOT NULL THEN 1 END")
    parts = {"y": years, "m": months, "d": days, "h": hours, "n": minutes, "s": seconds}
    wide = {name: site.typed(part, decimal(20, 6)) for name, part in parts.items()}
    template = ":y * 31104000 + :m * 2592000 + :d * 86400 + :sign * (:h * 3600 + :n * 60 + :s)"
    return site.typed(site.sql(template, sign=sign, **wide))


def _places(site: CallContext) -> Tree:
    mantissa = site.spark("regexp_replace(value, '[eE].*|[^0-9.]', '')")
    digits = site.spark("nullif(length(rtrim('0', replace(m, '.', ''))), 0)", m=mantissa)
    whole = site.spark("length(regexp_extract(value, '^[^0-9.]*([0-9]*)', 1))")
    written = site.spark("regexp_extract(value, '[eE][+]?(-?[0-9]{1,5})', 1)")
    exponent = site.typed(site.sql("COALESCE(NULLIF(:written, ''), '0')", written=written))
    return site.sql(":digits - :whole - :exponent", digits=digits, whole=whole, exponent=exponent)


def _printed(site: CallContext) -> Tree:
    require(site.on != "sqlite", "it prints only 15 digits of a double")
    return site.typed(site["value"])


def _define(signature: str, help: str, form: Form, raises: bool = False, nulls: Nulls = "with arguments") -> None:
    define(f"carried:{signature}", help, raises=raises, nulls=nulls, sql=form, spark=form)


_define("decimal(value: string, name: string) -> varies", "The number, or an error.", _as_decimal, raises=True)
_define("try_decimal(value: string) -> varies", "The number, or null.", _as_decimal, nulls="also otherwise")
_define("unpadded(value: string) -> string", "The text without the zeros that end its fraction.", Rewrite(_UNPADDED))
_define("number_order(value: string) -> string", "A text that is ordered as the number is.", _number_order)
_define(
    f"clock(value: string) -> {CLOCK}",
    "A time without its colons, which is a number that is ordered as the times are.",
    lambda site: site.typed(site.spark("replace(value, ':', '')")),
)
_define(f"seconds(value: string) -> {SECONDS}", "The length of an interval.", _seconds)
_define("json(value: string) -> string", "The JSON without the zeros that end its numbers.", Rewrite(_JSON_UNPADDED))
_define(
    "host(value: string) -> string",
    "The address without the mask of a single host, which is printed for a cidr and not for an inet.",
    Rewrite("regexp_replace(value, '^([0-9.]+)/32$|/128$', '$1')"),
)
_define(
    "lower_hex(value: string) -> string",
    "The text in the case of a uuid.",
    Rewrite("translate(value, 'ABCDEF', 'abcdef')"),
)
_define("places(value: string) -> int", "The place of the last digit that is not 0.", _places, nulls="also otherwise")
_define("printed(value: double) -> string", "The engine's shortest text for a double.", _printed)
define(
    "carried:from_bits(value: string) -> decimal(20,0)",
    "The number that at most 64 bits spell.",
    duckdb="CAST(CAST(lpad(:value, 64, '0') AS BIT) AS UBIGINT)",
    postgres="MOD(CAST(CAST(LPAD(:value, 64, '0') AS BIT(64)) AS BIGINT) + 18446744073709551616, 18446744073709551616)",
    spark="CAST(conv(:value, 2, 10) AS DECIMAL(20, 0))",
)
define(
    "carried:to_bits(value: any, count: int) -> string",
    "The bits of a number that is not negative.",
    duckdb="lpad(bin(CAST(:value AS UBIGINT)), :count, '0')",
    mysql="LPAD(CONV(:value, 10, 2), :count, '0')",
    spark="lpad(conv(CAST(:value AS STRING), 10, 2), :count, '0')",
)
