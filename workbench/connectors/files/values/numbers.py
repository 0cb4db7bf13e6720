"""How numbers are spelt, and how many digits a column of them needs."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from decimal import Decimal
from math import isinf

from planner.types import BIGINT, DOUBLE, MAX_PRECISION, DataType, Kind, decimal
from workbench.connectors.files.sql import Node, call

_BITS = {Kind.TINYINT: 7, Kind.SMALLINT: 15, Kind.INT: 31, Kind.BIGINT: 63}
_PRECISIONS = (9, 18, MAX_PRECISION)  # few steps, so that next month's file has the same type
SAFE_DIGITS, _DOUBLE_DIGITS = 15, 17  # what a double always keeps, and the most that printing one gives
_SPECIAL = "NaN|nan|-?(?:Infinity|inf|Inf)"
_GAPS = "\u00a0\u202f\u2009'’"
_NEGATIVE = r"^[-−(]|-$"


@dataclass(frozen=True, slots=True)
class Digits:
    """What the numbers seen so far need."""

    whole: int = 0
    scale: int = 0
    significant: int = 0
    floating: bool = False  # an exponent, NaN or infinity was seen
    past_bigint: bool = False

    def __or__(self, other: "Digits") -> "Digits":
        return Digits(
            max(self.whole, other.whole),
            max(self.scale, other.scale),
            max(self.significant, other.significant),
            self.floating or other.floating,
            self.past_bigint or other.past_bigint,
        )

    @property
    def type(self) -> DataType | None:
        """The type that holds every one of them exactly, if there is one."""
        if self.floating:
            return DOUBLE if self.significant <= _DOUBLE_DIGITS else None
        if not self.scale and not self.past_bigint:
            return BIGINT
        needed = self.whole + self.scale
        return next((decimal(precision, self.scale) for precision in _PRECISIONS if needed <= precision), None)

    def with_room(self) -> "Digits":
        """As many whole digits as can be allowed without a change of type."""
        room = min((self.type or BIGINT).precision or SAFE_DIGITS, SAFE_DIGITS) - self.scale
        return replace(self, whole=max(self.whole, room))


@dataclass(frozen=True, slots=True)
class Notation:
    mark: str  # the decimal mark
    grouped: bool  # may have thousands separators, or an accountant's minus

    @property
    def name(self) -> str:
        return f"number{self.mark}{'grouped' if self.grouped else ''}"

    def pattern(self, *, whole: int = 400, scale: int = 400, floating: bool = True, declared: bool = False) -> str:
        """Numbers of at most these digits. Only a declared number may look like a code: 007, +49, 12E3."""
        mark = re.escape(self.mark)
        digits = "0" if whole < 1 else rf"\d{{1,{whole}}}" if declared else rf"(?:0|[1-9]\d{{0,{whole - 1}}})"
        fraction = rf"{mark}\d{{1,{scale}}}" if scale else ""
        forms = [f"-?{digits}(?:{fraction})?"]
        if fraction:
            forms.append(f"[-+]?{digits}?{fraction}" if declared else f"(?:-?|\\+{digits}){fraction}")
        if declared:
            forms.append(rf"[-+]?{digits}(?:{mark}0*)?")
        if floating:
            sign = "[-+]?" if declared else "[-+]"
            forms += [rf"-?{digits}(?:{mark}\d{{1,{scale or 1}}}[eE][-+]?|[eE]{sign})\d{{1,3}}", _SPECIAL]
        if self.grouped:
            separator = "[" + ("," if self.mark == "." else ".") + _GAPS + "]"
            if thousands := _thousands(whole, separator):
                digits = f"(?:{digits}|{thousands})"
            forms.append(f"[-−]?{digits}(?:{fraction})?")
            if fraction:  # without one, (1) and 555 123 456 are more often text
                forms += [rf"\({digits}{fraction}\)", f"{digits}{fraction}-"]
                forms += [f"[-−]?{spaced}{fraction}"] if (spaced := _thousands(whole, " ")) else []
        return "|".join(forms)

    def plain(self, texts: Collection[str]) -> Collection[str]:
        if not self.grouped:
            return texts
        return [self._plain(text) for text in texts]

    def _plain(self, text: str) -> str:
        digits = re.sub(self._dropped, "", text).replace(",", ".")
        return f"-{digits}" if re.search(_NEGATIVE, text) else digits

    @property
    def _dropped(self) -> str:
        return f"^-|-$|[{',' if self.mark == '.' else '.'}{_GAPS} −()]"

    def plain_sql(self, text: Node) -> Node:
        if not self.grouped:
            return text
        digits = call("replace", call("regexp_replace", text, self._dropped, "", "g"), ",", ".")
        return call("if", call("regexp_matches", text.copy(), _NEGATIVE), call("concat", "-", digits), digits.copy())


NOTATIONS = (Notation(".", grouped=False), Notation(".", grouped=True), Notation(",", grouped=True))


def measure(numbers: Collection[str]) -> Digits:
    whole = scale = significant = 0
    floating = past_bigint = False
    for number in numbers:
        before, _, after = number.lstrip("+-").partition(".")
        if not (before + after).isdigit():
            floating = True
            count = len(Decimal(number).normalize().as_tuple().digits)
            significant = max(significant, count if _fits_double(number) else MAX_PRECISION)
            continue
        whole, scale = max(whole, len(before)), max(scale, len(after))
        if len(number) > SAFE_DIGITS:
            significant = max(significant, len((before + after).strip("0")))
            past_bigint = past_bigint or not fits(before or "0", BIGINT)
    return Digits(whole, scale, significant, floating, past_bigint)


def room_of(type: DataType) -> Digits:
    """The digits with which any number fits a type."""
    if type.is_floating:
        return Digits(whole=30, scale=30)
    if type.is_integral:
        return Digits(whole=len(str(2 ** _BITS[type.kind])) - 1)
    return Digits(whole=type.precision - type.scale, scale=type.scale)


def fits(number: str, type: DataType) -> bool:
    """Whether a plainly spelt number keeps its value in a type. Whoever declares a floating type accepts its digits."""
    value = Decimal(number)
    if type.is_floating:
        return _fits_double(number) and (type == DOUBLE or not value.is_finite() or abs(value) < 3.4028235e38)
    if not value.is_finite():
        return False
    numerator, denominator = value.as_integer_ratio()
    if type.is_integral:
        return denominator == 1 and -(1 << _BITS[type.kind]) <= numerator < 1 << _BITS[type.kind]
    scaled, rest = divmod(abs(numerator) * 10**type.scale, denominator)
    return bool(not rest and scaled < 10**type.precision)


def _fits_double(number: str) -> bool:
    value = Decimal(number)
    return not value.is_finite() or (not isinf(float(value)) and bool(value) == bool(float(value)))


def _thousands(whole: int, separator: str) -> str:
    groups, first = divmod(whole, 3)
    forms = [rf"[1-9]\d{{0,2}}(?:{separator}\d{{3}}){{1,{groups - 1}}}"] if groups > 1 else []
    if groups and first:
        forms.append(rf"[1-9]\d{{0,{first - 1}}}(?:{separator}\d{{3}}){{{groups}}}")
    return f"(?:{'|'.join(forms)})" if forms else ""
