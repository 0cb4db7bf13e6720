"""Dates and timestamps to and from text, by Spark's patterns such as 'yyyy-MM-dd HH:mm:ss'."""

import re
from collections.abc import Callable
from itertools import groupby

from planner.diagnostics import Problem
from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.expressions.regex import character_class
from planner.functions.entry import Family, Rewrite, call, require
from planner.functions.from_text import DAY, any_case, or_failure
from planner.sql.dialect import Refusal
from planner.sql.expressions.call_context import CallContext
from planner.sql.expressions.matching import matches, rewritten
from planner.sql.expressions.templates import Tree
from planner.types import BIGINT, DATE, STRING, TIMESTAMP, TIMESTAMP_NTZ, DataType

define = Family("Formats")

_PIECE = re.compile(r"(([a-zA-Z])\2*|[\[\]{}#])|'((?:[^']|'')*)'|([^'])|(')", re.S)
_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
_PERCENT = {"yyyy": "%Y", "MM": "%m", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S", "DDD": "%j"}
_NAMES = {"yy": "%y", "MMM": "%b", "EEE": "%a", "hh": "%I", "a": "%p", "SSSSSS": "%f"}
_ORACLE = {"yyyy": "YYYY", "yy": "YY", "MM": "MM", "dd": "DD", "HH": "HH24", "hh": "HH12", "mm": "MI", "ss": "SS"}
_CODES = {
    "duckdb": _PERCENT | _NAMES | {"MMMM": "%B", "EEEE": "%A", "SSS": "%g", "d": "%-d", "M": "%-m", "H": "%-H"},
    "mysql": _PERCENT | _NAMES | {"mm": "%i", "MMMM": "%M", "EEEE": "%W", "d": "%e", "M": "%c", "H": "%k"},
    "sqlite": _PERCENT,
    "postgres": _ORACLE
    | {"MMM": "Mon", "MMMM": "FMMonth", "EEE": "Dy", "EEEE": "FMDay", "a": "AM", "SSS": "MS", "SSSSSS": "US"},
    "oracle": _ORACLE,
}


def _named(number: str, names: list[str]) -> str:
    return f"CASE {number} {' '.join(f'WHEN {at} THEN {name!r}' for at, name in enumerate(names, 1))} END"


_UTC = {"X": "Z", "XX": "Z", "XXX": "Z", "Z": "+0000", "xx": "+0000", "xxx": "+00:00"}
# The letters for which some engine has no code, in Spark SQL.
_COMPUTED = {
    "y": "string(year(moment))",
    "yy": "right(date_format(moment, 'yyyy'), 2)",
    "Q": "string(quarter(moment))",
    "QQ": "'0' || quarter(moment)",
    "QQQ": "'Q' || quarter(moment)",
    "M": "string(month(moment))",
    "MMM": "left(date_format(moment, 'MMMM'), 3)",
    "MMMM": _named("month(moment)", _MONTHS),
    "d": "string(day(moment))",
    "D": "string(dayofyear(moment))",
    "DDD": "lpad(dayofyear(moment), 3, '0')",
    "EEE": "left(date_format(moment, 'EEEE'), 3)",
    "EEEE": _named("dayofweek(moment)", _WEEKDAYS),
    "H": "string(hour(moment))",
    "h": "string((hour(moment) + 11) % 12 + 1)",
    "hh": "lpad((hour(moment) + 11) % 12 + 1, 2, '0')",
    "a": "CASE WHEN hour(moment) < 12 THEN 'AM' WHEN hour(moment) >= 12 THEN 'PM' END",
    **{letters: f"if(moment IS NULL, NULL, '{zone}')" for letters, zone in _UTC.items()},
    "m": "string(minute(moment))",
    "s": "string(second(moment))",
} | {"S" * n: f"left(lpad(pmod(unix_micros(moment), 1000000), 6, '0') || '000', {n})" for n in range(1, 10)}
_SAME = {"E": "EEE", "EE": "EEE", "q": "Q", "qq": "QQ", "L": "M", "LL": "MM"}

# What each letter reads: its place in `yyyy-MM-dd HH:mm:ss.S`, and its digits.
_READS = {
    "yyyy": (0, "[0-9]{4}"),
    "yy": (0, "[0-9]{2}"),
    "MM": (1, "[0-9]{2}"),
    "MMM": (1, any_case(*(month[:3] for month in _MONTHS))),
    "MMMM": (1, any_case(*_MONTHS)),
    "dd": (2, "[0-9]{2}"),
    "HH": (3, "[01][0-9]|2[0-3]"),
    "mm": (4, "[0-5][0-9]"),
    "ss": (5, "[0-5][0-9]"),
    "M": (1, "[0-9]{1,2}"),
    "d": (2, "[0-9]{1,2}"),
    "H": (3, "1?[0-9]|2[0-3]"),
    "m": (4, "[1-5]?[0-9]"),
    "s": (5, "[1-5]?[0-9]"),
} | {"S" * n: (6, f"[0-9]{{1,{n}}}") for n in range(1, 7)}
_FROM_ORACLE = {word: letters for letters, word in _ORACLE.items()} | {
    "RRRR": "yyyy",
    "HH": "hh",
    "DDD": "DDD",
    "Q": "Q",
}
_FROM_ORACLE |= {"FF3": "SSS", "FF6": "SSSSSS", "FF": "SSSSSS", "AM": "a", "PM": "a", "MON": "MMM", "DY": "EEE"}
_FROM_ORACLE |= {"MONTH": "MMMM", "DAY": "EEEE"}
_ORACLE_WORD = re.compile(rf'"[^"]*"|{"|".join(sorted(_FROM_ORACLE, key=len, reverse=True))}|.', re.I | re.S)


def _pieces(pattern: str) -> list[tuple[str, str]]:
    """Each is a run of one letter, or else plain text."""
    return [
        (_SAME.get(letters, letters) or stray, plain or ("" if letters else quoted.replace("''", "'") or "'"))
        for letters, _, quoted, plain, stray in _PIECE.findall(pattern)
    ]


def _is_oracle_pattern(pattern: Expr) -> bool:
    """Whether it has letters that Spark refuses, as Oracle's YYYY, HH24, MI and MON do."""
    text = getattr(pattern, "value", None) or ""
    return any(re.match("[YIiRWwuebcfjlortABCJNPTUn]", letters) for letters, _ in _pieces(text)) or bool(
        re.fullmatch("MON|DY|DAY", text, re.I)
    )


def _checked(pattern: Expr) -> Expr:
    if isinstance(pattern, Literal) and _is_oracle_pattern(pattern):
        words = _ORACLE_WORD.findall(pattern.value)
        spelling = "".join(_FROM_ORACLE.get(word.upper(), word.replace('"', "'")) for word in words)
        spelling = re.sub(r"(?<=[Hh]:)MM", "mm", spelling)
        likely = not _is_oracle_pattern(literal(spelling))
        fix = (
            f"Write '{spelling}'."
            if likely
            else "Spark's patterns look like yyyy-MM-dd HH:mm:ss; put other letters in quotes."
        )
        raise Problem(f"'{pattern.value}' is not one of Spark's date patterns", fix)
    return pattern


def from_oracle(moment: Expr, pattern: Expr) -> Expr:
    """Oracle's TO_CHAR, for a pattern that Spark would refuse. Names take the case of the pattern, and no padding."""
    if not (isinstance(pattern, Literal) and _is_oracle_pattern(pattern)):
        return call("date_format", moment, pattern)
    parts: list[Expr] = []
    for is_upper, words in groupby(_ORACLE_WORD.findall(pattern.value), _case_of_name):
        letters = ""
        for word in words:
            if word.isalpha() and word.upper() not in _FROM_ORACLE:
                raise Problem(f"'{word}' in '{pattern.value}' is no part of a date", 'Put plain text in "quotes".')
            text = word.strip('"').replace("'", "''")
            letters += _FROM_ORACLE.get(word.upper()) or (f"'{text}'" if re.search(r"[^-/:., ]", text) else text)
        part = call("date_format", moment, literal(letters))
        parts.append(call(is_upper, part) if is_upper else part)
    return call("concat", *parts)


def _case_of_name(word: str) -> str:
    is_name = word.upper() in ("MON", "MONTH", "DY", "DAY", "AM", "PM")
    return "upper" if is_name and word.isupper() else "lower" if is_name and word.islower() else ""


def _format(site: CallContext) -> Tree | Expr:
    codes, pieces = _CODES[site.on], _pieces(site.constant("pattern"))
    require(any(letters for letters, _ in pieces), "its pattern has no letters")
    parts: list[Expr] = []
    for is_native, run in groupby(pieces, lambda piece: not piece[0] or piece[0] in codes):
        if is_native:
            parts.append(_natively(site, list(run)))
            continue
        for letters, _ in run:
            require(letters in _COMPUTED and site.on != "oracle", f"it has no form of the pattern letters {letters}")
            parts.append(site.spark(_COMPUTED[letters]))
    return call("concat", *parts)


def _natively(site: CallContext, pieces: list[tuple[str, str]]) -> Expr:
    if not any(letters for letters, _ in pieces):
        return literal("".join(text for _, text in pieces))
    codes = _CODES[site.on]
    if site.on in ("postgres", "oracle"):
        require(not any(set(text) & set('"\\') for _, text in pieces), "its pattern has a quote or a backslash")
        pattern = "".join(
            codes.get(letters) or (f'"{text}"' if text not in "-/:., " else text) for letters, text in pieces
        )
        # Side by side, these codes would read as another.
        pattern = re.sub(r"(?<=DD)(?=D)|(?<=SS)(?=SS)|(?<=MM)(?=S)", '""', pattern)
        return site.expr(site.sql("TO_CHAR(:moment, :pattern)", pattern=pattern), STRING)
    pattern = "".join(codes.get(letters) or text.replace("%", "%%") for letters, text in pieces)
    templates = {"mysql": "DATE_FORMAT(:moment, :pattern)", "sqlite": "strftime(:pattern, substr(:moment, 1, 19))"}
    return site.expr(site.sql(templates.get(site.on, "strftime(:moment, :pattern)"), pattern=pattern), STRING)


def _typed_reader(name: str, type: DataType) -> Callable[..., Expr]:
    def typed(value: Expr, pattern: Expr | None = None) -> Expr:
        if pattern is None or value.type.is_temporal:
            is_number = value.type.is_numeric and type != TIMESTAMP
            return cast(cast(value, STRING) if is_number else value, type, lenient=name.startswith("try_"))
        value, pattern = cast(value, STRING), _checked(pattern)
        return _read_now(value, pattern, type) or Call(name, (value, pattern), type)

    return typed


def _reading(pattern: str, dialect: str) -> tuple[str, str, dict[str, str]]:
    """A regular expression for the pattern, the layout of its groups in ISO order, and the months that it names."""
    pieces = _pieces(pattern)
    regex, fields = "", ["1970", "01", "01", "00", "00", "00", "0"]
    places = [_READS[letters][0] for letters, _ in pieces if letters in _READS]
    require(len(set(places)) == len(places), "its pattern names a part twice")
    require(0 in places and (1 in places or 2 not in places), "its pattern lacks the year or the month")
    for at, (letters, text) in enumerate(pieces):
        if not letters:
            regex += "".join(character_class(c + c.swapcase() * c.isascii(), dialect) for c in text)
            continue
        require(letters in _READS, f"it has no form of the pattern letters {letters}")
        place, digits = _READS[letters]
        is_loose = len(letters) == 1 and place != 6
        beside = [pieces[other][0] for other in (at - 1, at + 1) if 0 <= other < len(pieces)]
        require(not ((is_loose or place == 6) and any(beside)), "its pattern has a loose field beside another")
        regex += f"{'0*' * is_loose}({digits})"
        fields[place] = "20" * (letters == "yy") + f"<{places.index(place) + 1}>"
    sizes = [3 if letters == "MMM" else None for letters, _ in pieces if letters.startswith("MMM")]
    months = {month.lower()[:size]: str(number) for size in sizes for number, month in enumerate(_MONTHS, 1)}
    return regex, "{}-{}-{} {}:{}:{}.{}".format(*fields), months


def _read_now(text: Expr, pattern: Expr, type: DataType) -> Literal | None:
    """Constants are read while planning, so that a comparison with one uses an index."""
    if not (isinstance(text, Literal) and isinstance(pattern, Literal) and text.value and pattern.value):
        return None
    try:
        regex, layout, months = _reading(pattern.value, "postgres")
    except Refusal:
        return None
    found = re.fullmatch(regex, text.value)
    iso = found and re.sub(r"<(\d)>", lambda at: months.get((part := found[int(at[1])]).lower(), part), layout)
    moment = cast(literal(iso), type)
    return moment if iso and isinstance(moment, Literal) else None


def _by_position(site: CallContext, regex: str, layout: str) -> Tree | None:
    """Where all fields have a fixed width, which spares the engine from capturing groups."""
    fields, start = [], 1
    for letters, text in _pieces(site.constant("pattern")):
        if letters and letters not in ("yyyy", "yy", "MM", "dd", "HH", "mm", "ss"):
            return None
        fields += [call("substring", site["value"], literal(start), literal(len(letters)))] if letters else []
        start += len(letters or text)
    parts = [fields[int(part) - 1] if at % 2 else literal(part) for at, part in enumerate(re.split(r"<(\d)>", layout))]
    iso = call("concat", *(part for part in parts if part != literal("")))
    return site.sql("CASE WHEN :found THEN :iso END", found=matches(site, site["value"], regex), iso=iso)


def _read(site: CallContext) -> Tree:
    """The fields are put in ISO order by one replacement, checked, and cast."""
    require(site.on != "sqlite", "it has no regular expressions to check the text with")
    regex, layout, months = _reading(site.constant("pattern"), site.on)
    clock = DATE if site.type == DATE else TIMESTAMP_NTZ
    layout = layout.partition(" ")[0] if clock == DATE else layout
    iso = _by_position(site, regex, layout) or rewritten(site, site["value"], regex, layout)
    iso = site.sql("LOWER(:iso)", iso=iso) if months else iso
    for name, number in months.items():
        iso = site.sql("REPLACE(:iso, :name, :number)", iso=iso, name=name, number=number)
    if site.on == "duckdb":
        result = site.typed(iso, clock, lenient=True)
    else:
        exists = matches(site, iso, f"{DAY}(?: .*)?")
        result = site.sql("CASE WHEN :exists THEN :it END", exists=exists, it=site.typed(iso, clock))
    return or_failure(site, result, site["value"], f"{site.type} in this pattern")


def _typed_unix_timestamp(value: Expr, pattern: Expr) -> Expr:
    return Call("unix_timestamp", (value if value.type.is_temporal else cast(value, STRING), _checked(pattern)), BIGINT)


def _unknown_pattern(node: Call) -> bool:
    pattern = getattr(node.args[1], "value", None)
    return pattern is None or any(letters not in ("", *_COMPUTED, *_PERCENT) for letters, _ in _pieces(pattern))


define(
    "date_format(moment: time, pattern: string) -> string",
    "As text, by a pattern such as 'yyyy-MM-dd HH:mm:ss'.",
    example="date_format(ts, 'yyyy-MM-dd')",
    typed=lambda moment, pattern: Call("date_format", (moment, _checked(pattern)), STRING),
    raises=_unknown_pattern,
    sql=_format,
    oracle=_format,
)
for _name, _aliases, _type in (
    ("to_date", "", DATE),
    ("try_to_date", "", DATE),
    ("to_timestamp", "to_timestamp_ltz", TIMESTAMP),
    ("try_to_timestamp", "", TIMESTAMP),
    ("to_timestamp_ntz", "", TIMESTAMP_NTZ),
):
    define(
        f"{_name}(value: any, pattern?: string) -> {_type}",
        f"Text read by a pattern, or as a cast reads it. {'Null' if 'try' in _name else 'Raises'} if it does not fit.",
        example="{}(s, 'dd/MM/yyyy')",
        aliases=_aliases,
        typed=_typed_reader(_name, _type),
        raises=_unknown_pattern if "try" in _name else True,
        nulls="also otherwise",
        sql=_read,
    )
define(
    "unix_timestamp(value: any, pattern: string = 'yyyy-MM-dd HH:mm:ss') -> bigint",
    "The seconds since 1970 of a timestamp, or of text in the pattern. Without arguments, of the run's start.",
    example="unix_timestamp(ts)",
    aliases="to_unix_timestamp",
    typed=_typed_unix_timestamp,
    raises=lambda node: not node.args[0].type.is_temporal,
    within=(-(2**38), 2**38),
    nulls="own",
    sql=Rewrite("unix_micros(to_timestamp(value, pattern)) div 1000000"),
)
define(
    "from_unixtime(seconds: bigint, pattern: string = 'yyyy-MM-dd HH:mm:ss') -> string",
    "The time that many seconds after 1970 began, as text.",
    raises=True,
    sql=Rewrite("date_format(timestamp_seconds(seconds), pattern)"),
)
define("dayname(day: date) -> string", "The day of the week in three letters.", sql=Rewrite("date_format(day, 'EEE')"))
define("monthname(day: date) -> string", "The month in three letters.", sql=Rewrite("date_format(day, 'MMM')"))
