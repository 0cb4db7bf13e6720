"""Spark's casts from string. Its grammar is checked first, since each engine takes, and refuses, other spellings."""

import re

from planner.expressions.coercion import whole_digits
from planner.expressions.folding import FALSE_WORDS, TRUE_WORDS
from planner.expressions.nodes import Call, Expr, Literal
from planner.functions.entry import require
from planner.sql.dialect import Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.matching import BLANKS, captured, matches
from planner.sql.expressions.templates import Tree
from planner.types import BINARY, BOOLEAN, DATE, TIMESTAMP, Kind, decimal, integer_range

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


def from_text(site: CallContext) -> Tree | Expr:
    if site.type == BINARY:
        templates = {"duckdb": "encode(:value)", "postgres": "convert_to(:value, 'UTF8')"}
        return site.sql(templates[site.on]) if site.on in templates else site.typed(site["value"])
    require(site.on != "oracle", "it reads text by the session's language")
    general = or_failure(site, _or_null(site), site["value"], str(site.type))
    if site.on == "sqlite" or isinstance(site["value"], Literal) or not (plain := _plain_spelling(site)):
        return general
    template = "CASE WHEN :is_plain THEN :own ELSE :general END"
    return site.sql(
        template, is_plain=matches(site, site["value"], plain), own=site.typed(site["value"]), general=general
    )


def _plain_spelling(site: CallContext) -> str | None:
    """Most text is in a form that the engine's own cast reads as Spark does, many times faster."""
    type = site.type
    if type.is_integral:
        return f"-?[0-9]{{1,{whole_digits(type) - 1}}}"
    if type.kind is Kind.DECIMAL and whole_digits(type) > 1:
        return rf"-?[0-9]{{1,{whole_digits(type) - 1}}}(?:\.[0-9]{{1,18}})?"
    if type.is_floating:
        return r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?"
    return DAY if type == DATE and site.on != "duckdb" else None


def or_failure(site: CallContext, result: Tree, text: Expr, what: str) -> Tree:
    """The strict twin of a `try_` function, which raises where that gives null."""
    if site.name.startswith("try_"):
        return result
    template = f"CASE WHEN :text IS NOT NULL THEN COALESCE(:result, FAIL('not a valid {what}: ', :text)) END"
    return site.sql(template, text=text, result=result)


def _or_null(site: CallContext) -> Tree:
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


def _sqlite_trimmed(site: CallContext) -> Tree:
    return site.sql(f"trim(:value, char({', '.join(str(ord(blank)) for blank in _SQLITE_BLANKS)}))")


def _integer(site: CallContext) -> Tree:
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


def _boolean(site: CallContext) -> Tree:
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


def _with_ascii_digits(site: CallContext) -> Tree:
    """Java reads a decimal in the digits of any script."""
    require(site.on != "mysql", "it reads only ASCII digits, and Spark those of any script")
    digits = "".join(filter(str.isdecimal, map(chr, range(0x600, 0x10000))))
    translated = f"translate(:value, :digits, repeat('0123456789', {len(digits) // 10}))"
    size = "strlen" if site.on == "duckdb" else "octet_length"
    return site.sql(f"CASE WHEN {size}(:value) = length(:value) THEN :value ELSE {translated} END", digits=digits)


def _decimal(site: CallContext) -> Tree:
    text = captured(site, _with_ascii_digits(site), f"{_SPACES}({_MANTISSA}(?:[eE](?:-?|\\+)0*[0-9]{{1,2}})?){_SPACES}")
    if site.on == "duckdb":  # which checks the digits before it applies the exponent
        return site.typed(site.typed(text, decimal(38, site.type.scale), lenient=True), lenient=True)
    limit = f"{'9' * whole_digits(site.type) or '0'}.{'9' * site.type.scale}5"
    number = site.sql("CAST(:text AS DECIMAL)", text=text)
    return site.sql(f"CASE WHEN abs(:x) < {limit} THEN :result END", x=number, result=site.typed(number))


def _floating(site: CallContext) -> Tree:
    require(site.on != "mysql", "it has no NaN or infinity, which the text may spell")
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
    beyond = f"WHEN {size} > {largest} THEN :huge WHEN {size} < {least} THEN 0"
    template = f"CASE WHEN :text IS NULL THEN :special {beyond} ELSE :result END"
    return site.sql(template, text=number, special=special, result=site.typed(number), huge=huge)


def _date(site: CallContext) -> Tree:
    """Spark takes 2024, 2024-3 and 2024-3-5, and ignores whatever follows a whole date after a blank or a T."""
    value, lenient = site["value"], site.name.startswith("try_")
    if site.on == "duckdb":
        parts = r"([+-]?[0-9]{4,7})(?:-([0-9]{1,2})(?:-([0-9]{1,2})(?:[ T].*)?)?)?"
        return site.sql(
            "CASE WHEN :plain THEN TRY_CAST(:value AS DATE) ELSE :general END",
            plain=matches(site, value, "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}"),
            general=_with_groups(site, site.tree(value), rf"(?s)^{BLANKS}{parts}{BLANKS}\z", _DUCKDB_DATE),
        )
    require(site.on == "postgres" or not lenient, "it has no years past 9999, which Spark reads in '45123'")
    long = "[0-9]{0,3}" if site.on == "postgres" else ""
    day = captured(site, value, f"{BLANKS}\\+?({long}{DAY})(?:[ T].*|{BLANKS})")
    month = captured(site, value, f"{BLANKS}\\+?({long}{_MONTH}){BLANKS}")
    first = "substring(:month || '-1-1', '^[0-9]+-[0-9]+-[0-9]+')"
    first = first if site.on == "postgres" else "SUBSTRING_INDEX(CONCAT(:month, '-1-1'), '-', 3)"
    result = site.typed(site.sql(f"COALESCE(:day, {first})", day=day, month=month))
    if not lenient:
        return result
    before_1 = matches(site, value, f"{BLANKS}-{long}(?:{DAY}(?:[ T].*)?|{_MONTH}){BLANKS}")
    return site.sql(
        "COALESCE(:result, CASE WHEN :early THEN FAIL('a year before 1: ', :value) END)", result=result, early=before_1
    )


def _with_groups(site: CallContext, text: Tree, pattern: str, template: str, **holes: str) -> Tree:
    """A template for DuckDB in which p['g1'], p['g2'] ... are the groups of the pattern."""
    names = [f"g{number}" for number in range(1, len(re.findall(r"\((?!\?)", pattern)) + 1)]
    groups = f"regexp_extract(:text, :pattern, {names})"
    return site.sql(f"list_transform([{groups}], lambda p: {template})[1]", text=text, pattern=pattern, **holes)


def _part(group: int, default: int) -> str:
    return f"coalesce(TRY_CAST(p['g{group}'] AS INT), {default})"


_ZONE = "p['g8']"
_DUCKDB_DATE = f"TRY(make_date(TRY_CAST(p['g1'] AS INT), {_part(2, 1)}, {_part(3, 1)}))"


def _timestamp(site: CallContext) -> Tree:
    """A zone may follow the seconds. A timestamp_ntz ignores it, if it is a zone."""
    value = site.tree(site["value"])
    if site.type == TIMESTAMP:  # Spark gives a bare time today's date
        time_only = rf"^{BLANKS}(?:T([0-9])|([0-9]{{1,2}}:))"
        value = site.sql(r"regexp_replace(:value, :time, CAST(today() AS TEXT) || ' \1\2')", time=time_only)
    clock = r"(?:[ T]([01]?[0-9]|2[0-3])(?::([0-5]?[0-9])(?::([0-5]?[0-9])(?:\.([0-9]*))? *([A-Za-z+-].*?)?)?)?)?"
    pattern = rf"(?s)^{BLANKS}([+-]?[0-9]{{4,6}})(?:-([0-9]{{1,2}})(?:-([0-9]{{1,2}}){clock})?)?{BLANKS}\z"
    seconds = f"({_part(4, 0)} * 60 + {_part(5, 0)}) * 60 + {_part(6, 0)}"
    micros = f"CAST({seconds} AS BIGINT) * 1000000 + CAST(rpad(p['g7'], 6, '0') AS INT)"
    offset = r"^(?:Z|(?:UTC|GMT|UT)?(?:([+-])(?:([01]?[0-9])(?::([0-5]?[0-9]))?|([01][0-9]):?([0-5][0-9])))?)$"
    minutes = " + ".join(
        f"coalesce(TRY_CAST(regexp_extract(p['g8'], :offset, {group}) AS INT), 0) * {size}"
        for group, size in ((2, 60), (3, 1), (4, 60), (5, 1))
    )
    by_offset = f"CASE WHEN {minutes} <= 1080 THEN t - to_minutes(({minutes}) * if(contains(p['g8'], '-'), -1, 1)) END"
    is_name = f"regexp_matches({_ZONE}, '^[A-Z]{{3}}$|^(US|[A-Z][a-z]+)/[A-Z]')"
    by_name = f"CASE WHEN {is_name} THEN TRY({from_zone('t', _ZONE)}) END"
    instant = f"CASE WHEN regexp_matches(p['g8'], :offset) THEN {by_offset} ELSE {by_name} END"
    result = instant if site.type == TIMESTAMP else f"CASE WHEN {instant} IS NOT NULL THEN t END"
    local = f"TRY({_DUCKDB_DATE} + to_microseconds({micros}))"
    general = _with_groups(site, value, pattern, f"list_transform([{local}], lambda t: {result})[1]", offset=offset)
    plain = r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}([ T]([01][0-9]|2[0-3])(:[0-5][0-9]){2}(\.[0-9]{1,6})?)?"
    template = "CASE WHEN :plain THEN TRY_CAST(:value AS TIMESTAMP) ELSE :general END"
    return site.typed(site.sql(template, plain=matches(site, site["value"], plain), general=general))


def from_zone(clock: str, zone: str) -> str:
    """A template for the UTC reading of a local one. Of an hour that comes twice Spark takes the first."""
    late = f"timezone('UTC', timezone({zone}, {clock}))"
    day = "INTERVAL '1 day'"
    early = f"timezone('UTC', timezone({zone}, {clock} - {day})) + {day}"
    return f"CASE WHEN timezone({zone}, timezone('UTC', {early})) = {clock} THEN {early} ELSE {late} END"
