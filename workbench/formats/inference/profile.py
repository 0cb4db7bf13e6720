"""This module infers a text column's type, by narrowing down the formats that all of its values are written in."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse

from planner.formats import FileFormat
from planner.types import BIGINT, STRING, VOID, DataType, Kind
from workbench.formats.inference.numbers import SAFE_DIGITS, Digits, fits, measure, room_of
from workbench.formats.inference.value_formats import ValueFormat, as_certain, matcher, value_formats
from workbench.formats.schema import FileColumn

BLANKS = " \t\u00a0"
_FEW = 32
_NO_DIGITS = Digits()
_WHOLE = matcher(r"-?(?:0|[1-9]\d*)")
_DATE_OUTLINE = matcher(r"\w+[-/., ]+\w+[-/., ]+\d")
# These codes look like numbers with points between their thousands. A plain number may stand in for a missing one.
_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
_ADDRESS, _TRIPLES = rf"{_OCTET}(?:\.{_OCTET}){{3}}|-?\d+", r"\d{3}(?:\.\d{3}){2,}"


class ColumnProfile:
    def __init__(
        self, format: FileFormat, declared: DataType | None = None, kinds: Collection[Kind] | None = None
    ) -> None:
        """`kinds` narrows what may be inferred, for formats that tell numbers from text themselves.

        With DOUBLE among them, `1E6` is a number. Otherwise it is taken for a code.
        """
        self.declared = declared
        possible = value_formats(format, declared) if declared or format.infer else ()
        if kinds is not None and not declared:
            possible = tuple(candidate for candidate in possible if candidate.kind in kinds)
            possible = tuple(map(as_certain, possible)) if Kind.DOUBLE in kinds else possible
        self.candidates = dict.fromkeys(possible, _NO_DIGITS)
        self.example: str | None = None
        self.padded = False  # Some value has blanks around it, or is nothing else.
        self._codes = [] if declared or format.thousands else [_ADDRESS] if format.decimal else [_ADDRESS, _TRIPLES]

    @property
    def is_text(self) -> bool:
        return not self.candidates

    def observe(self, texts: Iterable[str | None]) -> set[str]:
        """Takes in more values, and returns those that do not fit the declared type."""
        if self.is_text:
            return set()
        distinct = [text for text in dict.fromkeys(texts) if text is not None]
        is_many = len(distinct) > 4 * _FEW
        if is_many and not self.declared:  # A few values tell what most of the others look like.
            self.observe(distinct[:_FEW])
        written = self._unseen(distinct) if is_many else set(distinct)
        values = {text.strip(BLANKS) for text in written} - {""}
        self.padded = self.padded or values != written
        if not values or self.is_text:
            return set()
        invalid = self._choose(values, self.declared) if self.declared else set()
        if not self.declared:
            self._narrow(values)
        if self.example is None or _is_whole(self.example):  # A whole number shows no format.
            self.example = max(values - invalid, key=lambda value: (not _is_whole(value), value), default=self.example)
        return {text for text in written if text.strip(BLANKS) in invalid} if invalid else invalid

    def _unseen(self, texts: list[str]) -> set[str]:
        """Returns the texts that may change the type. Any long number may, by its significant digits."""
        unseen = {text for pattern in self.known(grow=False) for text in filterfalse(matcher(pattern).fullmatch, texts)}
        is_long = any(digits.whole + digits.scale > SAFE_DIGITS for digits in self.candidates.values())
        return set(texts) if is_long else unseen | {""}.intersection(texts)

    def _narrow(self, values: set[str]) -> None:
        self._codes = [each for each in self._codes if all(map(matcher(each).fullmatch, values))]
        if next(iter(self.candidates)).number_format and all(map(_WHOLE.fullmatch, values)):
            whole = measure(values)  # Whole numbers are common, and measure alike in every format.
            left = {
                candidate: digits | whole for candidate, digits in self.candidates.items() if candidate.number_format
            }
        else:
            left = dict(self._fitting(values))
        self.candidates = {candidate: digits for candidate, digits in left.items() if digits.type}

    def _fitting(self, values: set[str]) -> Iterator[tuple[ValueFormat, Digits]]:
        plain = None  # A plain number has the same value in a format that allows separators.
        may_be_date = bool(_DATE_OUTLINE.match(next(iter(values))))
        for candidate, digits in self.candidates.items():
            number_format = candidate.number_format
            if candidate.date_format and not (may_be_date and _is_possible(candidate, values)):
                continue
            if plain and number_format and number_format.mark == ".":
                yield candidate, digits | plain
            elif all(map(matcher(candidate.pattern).fullmatch, values)):
                measured = measure(number_format.plain(values)) if number_format else _NO_DIGITS
                plain = measured if number_format and not number_format.grouped else plain
                yield candidate, digits | measured

    def _choose(self, values: set[str], declared: DataType) -> set[str]:
        """Keeps the formats that suit the most values, so that one bad cell does not condemn the good ones."""
        mismatches = {candidate: _mismatches(candidate, values) for candidate in self.candidates}
        fewest = min(mismatches.values(), key=len)
        self.candidates = {each: digits for each, digits in self.candidates.items() if mismatches[each] == fewest}
        number_format = next(iter(self.candidates)).number_format
        if number_format is None:
            return fewest
        for candidate in self.candidates:
            mark = _convention(candidate) or ""
            self.candidates[candidate] |= Digits(scale=any(mark in value for value in values - fewest))
        small = matcher(_within(room_of(declared), next(iter(self.candidates)), declared=True)).fullmatch
        large = [value for value in values - fewest if not small(value)]
        plain = zip(large, number_format.plain(large), strict=True)
        return fewest | {value for value, number in plain if not fits(number, declared)}

    def known(self, grow: bool = True) -> list[str]:
        """Returns patterns such that a value that matches them all cannot change the type. Text needs none.

        With `grow`, numbers are taken to have all the digits that their type has room for.
        """
        if self.is_text:
            return []
        if self.example is None:
            return [""]
        patterns = []
        for candidate, digits in self.candidates.items():
            if candidate.number_format and self.declared:
                patterns.append(_within(room_of(self.declared), candidate, declared=True))
            elif candidate.number_format:
                self.candidates[candidate] = digits.with_room() if grow else digits
                patterns.append(_within(self.candidates[candidate], candidate, declared=False))
            else:
                patterns.append(candidate.pattern)
        first, *others = self.candidates
        if codes := self.codes:
            return [patterns[0], *codes]
        if first.number_format and self.declared and any(_disagree(first, other) for other in others):
            return [patterns[0], _WHOLE.pattern if not self.candidates[first].scale else patterns[-1]]
        if first.number_format and not first.number_format.grouped and not self.candidates[first].scale:
            return patterns[:1]
        return [
            patterns[0],
            *(each for each, other in zip(patterns[1:], others, strict=True) if _disagree(first, other)),
        ]

    @property
    def codes(self) -> list[str]:
        """Returns the patterns of the codes, such as IP addresses, that all values look like."""
        return self._codes if self.candidates and "." in (self.example or "") else []

    def proven(self) -> Collection[ValueFormat]:
        """Returns the formats that are left, once there is a value."""
        return () if self.example is None else self.candidates

    def alternatives(self) -> list[ValueFormat]:
        """Returns the formats that are left, if they would give different values."""
        if self.is_text or self.example is None:
            return []
        first, *others = self.candidates
        alternatives = [other for other in others if _disagree(first, other)]
        if first.number_format and not any(digits.scale or digits.floating for digits in self.candidates.values()):
            return []
        if first.number_format and any(digits.floating and not digits.scale for digits in self.candidates.values()):
            return []
        return [first, *alternatives] if alternatives else []

    @property
    def convention(self) -> str | None:
        """Returns the decimal mark or date order that this column proves."""
        if self.is_text or self.example is None or self.alternatives():
            return None
        candidate, digits = next(iter(self.candidates.items()))
        if candidate.date_format:
            return None if candidate.date_format.certain else candidate.date_format.order
        return candidate.number_format.mark if candidate.number_format and digits.scale else None

    def field(self, name: str, conventions: Collection[str | None] = ()) -> FileColumn:
        """Decides the type. The decimal marks and date orders of other columns, `conventions`, settle an ambiguity."""
        if self.is_text or (self.example is None and not self.declared):
            return FileColumn(name, self.declared or (STRING if self.is_text else VOID), padded=self.padded)
        if _ADDRESS in self.codes:
            return FileColumn(name, STRING, padded=self.padded)
        alternatives = self.alternatives()
        usual = [candidate for candidate in alternatives if _convention(candidate) in conventions]
        if alternatives and len(set(map(_convention, usual))) != 1:
            return FileColumn(name, STRING, ambiguity=_ambiguity(self.example or "", alternatives))
        candidate = next(iter(usual or self.candidates))
        digits = self.candidates[candidate]
        type = self.declared or (digits.type if candidate.number_format else DataType(candidate.kind)) or STRING
        inferred = digits if candidate.number_format and not self.declared else None
        return FileColumn(name, type, candidate.name, self.padded, inferred)


def decide_types(names: Sequence[str], profiles: Sequence[ColumnProfile], usual_mark: str | None) -> list[FileColumn]:
    """`usual_mark` is believed of a number such as 1.234 that has that mark, if no other column says otherwise."""
    conventions = {profile.convention for profile in profiles}
    if any(each.date_format and each.date_format.name == "dots" for profile in profiles for each in profile.proven()):
        usual_mark = None  # Where dates are 31.01.2024, 1.234 is often over a thousand.
    fields = []
    for name, profile in zip(names, profiles, strict=True):
        believed = usual_mark and usual_mark in (profile.example or "") and not conventions & {".", ","}
        is_code = profile.codes and usual_mark and "," not in conventions  # An example is the phone number 555.123.456.
        fields.append(
            FileColumn(name, STRING)
            if is_code
            else profile.field(name, {*conventions, usual_mark} if believed else conventions)
        )
    return fields


def _is_whole(text: str) -> bool:
    return text.lstrip("-").isdigit()


def _is_possible(candidate: ValueFormat, values: set[str]) -> bool:
    """Tests one value first, which spares compiling the long patterns of most date formats."""
    return candidate.date_format is None or bool(matcher(candidate.date_format.outline).match(next(iter(values))))


def _mismatches(candidate: ValueFormat, values: set[str]) -> set[str]:
    fullmatch = matcher(candidate.pattern).fullmatch
    return {value for value in values if not fullmatch(value)}


def _within(digits: Digits, candidate: ValueFormat, declared: bool) -> str:
    assert candidate.number_format
    if not declared and digits.is_like_doubles and digits.whole + digits.scale > SAFE_DIGITS:
        # An exponent in any row makes the column a double, so a number of more digits than these must be looked at.
        if digits.scale and not candidate.number_format.grouped:
            return candidate.number_format.short_pattern(digits, digits.most_significant)
        if digits.floating:
            digits = replace(digits, whole=min(digits.whole, SAFE_DIGITS))
    whole = min(digits.whole, 18) if digits.type == BIGINT and not declared else digits.whole
    pattern = candidate.number_format.pattern(
        whole=whole, scale=digits.scale, floating=digits.floating, declared=declared
    )
    return rf"{pattern}|[1-8]\d{{18}}" if whole < digits.whole else pattern


def _convention(candidate: ValueFormat) -> str | None:
    return (
        candidate.number_format.mark
        if candidate.number_format
        else candidate.date_format.order
        if candidate.date_format
        else None
    )


def _disagree(one: ValueFormat, other: ValueFormat) -> bool:
    return _convention(one) != _convention(other)


def _ambiguity(example: str, alternatives: Sequence[ValueFormat]) -> tuple[str, str]:
    if alternatives[0].number_format:
        return (
            f"holds only numbers such as {example}, whose mark may set off decimals or thousands",
            'Say which is the decimal mark: `format: {decimal: "."}` or `format: {decimal: ","}`. '
            "`format.thousands` names the other.",
        )
    return (
        f"holds only ambiguous dates such as {example}, which may start with the day or the month",
        "Say which: `format: {date_order: dmy}` or `format: {date_order: mdy}`.",
    )
