"""This module lists the formats of dates and times. A pattern matches only days that exist, so a match converts."""

import re
from dataclasses import dataclass

from planner.types import Kind
from workbench.formats.sql import Node, call, listed

_NAMES = "January February March April May June July August September October November December"
_MONTHS = _NAMES.split()
_YEAR = r"(?:[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])"
_FOURTHS = "(?:0[48]|[2468][048]|[13579][26])"
_LEAP_YEAR = rf"(?:\d\d{_FOURTHS}|{_FOURTHS}00)"
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
_SECONDS = r":[0-5]\d(?:\.\d{1,6}0{0,3})?"
_ZONE = r"(?:Z| UTC|[-+](?:0\d|1[0-4])(?::?[0-5]\d)?)"
_GAP = "[ \u202f]?"  # Newer systems put a narrow space before PM.
_LOOSE_CLOCK = (
    rf"(?:(?:[01]?\d|2[0-3]):[0-5]\d(?:{_SECONDS})?|(?:0?[1-9]|1[0-2]):[0-5]\d(?::[0-5]\d)?{_GAP}(?:[AP]M|[ap]m))"
)
_CLOCK_FORMATS = (" %H:%M:%S", " %H:%M", " %H:%M:%S.%n", " %I:%M:%S %p", " %I:%M %p")
_OUTLINES = str.maketrans({"d": "[0-9]{1,2}", "m": "[0-9]{1,2}", "b": "[A-Za-z]+", "Y": "[0-9]{4}", "y": "[0-9]{2}"})
_SEPARATORS = "[-/., ]+"


@dataclass(frozen=True, slots=True)
class DateFormat:
    name: str
    order: str  # It is dmy, mdy or ymd.
    layouts: tuple[str, ...]  # Here d is the day, m the month, b its name, Y the year and y the year in two digits.
    certain: bool = False  # No other order is ever written this way.

    @property
    def is_iso(self) -> bool:
        return self.name == "iso"

    @property
    def outline(self) -> str:
        """Returns a short pattern that every such date starts with."""
        return "|".join(self.layouts).translate(_OUTLINES)

    def pattern(self, kind: Kind, zone: str = _ZONE) -> str:
        """A timestamp's pattern takes a bare date too. One of a zoned timestamp asks for the zone."""
        date = "|".join(_existing_days(layout, padded=self.is_iso) for layout in self.layouts)
        if kind is Kind.DATE:
            return date
        if kind is Kind.TIMESTAMP:
            return f"(?:{date})[ T]{_CLOCK}{_SECONDS}{zone}"
        return f"(?:{date})(?:[ T]{_CLOCK}(?:{_SECONDS})?)?" if self.is_iso else f"(?:{date})(?:,? {_LOOSE_CLOCK})?"

    def midnight(self) -> str:
        return rf"(?:{self.pattern(Kind.DATE)})(?:[ T]00:00(?::00(?:\.0{{1,6}})?)?)?"

    def plain_sql(self, text: Node, kind: Kind) -> Node:
        if self.is_iso:
            return text
        letters = re.sub("[^dmbYy]", "", self.layouts[0])
        fields = [letters, letters.replace("b", "B")] if "b" in letters else [letters]
        clocks = ("", *_CLOCK_FORMATS)
        formats = [" ".join(f"%{letter}" for letter in field) + clock for clock in clocks for field in fields]
        spaced = call("regexp_replace", text, rf"^(\w+){_SEPARATORS}(\w+){_SEPARATORS}", r"\1 \2 ")
        if kind is not Kind.DATE:
            spaced = call("regexp_replace", spaced, rf"(\d){_GAP}([AP]M)$", r"\1 \2", "i")
            spaced = call("replace", spaced, ",", "")
        return call("strptime", spaced, listed(formats))


DATE_FORMATS = (
    DateFormat("iso", "ymd", ("Y-m-d",), certain=True),
    DateFormat("year first", "ymd", ("Y[-/.]m[-/.]d",), certain=True),
    DateFormat("dots", "dmy", (r"d\.m\.Y",)),
    DateFormat("day first", "dmy", ("d/m/Y", "d-m-Y")),
    DateFormat("month first", "mdy", ("m/d/Y", "m-d-Y")),
    DateFormat("day, month's name", "dmy", ("d[- ]b[- ]Y",), certain=True),
    DateFormat("month's name, day", "mdy", ("b d,? Y",), certain=True),
)
# These look like version numbers and codes, so only `date_order` or a declared type brings them in.
SHORT_DATE_FORMATS = (
    DateFormat("day first, short", "dmy", ("d[-/.]m[-/.]y",)),
    DateFormat("month first, short", "mdy", ("m[-/.]d[-/.]y",)),
    DateFormat("year first, short", "ymd", ("y[-/.]m[-/.]d",)),
    DateFormat("month first, dots", "mdy", (r"m\.d\.Y",)),
    DateFormat("day, month's name, short", "dmy", ("d[- ]b[- ]y",), certain=True),
)


def _existing_days(layout: str, padded: bool) -> str:
    zero = "0" if padded else "0?"

    def days(day: str, months: list[int], leap: bool = False) -> str:
        names = "|".join(f"{_MONTHS[month - 1][:3]}(?:{_MONTHS[month - 1][3:]})?" for month in months)
        parts = {
            "d": f"(?:{day})",
            "m": "(?:" + "|".join(f"{zero}{month}" if month < 10 else str(month) for month in months) + ")",
            "b": f"(?i:{names})",
            "Y": _LEAP_YEAR if leap else _YEAR,
            "y": f"(?:00|{_FOURTHS})" if leap else r"\d\d",
        }
        return "".join(parts.get(letter, letter) for letter in layout)

    return "|".join(
        (
            days(rf"{zero}[1-9]|1\d|2[0-8]", list(range(1, 13))),
            days("29|30", [1, *range(3, 13)]),
            days("31", [1, 3, 5, 7, 8, 10, 12]),
            days("29", [2], leap=True),
        )
    )
