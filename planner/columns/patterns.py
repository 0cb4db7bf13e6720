"""Name patterns. `*` and `?` capture, as `$1`, `$2`, ...; `$0` is the whole name. Case never matters."""

import re
from dataclasses import dataclass
from functools import lru_cache

from planner.diagnostics import Problem
from planner.types import DataType, Kind, parse_type

EACH = "_"  # what a bulk expression calls the column that matched

_CAPTURE = re.compile(r"\$(\$|\d{1,9}|\{\d{1,9}\})")
_WILDCARDS = {"*": "(.*)", "?": "(.)"}


@dataclass(frozen=True, slots=True)
class Pattern:
    text: str
    is_exact: bool  # a plain name, without wildcards
    regex: re.Pattern[str]

    def matches(self, name: str) -> bool:
        return self.regex.fullmatch(name) is not None

    def rename(self, name: str, template: str) -> str | None:
        """The template with the name's captures filled in, or None where the name does not match."""
        if not (found := self.regex.fullmatch(name)):
            return None
        self.check(template)
        return _CAPTURE.sub(lambda use: "$" if use[1] == "$" else found[int(use[1].strip("{}"))] or "", template)

    def check(self, template: str) -> None:
        for reference in _CAPTURE.findall(template):
            if reference != "$" and int(reference.strip("{}")) > self.regex.groups:
                fix = "Each * or ? captures, from $1 on; $0 is the whole name, and $$ a dollar sign."
                raise Problem(f"'{self.text}' has no capture ${reference}", fix)


@lru_cache(maxsize=4096)
def pattern(text: str, regex: bool = False) -> Pattern:
    """In a pattern that is no regular expression, a backslash makes the wildcard after it an ordinary character."""
    if regex:
        try:
            return Pattern(text, False, re.compile(text, re.I | re.S))
        except (re.error, OverflowError, RecursionError, ValueError) as error:
            raise Problem(f"'{text}' is not a regular expression: {error}") from None
    pieces = re.findall(r"\\[*?\\]|.", text, re.S)
    source = "".join(_WILDCARDS.get(piece) or re.escape(piece[-1]) for piece in pieces)
    return Pattern(text, not _WILDCARDS.keys() & pieces, re.compile(source, re.I | re.S))


def exactly(name: str) -> str:
    """The pattern that matches only this name."""
    return re.sub(r"[*?]|\\(?=[*?\\])", r"\\\g<0>", name)


def verbatim(name: str) -> str:
    """The template that gives exactly this name."""
    return re.sub(r"\$(?=[$\d{])", "$$", name)


_FAMILIES = {
    "numeric": lambda type: type.is_numeric,
    "integral": lambda type: type.is_integral,
    "floating": lambda type: type.is_floating,
    "temporal": lambda type: type.is_temporal,
    "nested": lambda type: type.is_nested,
} | {
    kind.value: lambda type, kind=kind: type.kind is kind for kind in (Kind.DECIMAL, Kind.ARRAY, Kind.MAP, Kind.STRUCT)
}


def has_type(type: DataType, wanted: str | None) -> bool:
    """`wanted` is a type, a kind without its arguments (`decimal`), a family (`numeric`), or None for any."""
    if wanted is None:
        return True
    family = _FAMILIES.get(wanted.strip().lower())
    return family(type) if family else type == parse_type(wanted)
