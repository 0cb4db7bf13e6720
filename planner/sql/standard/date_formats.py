"""Standard forms that print and read dates and timestamps by Spark's patterns, such as 'yyyy-MM-dd HH:mm:ss'."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from planner.expressions import build
from planner.expressions.coercion import literal
from planner.expressions.nodes import Expr
from planner.expressions.regex import character_class
from planner.functions.date_formats import COMPUTED_LETTERS, pattern_pieces, reading
from planner.sql.forms import CallContext, Tree, require
from planner.sql.regex import flavour_of, matches, rearranged
from planner.sql.standard.text_casts import DAY, or_failure
from planner.types import DATE, STRING, TIMESTAMP_NTZ

Pieces = list[tuple[str, str]]

READERS = "to_date try_to_date to_timestamp try_to_timestamp to_timestamp_ntz"
STRFTIME_NUMBERS = {"yyyy": "%Y", "MM": "%m", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S", "DDD": "%j"}
STRFTIME = STRFTIME_NUMBERS | {"yy": "%y", "MMM": "%b", "EEE": "%a", "hh": "%I", "a": "%p", "SSSSSS": "%f"}


def _strftime_pattern(pieces: Pieces, codes: Mapping[str, str]) -> str:
    return "".join(codes.get(letters) or text.replace("%", "%%") for letters, text in pieces)


def to_char_pattern(pieces: Pieces, codes: Mapping[str, str]) -> str:
    require(not any(set(text) & set('"\\') for _, text in pieces), "its pattern has a quote or a backslash")
    pattern = "".join(codes.get(letters) or (f'"{text}"' if text not in "-/:., " else text) for letters, text in pieces)
    return re.sub(r"(?<=DD)(?=D)|(?<=SS)(?=SS)|(?<=MM)(?=S)", '""', pattern)  # These codes would merge into others.


@dataclass(frozen=True)
class DateFormatter:
    """The form of `date_format`, by the engine's own function and its codes for Spark's pattern letters."""

    template: str
    codes: Mapping[str, str]
    pattern: Callable[[Pieces, Mapping[str, str]], str] = _strftime_pattern
    computes_others: bool = True  # Other functions compute the letters for which the engine has no code.

    def __call__(self, call: CallContext) -> Expr:
        pieces = pattern_pieces(call.constant("pattern"))
        require(any(letters for letters, _ in pieces), "its pattern has no letters")
        parts: list[Expr] = []
        for is_native, run in groupby(pieces, lambda piece: not piece[0] or piece[0] in self.codes):
            if is_native:
                parts.append(self._natively(call, list(run)))
                continue
            for letters, _ in run:
                is_known = self.computes_others and letters in COMPUTED_LETTERS
                require(is_known, f"it has no form of the pattern letters {letters}")
                parts.append(call.spark(COMPUTED_LETTERS[letters]))
        return build.call("concat", *parts)

    def _natively(self, call: CallContext, pieces: Pieces) -> Expr:
        if not any(letters for letters, _ in pieces):
            return literal("".join(text for _, text in pieces))
        return call.expr(call.sql(self.template, pattern=self.pattern(pieces, self.codes)), STRING)


def parsed(call: CallContext, has_try_cast: bool = False) -> Tree:
    """Returns the time that a text spells. The fields are put in ISO order by one replacement, checked, and cast."""
    regex, layout, months = reading(call.constant("pattern"), partial(character_class, syntax=flavour_of(call)))
    clock = DATE if call.type == DATE else TIMESTAMP_NTZ
    layout = layout.partition(" ")[0] if clock == DATE else layout
    iso = _by_position(call, regex, layout) or rearranged(call, call["value"], regex, layout)
    iso = call.sql("LOWER(:iso)", iso=iso) if months else iso
    for name, number in months.items():
        iso = call.sql("REPLACE(:iso, :name, :number)", iso=iso, name=name, number=number)
    if has_try_cast:
        result = call.typed(iso, clock, lenient=True)
    else:
        exists = matches(call, iso, f"{DAY}(?: .*)?")
        result = call.sql("CASE WHEN :exists THEN :it END", exists=exists, it=call.typed(iso, clock))
    return or_failure(call, result, call["value"], f"{call.type} in this pattern")


def _by_position(call: CallContext, regex: str, layout: str) -> Tree | None:
    """Returns the ISO text if all fields have a fixed width, which spares the engine from capturing groups."""
    fields, start = [], 1
    for letters, text in pattern_pieces(call.constant("pattern")):
        if letters and letters not in ("yyyy", "yy", "MM", "dd", "HH", "mm", "ss"):
            return None
        fields += [build.call("substring", call["value"], literal(start), literal(len(letters)))] if letters else []
        start += len(letters or text)
    parts = [fields[int(part) - 1] if at % 2 else literal(part) for at, part in enumerate(re.split(r"<(\d)>", layout))]
    iso = build.call("concat", *(part for part in parts if part != literal("")))
    return call.sql("CASE WHEN :found THEN :iso END", found=matches(call, call["value"], regex), iso=iso)
