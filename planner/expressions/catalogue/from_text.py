"""Spark's casts from string. Its grammar is checked first, since each engine takes, and refuses, other spellings."""

from planner.engines import Refusal
from planner.expressions.catalogue.entry import require
from planner.expressions.coercion import whole_digits
from planner.expressions.folding import FALSE_WORDS, TRUE_WORDS, integer_range
from planner.expressions.nodes import Call, Expr
from planner.expressions.sql.matching import BLANKS, captured, matches
from planner.expressions.sql.site import Site
from planner.expressions.sql.templates import Tree
from planner.types import BINARY, BOOLEAN, DATE, TIMESTAMP, Kind, decimal

_SPACES = r"[\x01- ]*"
_MANTISSA = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_LEAP_YEAR = "(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)"
# Only days that exist, so that the engine's own cast cannot fail.
DAY = (
    "(?:[0-9]{4}-(?:(?:0?[1-9]|1[0-2])-(?:0?[1-9]|1[0-9]|2[0-8])|(?:0?[13-9]|1[0-2])-(?:29|30)|(?:0?[13578]|1[02])-31)"
    f"|{_LEAP_YEAR}-0?2-29)"
)
_MONTH = "[0-9]{4}(?:-(?:0?[1-9]|1[0-2]))?"
_SQLITE_BLANKS = "".join(map(chr, (*range(1, 33), 127)))


def from_text(site: Site) -> Tree | Expr:
    if site.type == BINARY:
        templates = {"duckdb": "encode(:value)", "postgres": "convert_to(:value, 'UTF8')"}
        return site.sql(templates[site.on]) if site.on in templates else site.typed(site["value"])
    require(site.on != "oracle", "it reads text by the session's language")
    return or_failure(site, _or_null(site), site["value"], str(site.type))


def or_failure(site: Site, result: Tree, text: Expr, what: str) -> Tree:
    """The strict twin of a `try_` function, which raises where that gives null."""
    if site.node.function.startswith("try_"):
        return result
    template = f"CASE WHEN :text IS NOT NULL THEN COALESCE(:result, FAIL('not a valid {what}: ', :text)) END"
    return site.sql(template, text=text, result=result)


def _or_null(site: Site) -> Tree:
    if site.type.is_integral:
        return _integer(site)
    if site.type == BOOLEAN:
        return _boolean(site)
    require(site.on != "sqlite", "it has no regular expressions to check the text with")
    if site.type.kind is Kind.DECIMAL:
        return _decimal(site)
    if site.type.is_floating:
        return _floating(site)
    if site.type == DATE:
        return _date(site)
    if site.type.is_temporal and site.on == "duckdb":
        return _timestamp(site)
    raise Refusal(f"it does not read all the spellings of a {site.type} that Spark does", "to_timestamp with a format")


def _sqlite_trimmed(site: Site) -> Tree:
    return site.sql(f"trim(:value, char({', '.join(str(ord(blank)) for blank in _SQLITE_BLANKS)}))")


def _integer(site: Site) -> Tree:
    low, high = integer_range(site.type)
    if site.on == "sqlite":
        digits = ":text GLOB '[-+0-9]*' AND :text GLOB '*[0-9]' AND NOT :text GLOB '?*[^0-9]*'"
        fits = f"typeof(:text + 0) = 'integer' AND :text + 0 BETWEEN {low} AND {high}"
        return site.sql(f"CASE WHEN {digits} AND {fits} THEN :text + 0 END", text=_sqlite_trimmed(site))
    text = captured(site, site["value"], f"{BLANKS}([+-]?0*[0-9]{{1,19}}){BLANKS}")
    if site.on == "duckdb":
        return site.typed(text, lenient=True)
    wide = site.expr(site.typed(text, decimal(19)), decimal(19))
    return site.tree(Call("try_cast", (wide,), site.type))


def _boolean(site: Site) -> Tree:
    """Spelt out in both cases, since lowering would also turn the Kelvin sign and the like into ASCII."""
    if site.on == "sqlite":
        template = "CASE WHEN lower(:text) IN (:yes) THEN 1 WHEN lower(:text) IN (:no) THEN 0 END"
        return site.sql(template, text=_sqlite_trimmed(site), yes=TRUE_WORDS, no=FALSE_WORDS)
    yes, no = (
        matches(site, site["value"], f"{BLANKS}{any_case(*words)}{BLANKS}") for words in (TRUE_WORDS, FALSE_WORDS)
    )
    return site.sql("CASE WHEN :yes THEN TRUE WHEN :no THEN FALSE END", yes=yes, no=no)


def any_case(*words: str) -> str:
    spelt = ("".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in word.lower()) for word in words)
    return f"(?:{'|'.join(spelt)})"


def _decimal(site: Site) -> Tree:
    text = captured(site, site["value"], f"{_SPACES}({_MANTISSA}(?:[eE](?:-?|\\+)0*[0-9]{{1,2}})?){_SPACES}")
    if site.on == "duckdb":
        return site.typed(text, lenient=True)
    limit = f"{'9' * whole_digits(site.type) or '0'}.{'9' * site.type.scale}5"
    if site.on == "postgres":
        number = site.sql("CAST(:text AS DECIMAL)", text=text)
        return site.sql(f"CASE WHEN abs(:x) < {limit} THEN :result END", x=number, result=site.typed(number))
    require(site.type.scale < 20, "it would need more than 65 digits on the way")
    rounded = site.sql(f"CAST(:text AS DECIMAL(65, {site.type.scale}))", text=text)
    fits = f"CASE WHEN ABS(CAST(:text AS DOUBLE)) < 1e40 THEN ABS(:x) < {limit} END"
    return site.sql(f"CASE WHEN {fits} THEN :result END", text=text, x=rounded, result=site.typed(text))


def _floating(site: Site) -> Tree:
    require(site.on != "mysql", "it has no NaN or infinity, which the text may spell", "a cast to a decimal")
    number = captured(site, site["value"], f"{_SPACES}({_MANTISSA}(?:[eE][+-]?[0-9]+)?)[dDfF]?{_SPACES}")
    words = f"[+-]?(?:{any_case('inf', 'infinity')}|NaN)|{any_case('nan')}"
    special = site.typed(captured(site, site["value"], f"{_SPACES}({words}){_SPACES}"))
    huge = site.typed(site.sql("CASE WHEN :text LIKE '-%' THEN '-Infinity' ELSE 'Infinity' END", text=number))
    if site.on == "duckdb":
        template = "CASE WHEN :text IS NULL THEN :special ELSE coalesce(:result, :huge) END"
        return site.sql(template, text=number, special=special, result=site.typed(number, lenient=True), huge=huge)
    largest, least = (
        ("1.7976931348623158e308", "2.5e-324") if site.type.kind is Kind.DOUBLE else ("3.4028235e38", "8e-46")
    )
    size = "abs(CAST(:text AS DECIMAL))"
    template = f"CASE WHEN :text IS NULL THEN :special WHEN {size} > {largest} THEN :huge WHEN {size} < {least} THEN 0 ELSE :result END"
    return site.sql(template, text=number, special=special, result=site.typed(number), huge=huge)


def _date(site: Site) -> Tree:
    """Spark takes 2024, 2024-3 and 2024-3-5, and ignores whatever follows a whole date after a blank or a T."""
    value, lenient = site["value"], site.node.function.startswith("try_")
    if site.on == "duckdb":
        parts = r"([+-]?[0-9]{4,7})(?:-([0-9]{1,2})(?:-([0-9]{1,2})(?:[ T].*)?)?)?"
        return site.sql(
            f"coalesce(CASE WHEN length(:value) = 10 AND :plain THEN TRY_CAST(:value AS DATE) END, {_DUCKDB_DATE})",
            plain=matches(site, value, "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"),
            pattern=rf"(?s)^{BLANKS}{parts}{BLANKS}\z",
        )
    require(
        site.on == "postgres" or not lenient, "it has no years past 9999, which Spark reads in text such as '45123'"
    )
    long = "[0-9]{0,3}" if site.on == "postgres" else ""
    day = captured(site, value, f"{BLANKS}\\+?({long}{DAY})(?:[ T].*|{BLANKS})")
    month = captured(site, value, f"{BLANKS}\\+?({long}{_MONTH}){BLANKS}")
    first = "substring(:month || '-1-1', '^[0-9]+-[0-9]+-[0-9]+')"
    first = first if site.on == "postgres" else "SUBSTRING_INDEX(CONCAT(:month, '-1-1'), '-', 3)"
    return site.typed(site.sql(f"COALESCE(:day, {first})", day=day, month=month))


def _part(group: int, default: int) -> str:
    return f"coalesce(TRY_CAST(regexp_extract(:value, :pattern, {group}) AS INT), {default})"


_DUCKDB_DATE = f"TRY(make_date(TRY_CAST(regexp_extract(:value, :pattern, 1) AS INT), {_part(2, 1)}, {_part(3, 1)}))"


def _timestamp(site: Site) -> Tree:
    """A zone may follow the seconds. A timestamp_ntz ignores it, if it is a zone."""
    clock = r"(?:[ T]([01]?[0-9]|2[0-3])(?::([0-5]?[0-9])(?::([0-5]?[0-9])(?:\.([0-9]*))? *([A-Za-z+-].*?)?)?)?)?"
    pattern = rf"(?s)^{BLANKS}([+-]?[0-9]{{4,6}})(?:-([0-9]{{1,2}})(?:-([0-9]{{1,2}}){clock})?)?{BLANKS}\z"
    seconds = f"({_part(4, 0)} * 60 + {_part(5, 0)}) * 60 + {_part(6, 0)}"
    fraction = "CAST(rpad(regexp_extract(:value, :pattern, 7), 6, '0') AS INT)"
    local = site.sql(
        f"TRY({_DUCKDB_DATE} + to_seconds({seconds}) + to_microseconds({fraction}))",
        pattern=pattern,
    )
    zone = site.sql("regexp_extract(:value, :pattern, 8)", pattern=pattern)
    offset = r"^(?:Z|(?:UTC|GMT|UT)?(?:([+-])(?:([01]?[0-9])(?::([0-5]?[0-9]))?|([01][0-9]):?([0-5][0-9])))?)$"
    minutes = " + ".join(
        f"coalesce(TRY_CAST(regexp_extract(z, :offset, {group}) AS INT), 0) * {size}"
        for group, size in ((2, 60), (3, 1), (4, 60), (5, 1))
    )
    by_offset = f"CASE WHEN {minutes} <= 1080 THEN t - to_minutes(({minutes}) * if(contains(z, '-'), -1, 1)) END"
    instant = f"CASE WHEN regexp_matches(z, :offset) THEN {by_offset} ELSE TRY({from_zone('t', 'z')}) END"
    result = instant if site.type == TIMESTAMP else f"CASE WHEN {instant} IS NOT NULL THEN t END"
    general = f"list_transform([:local], lambda t: list_transform([:zone], lambda z: {result})[1])[1]"
    if site.type == TIMESTAMP:  # Spark gives a bare time today's date
        time_only = matches(site, site["value"], f"{BLANKS}(?:T[0-9]{{1,2}}|T?[0-9]{{1,2}}:[0-9].*){BLANKS}")
        general = f"CASE WHEN :time_only THEN FAIL('a time without a date: ', :value) ELSE {general} END"
    else:
        time_only = site.tree(False)
    plain = matches(
        site, site["value"], r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}([ T]([01][0-9]|2[0-3])(:[0-5][0-9]){2}(\.[0-9]{1,6})?)?"
    )
    template = f"CASE WHEN :plain THEN TRY_CAST(:value AS TIMESTAMP) ELSE {general} END"
    return site.typed(site.sql(template, plain=plain, local=local, zone=zone, offset=offset, time_only=time_only))


def from_zone(clock: str, zone: str) -> str:
    """A template for the UTC reading of a local one. Of an hour that comes twice Spark takes the first."""
    late = f"timezone('UTC', timezone({zone}, {clock}))"
    day = "INTERVAL '1 day'"
    early = f"timezone('UTC', timezone({zone}, {clock} - {day})) + {day}"
    return f"CASE WHEN timezone({zone}, timezone('UTC', {early})) = {clock} THEN {early} ELSE {late} END"
