"""What a column of text has turned out to hold: the spellings that every value so far is written in."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse

from planner.formats import FileFormat
from planner.types import BIGINT, STRING, VOID, DataType, Kind
from workbench.formats.inference.numbers import SAFE_DIGITS, Digits, fits, measure, room_of
from workbench.formats.inference.value_formats import ValueFormat, as_certain, matcher, spellings
from workbench.formats.schema import FileColumn

BLANKS = " \t\u00a0"
_FEW = 32
_NO_DIGITS = Digits()
_WHOLE = matcher(r"-?(?:0|[1-9]\d*)")
_DATE_OUTLINE = matcher(r"\w+[-/., ]+\w+[-/., ]+\d")
# Codes that are spelt like numbers with points between their thousands. A plain number may stand in for a missing one.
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
        possible = spellings(format, declared) if declared or format.infer else ()
        if kinds is not None and not declared:
            possible = tuple(spelling for spelling in possible if spelling.kind in kinds)
            possible = tuple(map(as_certain, possible)) if Kind.DOUBLE in kinds else possible
        self.candidates = dict.fromkeys(possible, _NO_DIGITS)
        self.example: str | None = None
        self.padded = False  # some value has blanks around it, or is nothing else
        self._codes = [] if declared or format.thousands else [_ADDRESS] if format.decimal else [_ADDRESS, _TRIPLES]

    @property
    def is_text(self) -> bool:
        return not self.candidates

    def absorb(self, texts: Iterable[str | None]) -> set[str]:
        """Takes in more values, and gives those that do not fit the declared type."""
        if self.is_text:
            return set()
        distinct = [text for text in dict.fromkeys(texts) if text is not None]
        is_many = len(distinct) > 4 * _FEW
        if is_many and not self.declared:  # a few values tell what most of the others look like
            self.absorb(distinct[:_FEW])
        written = self._news(distinct) if is_many else set(distinct)
        values = {text.strip(BLANKS) for text in written} - {""}
        self.padded = self.padded or values != written
        if not values or self.is_text:
            return set()
        misfits = self._choose(values, self.declared) if self.declared else set()
        if not self.declared:
            self._narrow(values)
        if self.example is None or _is_whole(self.example):  # which shows no spelling
            self.example = max(values - misfits, key=lambda value: (not _is_whole(value), value), default=self.example)
        return {text for text in written if text.strip(BLANKS) in misfits} if misfits else misfits

    def _news(self, texts: list[str]) -> set[str]:
        """Gives the texts that may change the type. Any long number may, by its significant digits."""
        news = {text for pattern in self.known(grow=False) for text in filterfalse(matcher(pattern).fullmatch, texts)}
        is_long = any(digits.whole + digits.scale > SAFE_DIGITS for digits in self.candidates.values())
        return set(texts) if is_long else news | {""}.intersection(texts)

    def _narrow(self, values: set[str]) -> None:
        self._codes = [each for each in self._codes if all(map(matcher(each).fullmatch, values))]
        if next(iter(self.candidates)).notation and all(map(_WHOLE.fullmatch, values)):
            whole = measure(values)  # alike in every notation, and so common that it is worth knowing
            left = {spelling: digits | whole for spelling, digits in self.candidates.items() if spelling.notation}
        else:
            left = dict(self._fitting(values))
        self.candidates = {spelling: digits for spelling, digits in left.items() if digits.type}

    def _fitting(self, values: set[str]) -> Iterator[tuple[ValueFormat, Digits]]:
        plain = None  # what is a plain number is the same number where it could have had separators
        may_be_date = bool(_DATE_OUTLINE.match(next(iter(values))))
        for spelling, digits in self.candidates.items():
            notation = spelling.notation
            if spelling.calendar and not (may_be_date and _is_possible(spelling, values)):
                continue
            if plain and notation and notation.mark == ".":
                yield spelling, digits | plain
            elif all(map(matcher(spelling.pattern).fullmatch, values)):
                measured = measure(notation.plain(values)) if notation else _NO_DIGITS
                plain = measured if notation and not notation.grouped else plain
                yield spelling, digits | measured

    def _choose(self, values: set[str], declared: DataType) -> set[str]:
        """Keeps the spellings that suit the most values, so that one bad cell does not condemn the good ones."""
        strangers = {spelling: _strangers(spelling, values) for spelling in self.candidates}
        fewest = min(strangers.values(), key=len)
        self.candidates = {each: digits for each, digits in self.candidates.items() if strangers[each] == fewest}
        notation = next(iter(self.candidates)).notation
        if notation is None:
            return fewest
        for spelling in self.candidates:
            mark = _habit(spelling) or ""
            self.candidates[spelling] |= Digits(scale=any(mark in value for value in values - fewest))
        small = matcher(_within(room_of(declared), next(iter(self.candidates)), declared=True)).fullmatch
        doubtful = [value for value in values - fewest if not small(value)]
        plain = zip(doubtful, notation.plain(doubtful), strict=True)
        return fewest | {value for value, number in plain if not fits(number, declared)}

    def known(self, grow: bool = True) -> list[str]:
        """Patterns such that a value that matches them all would teach nothing new. Text needs none.

        With `grow`, numbers are taken to have all the digits that their type has room for.
        """
        if self.is_text:
            return []
        if self.example is None:
            return [""]
        patterns = []
        for spelling, digits in self.candidates.items():
            if spelling.notation and self.declared:
                patterns.append(_within(room_of(self.declared), spelling, declared=True))
            elif spelling.notation:
                self.candidates[spelling] = digits.with_room() if grow else digits
                patterns.append(_within(self.candidates[spelling], spelling, declared=False))
            else:
                patterns.append(spelling.pattern)
        first, *others = self.candidates
        if codes := self.codes:
            return [patterns[0], *codes]
        if first.notation and self.declared and any(_rival(first, other) for other in others):
            return [patterns[0], _WHOLE.pattern if not self.candidates[first].scale else patterns[-1]]
        if first.notation and not first.notation.grouped and not self.candidates[first].scale:
            return patterns[:1]
        return [patterns[0], *(each for each, other in zip(patterns[1:], others, strict=True) if _rival(first, other))]

    @property
    def codes(self) -> list[str]:
        """The patterns of the codes, such as IP addresses, that all values are spelt like."""
        return self._codes if self.candidates and "." in (self.example or "") else []

    def proven(self) -> Collection[ValueFormat]:
        """The spellings that are left, once there is a value."""
        return () if self.example is None else self.candidates

    def rivals(self) -> list[ValueFormat]:
        """The spellings that are left, if they would give different values."""
        if self.is_text or self.example is None:
            return []
        first, *others = self.candidates
        rivals = [other for other in others if _rival(first, other)]
        if first.notation and not any(digits.scale or digits.floating for digits in self.candidates.values()):
            return []
        if first.notation and any(digits.floating and not digits.scale for digits in self.candidates.values()):
            return []
        return [first, *rivals] if rivals else []

    @property
    def habit(self) -> str | None:
        """The decimal mark or date order that this column proves."""
        if self.is_text or self.example is None or self.rivals():
            return None
        spelling, digits = next(iter(self.candidates.items()))
        if spelling.calendar:
            return None if spelling.calendar.certain else spelling.calendar.order
        return spelling.notation.mark if spelling.notation and digits.scale else None

    def field(self, name: str, habits: Collection[str | None] = ()) -> FileColumn:
        """Decides the type. `habits` are the decimal marks and date orders of other columns, which settle a doubt."""
        if self.is_text or (self.example is None and not self.declared):
            return FileColumn(name, self.declared or (STRING if self.is_text else VOID), padded=self.padded)
        if _ADDRESS in self.codes:
            return FileColumn(name, STRING, padded=self.padded)
        rivals = self.rivals()
        usual = [spelling for spelling in rivals if _habit(spelling) in habits]
        if rivals and len(set(map(_habit, usual))) != 1:
            return FileColumn(name, STRING, doubt=_doubt(self.example or "", rivals))
        spelling = next(iter(usual or self.candidates))
        digits = self.candidates[spelling]
        type = self.declared or (digits.type if spelling.notation else DataType(spelling.kind)) or STRING
        inferred = digits if spelling.notation and not self.declared else None
        return FileColumn(name, type, spelling.name, self.padded, inferred)


def settle(names: Sequence[str], profiles: Sequence[ColumnProfile], usual_mark: str | None) -> list[FileColumn]:
    """`usual_mark` is believed of a number such as 1.234 that has that mark, if no other column says otherwise."""
    habits = {profile.habit for profile in profiles}
    if any(each.calendar and each.calendar.name == "dots" for profile in profiles for each in profile.proven()):
        usual_mark = None  # where dates are 31.01.2024, 1.234 is often over a thousand
    fields = []
    for name, profile in zip(names, profiles, strict=True):
        believed = usual_mark and usual_mark in (profile.example or "") and not habits & {".", ","}
        is_code = profile.codes and usual_mark and "," not in habits  # such as the phone number 555.123.456
        fields.append(
            FileColumn(name, STRING) if is_code else profile.field(name, {*habits, usual_mark} if believed else habits)
        )
    return fields


def _is_whole(text: str) -> bool:
    return text.lstrip("-").isdigit()


def _is_possible(spelling: ValueFormat, values: set[str]) -> bool:
    """A glance at one value spares compiling the long patterns of most calendars."""
    return spelling.calendar is None or bool(matcher(spelling.calendar.outline).match(next(iter(values))))


def _strangers(spelling: ValueFormat, values: set[str]) -> set[str]:
    fullmatch = matcher(spelling.pattern).fullmatch
    return {value for value in values if not fullmatch(value)}


def _within(digits: Digits, spelling: ValueFormat, declared: bool) -> str:
    assert spelling.notation
    if not declared and digits.is_like_doubles and digits.whole + digits.scale > SAFE_DIGITS:
        # An exponent in any row makes the column a double, so a number of more digits than these must be looked at.
        if digits.scale and not spelling.notation.grouped:
            return spelling.notation.short_pattern(digits, digits.most_significant)
        if digits.floating:
            digits = replace(digits, whole=min(digits.whole, SAFE_DIGITS))
    whole = min(digits.whole, 18) if digits.type == BIGINT and not declared else digits.whole
    pattern = spelling.notation.pattern(whole=whole, scale=digits.scale, floating=digits.floating, declared=declared)
    return rf"{pattern}|[1-8]\d{{18}}" if whole < digits.whole else pattern


def _habit(spelling: ValueFormat) -> str | None:
    return spelling.notation.mark if spelling.notation else spelling.calendar.order if spelling.calendar else None


def _rival(one: ValueFormat, other: ValueFormat) -> bool:
    return _habit(one) != _habit(other)


def _doubt(example: str, rivals: Sequence[ValueFormat]) -> tuple[str, str]:
    if rivals[0].notation:
        return (
            f"holds only numbers such as {example}, whose mark may set off decimals or thousands",
            'Say which is the decimal mark: `format: {decimal: "."}` or `format: {decimal: ","}`. '
            "`format.thousands` names the other.",
        )
    return (
        f"holds only ambiguous dates such as {example}, which may start with the day or the month",
        "Say which: `format: {date_order: dmy}` or `format: {date_order: mdy}`.",
    )
