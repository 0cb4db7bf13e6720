"""This module names what a native type says beyond its Spark type. The answers travel with the column."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from planner.columns.column import NativeType

# These patterns match the times that every database reads alike.
CLOCK = r"[0-9]{1,3}:[0-5]?[0-9](?::[0-5]?[0-9](?:[.][0-9]+)?)?"
CLOCK_WITH_OFFSET = CLOCK + r" ?(?:Z|[-+][0-9]{2}(?::?[0-9]{2}){0,2})"


class Meaning(StrEnum):
    """What a value stands for when Spark has no type for it, so that it is carried as text."""

    NUMBER = "number"  # It may have more than 38 digits.
    TIME = "time"  # In some databases it can be negative, or longer than a day.
    INTERVAL = "interval"
    UUID = "uuid"
    BITS = "bit string"
    ADDRESS = "network address"
    JSON = "json"  # The database sorts its keys and spaces it evenly.
    JSON_TEXT = "json text"  # The database keeps it as it was written.
    LABEL = "label"  # Users write it just as the database prints it, as they do the label of an enum.
    CANONICAL = "canonical"  # The database prints each value in one way, but reads other spellings too.
    OPAQUE = "opaque"  # Equal values may be printed differently.


class TypeTrait(StrEnum):
    """A way in which a native type holds or prints its values, which matters to systems other than its own."""

    BINARY_JSON = auto()  # It stores a document parsed, so no key is repeated.
    BIT_FIELD = auto()  # It is a row of bits that is read as a number.
    DROPS_BLANKS = auto()  # It drops the blanks that end a value.
    FINITE = auto()  # Its system has no NaN and no infinity.
    FIXED_PLACES = auto()  # A wide decimal or a time is printed with all its declared places.
    HOLDS_NAN = auto()  # It is an exact number that may also be NaN or infinite.
    INFINITE_TIMES = auto()  # Its system has infinite dates and timestamps.
    LOOSELY_TYPED = auto()  # It keeps each value as it was given, so that one value has several spellings.
    MAY_HAVE_EXPONENT = auto()  # A wide decimal may be kept as a double, and printed as one.
    OPEN_SCALE = auto()  # It is computed on as it is, though a value may have more places than the planned type.
    PADDED = auto()  # It pads each value to its length. Text is read without the padding.
    ROUNDS_PLACES = auto()  # It rounds a number to its scale without complaint.
    TIME_OF_DAY = auto()  # It prints two digits for the hour and no padding, so its text is in order.
    UNPADDED = auto()  # It refuses a wide decimal with zeros that it would not print.
    YEAR = auto()  # It holds 0 and the years from 1901 to 2155, and reads 24 as 2024.


def has_trait(native: NativeType | None, trait: TypeTrait) -> bool:
    return native is not None and trait in native.traits
