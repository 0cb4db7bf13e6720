"""This module matches names in any case. `*` and `?` capture, as `$1`, `$2`, ...; `$0` is the whole name."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING

from planner.diagnostics import Problem
from planner.types import DataType, Kind, parse_type

if TYPE_CHECKING:
    import regex

EACH = "_"  # A bulk expression calls the matched column by this name.

_CAPTURE = re.compile(r"\$(\$|\d{1,9}|\{\d{1,9}\})")
_WILDCARDS = {"*": "(.*)", "?": "(.)"}

MAX_SECONDS = 1  # This limits the time to match one name.
MAX_REPEATS = 1_000_000  # This limits the product of a regular expression's counts, which its compiler writes out.


@dataclass(frozen=True, slots=True)
class Pattern:
    text: str
    compiled: str | regex.Pattern[str]  # A plain name is kept in lower case.

    @property
    def is_exact(self) -> bool:
        return isinstance(self.compiled, str)

    def captures(self, name: str) -> tuple[str, ...] | None:
        """Returns the name and what each wildcard or group took of it, or None where it does not match."""
        if isinstance(self.compiled, str):
            return (name,) if name.lower() == self.compiled else None
        try:
            found = self.compiled.fullmatch(name, timeout=MAX_SECONDS)
        except TimeoutError:
            fix = "Write it so that each character can match in one way only."
            raise Problem(f"'{self.text}' takes over {MAX_SECONDS} second to match '{name[:80]}'", fix) from None
        return (name, *found.groups("")) if found else None

    def matches(self, name: str) -> bool:
        return self.captures(name) is not None

    def rename(self, name: str, template: str) -> str | None:
        """Returns the template with the name's captures filled in, or None where the name does not match."""
        if not (found := self.captures(name)):
            return None
        self.check(template)
        return _CAPTURE.sub(lambda use: "$" if use[1] == "$" else found[int(use[1].strip("{}"))], template)

    def check(self, template: str) -> None:
        groups = 0 if isinstance(self.compiled, str) else self.compiled.groups
        for reference in _CAPTURE.findall(template):
            if reference != "$" and int(reference.strip("{}")) > groups:
                fix = "Each * or ? captures, from $1 on; $0 is the whole name, and $$ a dollar sign."
                raise Problem(f"'{self.text}' has no capture ${reference}", fix)


@lru_cache(maxsize=4096)
def pattern(text: str, regex: bool = False) -> Pattern:
    """In a pattern that is no regular expression, a backslash makes the wildcard after it an ordinary character."""
    if regex:
        return Pattern(text, regular_expression(text, re.I | re.S))
    pieces = re.findall(r"\\[*?\\]|.", text, re.S)
    if _WILDCARDS.keys().isdisjoint(pieces):
        return Pattern(text, "".join(piece[-1] for piece in pieces).lower())
    source = "".join(_WILDCARDS.get(piece) or re.escape(piece[-1]) for piece in pieces)
    return Pattern(text, regular_expression(source, re.I | re.S))


def regular_expression(text: str, flags: int = 0) -> regex.Pattern[str]:
    """Compiles a user's pattern, in Python's syntax. Match it with `timeout=MAX_SECONDS`, which `re` lacks."""
    import regex

    try:
        re.compile(text)  # This refuses the extensions of `regex`, such as recursion.
        if prod(max(1, int(count)) for count in re.findall(r"\{\s*(\d+)", text)) > MAX_REPEATS:
            raise ValueError(f"its counts multiply to more than {MAX_REPEATS:,}")
        return regex.compile(text, flags)
    except (re.error, regex.error, OverflowError, RecursionError, ValueError) as error:
        raise Problem(f"'{text}' is not a regular expression: {error}") from None


def exactly(name: str) -> str:
    """Returns the pattern that matches only this name."""
    return re.sub(r"[*?]|\\(?=[*?\\])", r"\\\g<0>", name)


def verbatim(name: str) -> str:
    """Returns the template that gives exactly this name."""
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
