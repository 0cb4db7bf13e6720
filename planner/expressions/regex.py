"""This module rewrites Java's regular expressions for other engines, with every class spelt out, or refuses them."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from planner.sql.dialect import Refusal

Ranges = tuple[tuple[int, int], ...]

_LAST = 0x10FFFF
_LINE_ENDS: Ranges = ((10, 10), (13, 13), (0x85, 0x85), (0x2028, 0x2029))
_DIGIT, _UPPER, _LOWER, _SPACE = ((48, 57),), ((65, 90),), ((97, 122),), ((9, 13), (32, 32))
_PUNCTUATION = ((33, 47), (58, 64), (91, 96), (123, 126))
_CLASSES: dict[str, Ranges] = {
    "d": _DIGIT,
    "s": _SPACE,
    "w": (*_DIGIT, *_UPPER, (95, 95), *_LOWER),
    "p{Digit}": _DIGIT,
    "p{Space}": _SPACE,
    "p{Alpha}": (*_UPPER, *_LOWER),
    "p{Alnum}": (*_DIGIT, *_UPPER, *_LOWER),
    "p{Punct}": _PUNCTUATION,
    "p{ASCII}": ((0, 127),),
    "p{Cntrl}": ((0, 31), (127, 127)),
    "p{Print}": ((32, 126),),
}
_CONTROLS = {"t": 9, "n": 10, "f": 12, "r": 13, "a": 7, "e": 27}
_ESCAPE = re.compile(r"\\([pP]\{\w+\}|x[0-9a-fA-F]{2}|u[0-9a-cA-CeEfF][0-9a-fA-F]{3}|.)", re.S)
_REPLACEMENT = re.compile(r"\\(.)|\$(\d)(?!\d)|([^\\$])|(.)", re.S)
_QUANTIFIER = re.compile(r"(?:([*+?])|\{(\d+)(,(\d*))?\})([?+]?)")


@dataclass
class Regex:
    """A translated pattern, with the facts about it that a form must know."""

    text: str = ""
    groups: int = 0
    shortest: int = 0  # Its shortest match has this many characters.
    is_longest: bool = True  # Its first match is also its longest, which is the one that some engines take.
    takes_line_end: bool = False  # It ends in one more group in place of `$`, as the engine cannot look ahead.
    sets: list[Ranges] = field(default_factory=list)

    @property
    def matches_line_ends(self) -> bool:
        return any(low <= end <= high for ranges in self.sets for low, high in ranges for end, _ in _LINE_ENDS)


class RegexSyntax:
    """The syntax into which a pattern is translated. These defaults are Perl's, which most libraries follow."""

    any_character = "(?s:.)"
    end = r"\z"  # This matches at the very end of the text.
    looks_ahead = True
    replacement_specials = "\\"  # A replacement must escape these characters.

    def escape(self, code: int) -> str:
        return f"\\x{{{code:x}}}"

    def reference(self, group: int) -> str:
        """Returns how a replacement names a group of the pattern."""
        return f"\\{group}"


def translate(pattern: str, syntax: RegexSyntax) -> Regex:
    return _Translator(pattern, syntax).whole()


def translate_replacement(text: str, groups: int, syntax: RegexSyntax) -> str:
    def piece(found: re.Match[str]) -> str:
        if found[4] is not None or int(found[2] or 0) > groups:
            raise Refusal("its replacement names no group of the pattern")
        if found[2]:
            return syntax.reference(int(found[2]))
        character = found[1] or found[3]
        return "\\" * (character in syntax.replacement_specials) + character

    if re.search(r"\$\d\\\d", text):
        raise Refusal("its replacement has a digit right after a group")
    return _REPLACEMENT.sub(piece, text)


def character_class(characters: str, syntax: RegexSyntax) -> str:
    return _spelt(tuple((ord(character), ord(character)) for character in characters), syntax)


def any_case(*words: str) -> str:
    """Returns a pattern that matches any of these ASCII words, in any case."""
    spelt = ("".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in word.lower()) for word in words)
    return f"(?:{'|'.join(spelt)})"


def _merged(ranges: Ranges) -> Ranges:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
        else:
            merged.append((low, high))
    return tuple(merged)


def _complement(ranges: Ranges) -> Ranges:
    edges = [(-1, -1), *_merged(ranges), (_LAST + 1, _LAST + 1)]
    return tuple((a + 1, b - 1) for (_, a), (b, _) in pairwise(edges) if a + 1 < b)


def _spelt(ranges: Ranges, syntax: RegexSyntax) -> str:
    def one(code: int) -> str:
        if 32 <= code < 127:
            return chr(code) if chr(code).isalnum() or chr(code) in " _,;/@=%'\"<>!" else "\\" + chr(code)
        return syntax.escape(code)

    ranges = _merged(ranges)
    if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        return one(ranges[0][0])
    if ranges == ((0, _LAST),):
        return syntax.any_character
    if not ranges:
        raise Refusal("its pattern has a class that matches nothing")
    negated = ranges[-1][1] == _LAST
    listed = (one(a) if a == b else f"{one(a)}-{one(b)}" for a, b in (_complement(ranges) if negated else ranges))
    return f"[{'^' * negated}{''.join(listed)}]"


class _Translator:
    def __init__(self, pattern: str, syntax: RegexSyntax) -> None:
        flags = re.match(r"\(\?([is]+)\)", pattern)
        self.flags = flags[1] if flags else ""
        self.pattern, self.at, self.syntax = pattern, flags.end() if flags else 0, syntax
        self.regex, self.depth = Regex(), 0

    def whole(self) -> Regex:
        self.regex.text, self.regex.shortest = self._branches()
        if self.at < len(self.pattern):
            raise self._unknown()
        return self.regex

    def _unknown(self) -> Refusal:
        part = self.pattern[self.at : self.at + (2 if self.pattern.startswith("\\", self.at) else 3)]
        return Refusal(f"its regular expressions do not read {part or 'this pattern'} as Java's do")

    def _take(self, text: str) -> bool:
        found = self.pattern.startswith(text, self.at)
        self.at += len(text) * found
        return found

    def _branches(self) -> tuple[str, int]:
        branches = [self._sequence()]
        while self._take("|"):
            self.regex.is_longest = False
            branches.append(self._sequence())
        return "|".join(text for text, _ in branches), min(size for _, size in branches)

    def _sequence(self) -> tuple[str, int]:
        text, shortest = "", 0
        while self.at < len(self.pattern) and self.pattern[self.at] not in "|)":
            is_group = self.pattern[self.at] == "("
            atom, size = self._atom()
            if found := _QUANTIFIER.match(self.pattern, self.at):
                least = int(found[2] or found[1] == "+")
                if found[5] == "+" or not size or max(least, int(found[4] or 0)) > 255:
                    raise self._unknown()
                self.regex.is_longest &= not (is_group or found[5])
                self.at, atom, size = found.end(), atom + found[0], size * least
            text, shortest = text + atom, shortest + size
        return text, shortest

    def _atom(self) -> tuple[str, int]:
        if self._take("^") or self._take("\\A"):
            return "^", 0
        if self._take("\\z"):
            return self.syntax.end, 0
        if self._take("$") or self._take("\\Z"):
            return self._line_end(), 0
        if self.pattern[self.at] == "(":
            return self._group()
        if self._take("."):
            ranges = _complement(() if "s" in self.flags else _LINE_ENDS)
        elif self._take("["):
            ranges = self._class()
        elif self.pattern[self.at] in "*+?{":
            raise self._unknown()
        else:
            ranges = self._folded(self._member())
        self.regex.sets.append(ranges)
        return _spelt(ranges, self.syntax), 1

    def _group(self) -> tuple[str, int]:
        plain = self._take("(?:")
        if (not plain and self.pattern.startswith("(?", self.at)) or self.depth > 20:
            raise self._unknown()
        self.at += not plain
        self.regex.groups += not plain
        self.depth += 1
        text, size = self._branches()
        self.depth -= 1
        if not self._take(")"):
            raise self._unknown()
        return f"({'?:' * plain}{text})", size

    def _line_end(self) -> str:
        """Java's `$` also matches before a line break that ends the text."""
        line_end = rf"\r\n|{_spelt(_LINE_ENDS, self.syntax)}|"
        if self.syntax.looks_ahead:
            return rf"(?=(?:{line_end}){self.syntax.end})(?:(?<!\r)|(?!\n))"
        if self.depth or self.at < len(self.pattern):
            raise Refusal("it cannot look ahead, as a $ inside a pattern must", r"\z for the very end")
        self.regex.takes_line_end = True
        return rf"({line_end})\z"

    def _class(self) -> Ranges:
        negated, ranges = self._take("^"), tuple[tuple[int, int], ...]()
        while not (ranges and self._take("]")):
            if self.at >= len(self.pattern) or self.pattern.startswith(("[", "&&"), self.at):
                raise self._unknown()
            member = self._member()
            is_one = len(member) == 1 and member[0][0] == member[0][1]
            if is_one and not self.pattern.startswith(("-]", "-["), self.at) and self._take("-"):
                last = self._member() if self.at < len(self.pattern) else ()
                if len(last) != 1 or last[0][0] != last[0][1] or last < member:
                    raise self._unknown()
                member = ((member[0][0], last[0][0]),)
            ranges += member
        return _complement(self._folded(ranges)) if negated else self._folded(ranges)

    def _member(self) -> Ranges:
        found = _ESCAPE.match(self.pattern, self.at)
        name = found[1] if found else self.pattern[self.at]
        if found and (lower := name[0].lower() + name[1:]) in _CLASSES:
            self.at = found.end()
            return _CLASSES[lower] if lower == name else _complement(_CLASSES[lower])
        if found and name[0] in "xu" and len(name) > 1:
            code = int(name[1:], 16)
        elif (found and name[0].isalnum() and name not in _CONTROLS) or (not found and name == "\\"):
            raise self._unknown()
        else:
            code = _CONTROLS.get(name, ord(name)) if found else ord(name)
        self.at = found.end() if found else self.at + 1
        return ((code, code),)

    def _folded(self, ranges: Ranges) -> Ranges:
        """Java's (?i) folds only ASCII."""
        if "i" not in self.flags:
            return ranges
        letters = [code for code in (*range(65, 91), *range(97, 123)) if any(a <= code <= b for a, b in ranges)]
        return (*ranges, *((code ^ 32, code ^ 32) for code in letters))
