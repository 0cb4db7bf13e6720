"""This module defines the functions that print and read times by Spark's patterns, such as 'yyyy-MM-dd HH:mm:ss'."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby

from planner.diagnostics import Problem
from planner.expressions.coercion import cast, literal
from planner.expressions.nodes import Call, Expr, Literal
from planner.expressions.regex import any_case
from planner.functions.entry import Family, call
from planner.sql.forms import Refusal, require
from planner.types import BIGINT, DATE, STRING, TIMESTAMP, TIMESTAMP_NTZ, DataType

define = Family("Formats")

_PIECE = re.compile(r"(([a-zA-Z])\2*|[\[\]{}#])|'((?:[^']|'')*)'|([^'])|(')", re.S)
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
# A SQL template, as TO_CHAR takes it, has these words for Spark's letters.
TEMPLATE_NUMBERS = {"yyyy": "YYYY", "yy": "YY", "MM": "MM", "dd": "DD"}
TEMPLATE_NUMBERS |= {"HH": "HH24", "hh": "HH12", "mm": "MI", "ss": "SS"}


def _named(number: str, names: list[str]) -> str:
    return f"CASE {number} {' '.join(f'WHEN {at} THEN {name!r}' for at, name in enumerate(names, 1))} END"


_UTC = {"X": "Z", "XX": "Z", "XXX": "Z", "Z": "+0000", "xx": "+0000", "xxx": "+00:00"}
# These compute, in Spark SQL, the letters for which some engine has no code.
COMPUTED_LETTERS = {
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

# Each letter reads the field at this place in `yyyy-MM-dd HH:mm:ss.S`, by this regular expression.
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
_FROM_TEMPLATE = {word: letters for letters, word in TEMPLATE_NUMBERS.items()}
_FROM_TEMPLATE |= {"FF3": "SSS", "FF6": "SSSSSS", "FF": "SSSSSS", "AM": "a", "PM": "a", "MON": "MMM", "DY": "EEE"}
_FROM_TEMPLATE |= {"MONTH": "MMMM", "DAY": "EEEE", "RRRR": "yyyy", "HH": "hh", "DDD": "DDD", "Q": "Q"}
_TEMPLATE_WORD = re.compile(rf'"[^"]*"|{"|".join(sorted(_FROM_TEMPLATE, key=len, reverse=True))}|.', re.I | re.S)


def pattern_pieces(pattern: str) -> list[tuple[str, str]]:
    """Returns the pieces of a pattern. Each is a pair of a run of one letter and a plain text, one of them empty."""
    return [
        (_SAME.get(letters, letters) or stray, plain or ("" if letters else quoted.replace("''", "'") or "'"))
        for letters, _, quoted, plain, stray in _PIECE.findall(pattern)
    ]


def _is_template(pattern: Expr) -> bool:
    """Tells whether a pattern has letters that Spark refuses, as a SQL template's YYYY, HH24, MI and MON do."""
    text = getattr(pattern, "value", None) or ""
    is_foreign = any(re.match("[YIiRWwuebcfjlortABCJNPTUn]", letters) for letters, _ in pattern_pieces(text))
    return is_foreign or text.upper() in ("MON", "DY", "DAY")


def _checked(pattern: Expr) -> Expr:
    if isinstance(pattern, Literal) and _is_template(pattern):
        words = _TEMPLATE_WORD.findall(pattern.value)
        spelling = "".join(_FROM_TEMPLATE.get(word.upper(), word.replace('"', "'")) for word in words)
        spelling = re.sub(r"(?<=[Hh]:)MM", "mm", spelling)
        advice = "Spark's patterns look like yyyy-MM-dd HH:mm:ss; put other letters in quotes."
        fix = advice if _is_template(literal(spelling)) else f"Write '{spelling}'."
        raise Problem(f"'{pattern.value}' is not one of Spark's date patterns", fix)
    return pattern


def formatted_by_template(moment: Expr, pattern: Expr) -> Expr:
    """Returns TO_CHAR by a SQL template or by Spark's pattern. A name takes its word's case, and no padding."""
    if not (isinstance(pattern, Literal) and _is_template(pattern)):
        return call("date_format", moment, pattern)
    parts: list[Expr] = []
    for letter_case, words in groupby(_TEMPLATE_WORD.findall(pattern.value), _case_of_name):
        letters = ""
        for word in words:
            if word.isalpha() and word.upper() not in _FROM_TEMPLATE:
                raise Problem(f"'{word}' in '{pattern.value}' is no part of a date", 'Put plain text in "quotes".')
            text = word.strip('"').replace("'", "''")
            letters += _FROM_TEMPLATE.get(word.upper()) or (f"'{text}'" if re.search(r"[^-/:., ]", text) else text)
        part = call("date_format", moment, literal(letters))
        parts.append(call(letter_case, part) if letter_case else part)
    return call("concat", *parts)


def _case_of_name(word: str) -> str:
    is_name = word.upper() in ("MON", "MONTH", "DY", "DAY", "AM", "PM")
    return "upper" if is_name and word.isupper() else "lower" if is_name and word.islower() else ""


def _typed_reader(name: str, type: DataType, value: Expr, pattern: Expr | None = None) -> Expr:
    if pattern is None or value.type.is_temporal:
        is_number = value.type.is_numeric and type != TIMESTAMP
        return cast(cast(value, STRING) if is_number else value, type, lenient=name.startswith("try_"))
    value, pattern = cast(value, STRING), _checked(pattern)
    return _read_now(value, pattern, type) or Call(name, (value, pattern), type)


def reading(pattern: str, any_of: Callable[[str], str]) -> tuple[str, str, dict[str, str]]:
    """Returns a regular expression for the pattern, the layout of its groups in ISO order, and its months' numbers."""
    pieces = pattern_pieces(pattern)
    regex, fields = "", ["1970", "01", "01", "00", "00", "00", "0"]
    places = [_READS[letters][0] for letters, _ in pieces if letters in _READS]
    require(len(set(places)) == len(places), "its pattern names a part twice")
    require(0 in places and (1 in places or 2 not in places), "its pattern lacks the year or the month")
    for at, (letters, text) in enumerate(pieces):
        if not letters:
            regex += "".join(any_of(c + c.swapcase() * c.isascii()) for c in text)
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
        regex, layout, months = reading(pattern.value, lambda characters: f"[{re.escape(characters)}]")
    except Refusal:
        return None
    found = re.fullmatch(regex, text.value)
    iso = found and re.sub(r"<(\d)>", lambda at: months.get((part := found[int(at[1])]).lower(), part), layout)
    moment = cast(literal(iso), type)
    return moment if iso and isinstance(moment, Literal) else None


def _typed_unix_timestamp(value: Expr, pattern: Expr) -> Expr:
    return Call("unix_timestamp", (value if value.type.is_temporal else cast(value, STRING), _checked(pattern)), BIGINT)


def _unknown_pattern(node: Call) -> bool:
    pattern = getattr(node.args[1], "value", None)
    return pattern is None or any(
        letters not in ("", *COMPUTED_LETTERS, *_READS) for letters, _ in pattern_pieces(pattern)
    )


define(
    "date_format(moment: time, pattern: string) -> string",
    "As text, by a pattern such as 'yyyy-MM-dd HH:mm:ss'.",
    example="date_format(ts, 'yyyy-MM-dd')",
    typed=lambda moment, pattern: Call("date_format", (moment, _checked(pattern)), STRING),
    raises=_unknown_pattern,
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
        typed=partial(_typed_reader, _name, _type),
        raises=_unknown_pattern if "try" in _name else True,
        nulls="also otherwise",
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
    rewrite="unix_micros(to_timestamp(value, pattern)) div 1000000",
)
define(
    "from_unixtime(seconds: bigint, pattern: string = 'yyyy-MM-dd HH:mm:ss') -> string",
    "The time that many seconds after 1970 began, as text.",
    raises=True,
    rewrite="date_format(timestamp_seconds(seconds), pattern)",
)
define("dayname(day: date) -> string", "The day of the week in three letters.", rewrite="date_format(day, 'EEE')")
define("monthname(day: date) -> string", "The month in three letters.", rewrite="date_format(day, 'MMM')")
