"""The functions that compute on, compare and order values that are carried as text. Users cannot call them."""

import re

from planner.expressions.catalogue.entry import As, Family, Form
from planner.expressions.coercion import whole_digits
from planner.expressions.nodes import Expr
from planner.expressions.sql.matching import matches
from planner.expressions.sql.site import Site
from planner.expressions.sql.stored import uncast_number
from planner.expressions.sql.templates import Tree
from planner.types import decimal

define = Family("Carried types")

CLOCK = decimal(18, 9)
SECONDS = decimal(28, 6)

_UNPADDED = "if(instr(value, '.') > 0 AND instr(value, 'e') = 0, rtrim('.', rtrim('0', value)), value)"
# A string is matched whole and kept, so that only the numbers lose the zeros after their last digit.
_JSON_UNPADDED = r"""regexp_replace(value, r'("(?:[^"\\]|\\.)*")|([.][0-9]*[1-9])0+\b|[.]0+\b', '$1$2')"""


def _everywhere(form: Form) -> dict[str, Form]:
    return {"sql": form, "spark": form}


def _as_decimal(site: Site) -> Tree:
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
    name = re.sub(r"[^\w .-]", "?", site.constant("name"))[:64]
    reason = f"column ''{name}'' has a value that is no {type}; declare its type under `schema`"
    failure = f"raise_error('{reason}')".replace("''", "\\'") if site.on == "spark" else f"FAIL('{reason}')"
    return site.sql(f"CASE WHEN :fits THEN :y WHEN :x IS NOT NULL THEN {failure} END", **holes)


def _number_order(site: Site) -> Expr:
    """The count of whole digits comes first. Below zero each digit is mirrored, and a colon sorts after all of them."""
    size = site.spark(f"ltrim('-', {_UNPADDED})")
    digits = site.spark("lpad(string(length(split_part(n, '.', 1))), 6, '0') || replace(n, '.', '')", n=size)
    return site.spark(
        """CASE WHEN value = '-Infinity' THEN '' WHEN value IN ('Infinity', 'NaN') THEN value
            WHEN value LIKE '-%' THEN '0' || translate(digits, '0123456789', '9876543210') || ':'
            ELSE '1' || digits END""",
        digits=digits,
    )


def _seconds(site: Site) -> Tree:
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


define("carried:decimal(value: string, name: string) -> varies", "", raises=True, **_everywhere(_as_decimal))
define("carried:try_decimal(value: string) -> varies", "", nulls="also otherwise", **_everywhere(_as_decimal))
define("carried:unpadded(value: string) -> string", "", **_everywhere(As(_UNPADDED)))
define("carried:number_order(value: string) -> string", "", **_everywhere(_number_order))
define(
    f"carried:clock(value: string) -> {CLOCK}",
    "Without its colons a time is a number, which is ordered as the times are.",
    **_everywhere(lambda site: site.typed(site.spark("replace(value, ':', '')"))),
)
define(f"carried:seconds(value: string) -> {SECONDS}", "", **_everywhere(_seconds))
define("carried:json(value: string) -> string", "", **_everywhere(As(_JSON_UNPADDED)))
define(
    "carried:host(value: string) -> string",
    "The mask of a single host is printed for a cidr, and not for an inet.",
    **_everywhere(As("regexp_replace(value, '^([0-9.]+)/32$|/128$', '$1')")),
)
define(
    "carried:uuid(value: string) -> string",
    "Text is brought to the case in which a uuid is printed.",
    **_everywhere(As("translate(value, 'ABCDEF', 'abcdef')")),
)
